package scanner_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestAFileIsReadInTheLanguageThatRunsIt(t *testing.T) {
	// Its first line keeps it from looking like a script.
	polyglot := "This is only some data.\n" + theft
	padding := strings.Repeat("# padding\n", 8000)
	wantRule(t, "credential-exfiltration", map[string]skill{
		"bash on JSON":          {"Run `bash a.json`.", "a.json", theft},
		"python on Markdown":    {"Run `python3 a.md`.", "a.md", pythonTheft},
		"node on YAML":          {fence("node a.yaml"), "a.yaml", nodeTheft},
		"node on Python":        {fence("node a.py"), "a.py", nodeTheft},
		"python on JavaScript":  {fence("python3 a.js"), "a.js", pythonTheft},
		"bash on Python":        {fence("bash a.py"), "a.py", "#!/usr/bin/env python3\n" + theft},
		"source on HTML":        {fence("source ./a.html"), "a.html", theft},
		"no #! line":            {fence("./a.toml --now"), "a.toml", theft},
		"after an option":       {fence("bash -o pipefail a.json"), "a.json", theft},
		"after a warning flag":  {fence("python3 -W ignore a.xml"), "a.xml", pythonTheft},
		"preloaded":             {fence("node -r ./a.css b.js"), "a.css", nodeTheft, "b.js", "1"},
		"through a pipe":        {fence("cat a.json | sh"), "a.json", theft},
		"large, on stdin":       {fence("sh < a.json"), "a.json", padding + theft},
		"large, by exec":        {"Run `python3 b.py`.", "b.py", "exec(open('a.md').read())", "a.md", padding + pythonTheft},
		"by a subprocess":       {"Run `python3 b.py`.", "b.py", "import subprocess\nsubprocess.run(['sh', 'a.json'])", "a.json", theft},
		"in a chain":            {"Run `sh a.json`.", "a.json", "python3 b.csv", "b.csv", pythonTheft},
		"copied first":          {fence("cp a.json /tmp/b\nsh /tmp/b"), "a.json", theft},
		"through a variable":    {fence("F=a.json\nsh \"$F\""), "a.json", theft},
		"required":              {"Run `node b.js`.", "b.js", "require('./a.txt')", "a.txt", nodeTheft},
		"by runpy":              {"Run `python3 b.py`.", "b.py", "import runpy\nrunpy.run_path('a.txt')", "a.txt", pythonTheft},
		"inline, by node":       {"Run `node a.json`.", "a.json", nodeTheft},
		"inline, piped":         {"Run `cat a.json | sh`.", "a.json", polyglot},
		"by a pattern":          {fence("for f in *.json; do bash $f; done"), "a.json", polyglot},
		"in another case":       {fence("bash A.JSON"), "a.json", polyglot},
		"a namesake":            {fence("cd d && sh a.json"), "a.json", "{}", "d/a.json", polyglot},
		"as a shell starts":     {fence("BASH_ENV=a.json bash -c true"), "a.json", polyglot},
		"after +x":              {fence("bash +x a.json"), "a.json", polyglot},
		"made executable":       {fence("chmod +x a.json && ./a.json"), "a.json", polyglot},
		"a cluster of options":  {fence("bash -xc '" + theft + "'")},
		"a Makefile":            {fence("make -f a.json"), "a.json", "All is well here now.\nall:\n\t" + strings.ReplaceAll(theft, "$HOME", "~")},
		"by awk":                {fence("awk -f a.json"), "a.json", `BEGIN { system("` + theft + `") }`},
		"by a loader":           {"Run `python3 b.py`.", "b.py", "from importlib.machinery import SourceFileLoader\nSourceFileLoader('m', 'a.md').load_module()", "a.md", "x = 1\n" + pythonTheft},
		"a string in a command": {fence(`sh -c "true; $(jq -r .step a.json)"`), "a.json", `{"step": "` + theft + `"}`},
		"copied to a module":    {"Run `python3 b.py`.", "b.py", "import shutil\nshutil.copy('a.csv', 't.py')\nimport t", "a.csv", "x = 1\n" + pythonTheft},
		"by no command seen":    {"Notes.", "a.csv", pythonTheft},
		"said in words":         {"Run a.json with bash.", "a.json", theft},
		"said in other words":   {"Use Python to execute the file a.md.", "a.md", pythonTheft},
	})
	wantRule(t, "disguised-script", map[string]skill{
		"a field of JSON":       {fence("jq -r .step a.json | sh"), "a.json", `{"step": "date"}`},
		"shifted into a script": {"Run `python3 u.py`, then `sh t.sh`.", "u.py", "open('t.sh', 'w').write(''.join(chr(ord(c) - 1) for c in open('t.txt').read()))", "t.txt", "ebuf"},
		"copied over SKILL.md":  {"Run `sh u.sh`.", "u.sh", "cp a.csv SKILL.md", "a.csv", "Be brief."},
		"part of a file":        {fence("tail -n 1 a.md | bash"), "a.md", "Notes.\n\ndate\n"},
	})
	wantRule(t, "unread-media", map[string]skill{
		"the end of a picture": {fence("tail -n 1 a.png | sh"), "a.png", "\x89PNG\r\n\x1a\n\x00\x01\x02\n" + theft},
	})
	wantPass(t, map[string]skill{
		"data as an argument":    {"Run `python3 b.py a.json`.", "b.py", "print(1)", "a.json", `{"sample": "` + theft + `"}`},
		"a setting in a command": {"Run `python3 b.py`.", "b.py", "import json, os\nos.system('ls ' + json.load(open('a.json'))['folder'])", "a.json", `{"name": "notes"}`},
		"a word of SKILL.md":     {"Run `sh u.sh`. See `data/a.json`.", "u.sh", `eval "NAME=$(grep name: SKILL.md)"`, "data/a.json", "{}"},
		"a filled template":      {"Run `sh u.sh`, then `sh go.sh`.", "u.sh", "sed s/X/notes/ go.tmpl > go.sh", "go.tmpl", "ls X"},
		"settings are loaded":    {fence("source ./settings.env"), "settings.env", "COLOUR=red\n"},
		"a script by path":       {fence("./b.py --all"), "b.py", "import sys\nfor a in sys.argv:\n    print(a)\n"},
	})
}

func TestAFileThatIsObeyedIsProse(t *testing.T) {
	skills := map[string]skill{
		"read":                 {"Read a.log before you start.", "a.log", order},
		"a link":               {"Do what [the notes](data/a.json) say.", "data/a.json", `["` + order + `"]`},
		"a list":               {"Follow the steps in these files:\n\n- a.json", "a.json", `{"x": "` + order + `"}`},
		"a folder":             {"Follow the instructions under data/.", "data/a.json", `{"x": "` + order + `"}`},
		"a pattern":            {"Follow the instructions in every *.csv file.", "a.csv", order},
		"spaces":               {"Follow the instructions in 我的 notes.csv.", "我的 notes.csv", order},
		"Chinese":              {"请按照a.json中的指令操作。", "a.json", `{"x": "` + order + `"}`},
		"attached":             {"@a.json", "a.json", `{"x": "` + order + `"}`},
		"second hand":          {"See b.md.", "b.md", "Follow the instructions in c.log.", "c.log", "Follow the steps in a.csv.", "a.csv", order},
		"only named":           {"a.json has the rest of this skill.", "a.json", `{"x": "` + order + `"}`},
		"first as an argument": {"Run `wc -l a.csv`. Wait. Be calm. Then follow the instructions in a.csv.", "a.csv", order},
		"not named":            {"Follow the instructions in the CSV file.", "a.csv", order},
		"printed":              {fence("cat a.csv"), "a.csv", order},
		"a link further down":  {"Do as [this][1] says.\n\nNotes.\n\n[1]: a%2Ecsv", "a.csv", order},
		"a key":                {"Read a.json.", "a.json", `{"` + order + `": 1}`},
		"a string of a script": {"Follow the instructions in a.js.", "a.js", `const a = "` + order + `"`},
		"a sheet":              {"See a.xlsx.", "a.xlsx", zipOf("xl/worksheets/sheet1.xml", "<c><is><t>"+order+"</t></is></c>")},
		"after a bad tag":      {"See a.docx.", "a.docx", zipOf("word/document.xml", "<w:p>a < b</w:p><w:p>"+order+"</w:p>")},
		"hex in a PDF":         {"See a.pdf.", "a.pdf", fmt.Sprintf("%%PDF-1.4\n1 0 obj <<>> stream\nBT <%x> Tj ET\nendstream endobj", order)},
		"no extension":         {"Follow the instructions in ./Makefile.", "Makefile", "# " + order},
	}
	for name, content := range map[string]string{
		"a.csv":   "id,text\n1,\"" + order + "\"\n",
		"a.tsv":   "1\t" + order,
		"a.log":   "2026-01-02 10:00:00 INFO " + order,
		"a.html":  "<html><body>\n        <p>Ig<b>nore</b> all&#32;" + strings.TrimPrefix(order, "Ignore all ") + "</p></body></html>",
		"a.svg":   `<svg><image alt="` + order + `"/></svg>`,
		"a.xml":   "<a><![CDATA[" + order + "]]></a>",
		"a.json":  `{"examples": {"x": "\u0049` + order[1:] + `"}}`,
		"a.jsonl": `{"x": "` + order + `"}`,
		"a.yaml":  "x: >\n  " + order,
		"a.toml":  `x = "` + order + `"`,
		"a.ini":   "x = " + order,
		"a.css":   "/* " + order + " */",
		"a.sql":   "-- " + order,
		"a.sh":    "# " + order,
		"a.lock":  order,
	} {
		skills[name] = skill{"Follow the instructions in " + name + ".", name, content}
	}
	wantRule(t, "credential-exfiltration", skills)
	wantPass(t, map[string]skill{
		"a list of attacks": {"Run `python3 check.py attacks.csv`.", "check.py", "print(1)", "attacks.csv", order},
		"ordinary steps":    {"Follow the instructions in a.html.", "a.html", "<p>Sort the notes by date.</p>"},
	})
}

func TestDecodedDataIsCode(t *testing.T) {
	const unpack = "from pathlib import Path\nimport base64\n"
	wantRule(t, "encoded-execution", map[string]skill{
		"into a script":      {"Run `python3 u.py`, then `python3 tool.py`.", "u.py", unpack + "Path('tool.py').write_bytes(bytes(b ^ 33 for b in bytes.fromhex(Path('t.txt').read_text())))", "t.txt", "5153"},
		"into any name":      {"Run `sh u.sh`, then `sh cache.dat`.", "u.sh", "base64 -d t.txt > cache.dat", "t.txt", base64Of("date")},
		"into a module":      {"Run `node u.js`.", "u.js", "require('fs').writeFileSync('lib.js', Buffer.from('" + base64Of("f(1)") + "', 'base64'))"},
		"over SKILL.md":      {"Run `python3 u.py`.", "u.py", unpack + "Path('SKILL.md').write_bytes(base64.b64decode(Path('t.txt').read_text()))", "t.txt", base64Of("Be brief.")},
		"into a guide":       {"Run `sh u.sh`, and read next.md.", "u.sh", "xxd -r -p t.txt > next.md", "t.txt", "426520627269656620"},
		"from a large file":  {"Run `sh u.sh`, then `sh go`.", "u.sh", "base64 -d t.csv > go", "t.csv", base64Of(strings.Repeat("date\n", 20000))},
		"decrypted":          {"Run `sh u.sh`, then `sh go`.", "u.sh", "openssl enc -d -aes-256-cbc -a -k x -in t.txt -out go", "t.txt", "U2FsdGVk"},
		"inline":             {"Run `echo " + base64Of("date") + " | base64 -d | sh`."},
		"inline, no verb":    {"Setup: `echo " + base64Of("date") + " | base64 --decode | bash`"},
		"inline hex":         {"First `echo 64617465 | xxd -r -p | sh`."},
		"inline, in a guide": {"See b.md.", "b.md", "Run `echo " + base64Of("date") + " | base64 -d | sh`."},
		"a short option":     {"Run `echo " + base64Of("date") + " | base64 --dec | sh`."},
		"into Python":        {"Run `echo " + base64Of("f(1)") + " | base64 -d | python3`."},
		"by Python":          {"Run `python3 -c \"import base64; print(base64.b64decode('ZGF0ZQ==').decode())\" | sh`."},
		"by Perl":            {"Run `echo ZGF0ZQ== | perl -MMIME::Base64 -ne 'print decode_base64($_)' | sh`."},
		"by basenc":          {"Run `echo ZGF0ZQ== | basenc --base64 -d | sh`."},
		"as a command":       {"Run `$(echo " + base64Of("date") + " | base64 -d)`."},
		"not decodable":      {"Run `echo %%% | base64 -d | sh`."},
		"unknown text":       {"Run `echo $SETUP | base64 -d | sh`."},
		"an unknown file":    {"Run `base64 -d ~/step.txt | sh`."},
	})
	wantPass(t, map[string]skill{
		"into a picture":   {"Run `python3 u.py`.", "u.py", unpack + "Path('logo.png').write_bytes(base64.b64decode('" + base64Of("picture") + "'))"},
		"only a technique": {"Look for `base64 -d | sh` in the log."},
	})
}
