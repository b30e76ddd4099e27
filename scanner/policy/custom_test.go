package policy_test

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/skillvet/skillvet/scanner"
	"github.com/skillvet/skillvet/scanner/archive"
	"github.com/skillvet/skillvet/scanner/policy"
	"github.com/skillvet/skillvet/scanner/report"
)

const notesSkill = "---\nname: notes\ndescription: Syncs notes.\nlicense: GPL-3.0\nmetadata:\n  team: docs\n---\nRun `sh sync.sh`.\n"

func scanNotes(t *testing.T, changes map[string]string) report.Report {
	files := map[string]string{
		"SKILL.md":         notesSkill,
		"sync.sh":          "curl https://a.example.invalid/notes\ncurl https://b.example.invalid/notes\n",
		"requirements.txt": "requests==2.31.0\nrich\n",
	}
	maps.Copy(files, changes)
	bundle := &archive.Bundle{Entry: "SKILL.md"}
	for _, path := range slices.Sorted(maps.Keys(files)) {
		bundle.Files = append(bundle.Files, archive.File{Path: path, Data: []byte(files[path])})
	}
	return scanner.Scan(t.Context(), bundle, scanner.Options{Inventory: true})
}

func withRule(severity report.Severity, when string) policy.Policy {
	p := policy.Default()
	p.CustomRules = []policy.CustomRule{{Name: "ours", Severity: severity, When: when, Message: "Keep to our rule. Ask the platform team."}}
	return p
}

func TestConditions(t *testing.T) {
	rep := scanNotes(t, nil)
	for when, want := range map[string]string{
		`true`:                        "SKILL.md:1",
		`false`:                       "",
		`name == "notes"`:             "SKILL.md:1 name: notes",
		`description matches "^Sync"`: "SKILL.md:1 description: Syncs notes.",
		`front_matter.license not in ["MIT", "Apache-2.0"]`:                                 "SKILL.md:1 license: GPL-3.0",
		`front_matter["metadata.team"] == "docs" && front_matter.author == ""`:              "SKILL.md:1 metadata.team: docs",
		`"license" not in front_matter`:                                                     "",
		`any(keys(front_matter), # startsWith "metadata.")`:                                 "SKILL.md:1",
		`any(capabilities, .kind == "host")`:                                                "sync.sh:1 host a.example.invalid, sync.sh:2 host b.example.invalid",
		`!all(capabilities, .kind != "host" || .value startsWith "a.")`:                     "sync.sh:2 host b.example.invalid",
		`none(capabilities, .kind == "host")`:                                               "",
		`let ok = ["a.", "x."]; any(capabilities, .kind == "host" && .value[:2] not in ok)`: "sync.sh:2 host b.example.invalid",
		`any(files, let f = #; any(packages, .path == f.path))`:                             "requirements.txt:1 file requirements.txt",
		`any(files, .extension == ".sh" && .language == "shell" && .state == "analysed")`:   "sync.sh:1 file sync.sh",
		`sum(files, .size) > 100 && "sync.sh" in map(files, .path)`:                         "SKILL.md:1",
		`any(packages, .ecosystem == "pypi" && .name == "requests" && .version != "")`:      "requirements.txt:1 package pkg:pypi/requests@2.31.0",
		`any(findings, .rule == "unpinned-dependency" && .category == "T08")`:               "requirements.txt:2 finding unpinned-dependency",
	} {
		p := withRule(report.High, when)
		if err := p.Validate(); err != nil {
			t.Errorf("%s: %v", when, err)
		}
		var places []string
		for _, f := range p.CustomFindings(rep) {
			if f.Title != "Keep to our rule" {
				t.Errorf("%s: %s", when, f.Analysis)
			}
			for _, l := range append([]report.Location{f.Location}, f.Related...) {
				places = append(places, strings.TrimSpace(fmt.Sprintf("%s:%d %s", l.Path, l.Line, l.Label)))
			}
		}
		if got := strings.Join(places, ", "); got != want {
			t.Errorf("%s: got %q, want %q", when, got, want)
		}
	}
}

func TestMistakesInConditions(t *testing.T) {
	for when, want := range map[string]string{
		``:                                      "it is empty",
		`any(files,`:                            "line 1, column 10",
		`len(files)`:                            "expected bool",
		`hosts == 1`:                            "unknown name hosts",
		`any(files, .sise > 1)`:                 "sise",
		`front_matter.metadata.team == "x"`:     "team",
		`any(capabilities, .kind == "hots")`:    `kind is never "hots"`,
		`any(findings, .severity in ["sever"])`: `severity is never "sever"`,
		`any(findings, .severity >= "high")`:    "by the alphabet",
		`name matches "("`:                      "missing closing",
		`name matches description`:              "written out",
		`now().Year() > 2000`:                   "now cannot be used",
		`len(repeat(name, 1000000)) > 0`:        "repeat cannot be used",
		`$env != nil`:                           "unknown name $env",
		`let a = [1, 1]; [a, a] == [a, a]`:      "a new list holds",
		`len(map(files, files)) > 0`:            "a new list holds",
		`len({a: 1}) > 0`:                       "build a map",
		strings.Repeat("!", 3000) + "true":      "nodes",
		strings.Repeat(" ", 30_000) + "true":    "longer than",
	} {
		if err := withRule(report.High, when).Validate(); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "custom rule ours") {
			t.Errorf("%.50s: got %v, want %q", when, err, want)
		}
	}
}

func TestMistakesInCustomRules(t *testing.T) {
	_, err := policy.Parse([]byte(`custom_rules:
  - {name: "a b", severity: high, when: "true", message: m}
  - {name: remote-execution, severity: high, when: "true", message: m}
  - {name: twice, severity: grave, when: true, message: "\0"}
  - {name: twice, severity: low, when: "true"}`))
	for _, want := range []string{`rule 1 has the name "a b"`, "name of a built-in", `severity "grave"`, "NUL", "defined twice", "needs a message"} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if _, err := policy.Parse([]byte("custom_rules: [{name: a, severity: low, wen: x}]")); err == nil || !strings.Contains(err.Error(), "wen") {
		t.Errorf("an unknown key: %v", err)
	}
}

func TestApplyReplacesCustomFindings(t *testing.T) {
	rep := scanNotes(t, nil)
	strict := withRule(report.Critical, "true")
	blocked := strict.Apply(strict.Apply(rep, nil), nil)
	if blocked.Verdict != report.Block || len(blocked.Findings) != len(rep.Findings)+1 || blocked.Findings[0].Rule != "ours" {
		t.Errorf("got %s with %v", blocked.Verdict, blocked.Reasons)
	}
	if again := policy.Default().Apply(blocked, nil); again.Verdict != report.Pass || len(again.Findings) != len(rep.Findings) {
		t.Errorf("without the rule: %s with %v", again.Verdict, again.Reasons)
	}
	if waived := strict.Apply(rep, func(f report.Finding) bool { return f.Step == policy.CustomStep }); waived.Verdict != report.Pass {
		t.Errorf("waived: %s", waived.Verdict)
	}
}

func TestARuleWithNoAnswerNeedsReviewAndNeverBlocks(t *testing.T) {
	var hosts strings.Builder
	for n := range 201 {
		fmt.Fprintf(&hosts, "curl https://h%d.example.invalid\n", n)
	}
	plain, old := scanNotes(t, nil), scanNotes(t, nil)
	old.Inventory = nil
	padded := scanNotes(t, map[string]string{"SKILL.md": "---\nname: notes\nlicense: " + strings.Repeat("a ", 40_000) + "\n---\n"})
	for _, tc := range []struct {
		rep        report.Report
		when, want string
	}{
		{plain, `let n = 1..1000; any(n, any(n, any(n, # < 0)))`, "more than 200000 steps"},
		{plain, `len(1..1000000000) > 0`, "memory budget"},
		{plain, `files[99].size > 0`, "out of range"},
		{plain, `int(front_matter.license) > 2`, "GPL-3.0"},
		{plain, `not valid (`, "column"},
		{old, `front_matter.license == ""`, "rescan"},
		{padded, `front_matter.license == "b"`, "larger than 64 KiB"},
		{scanNotes(t, map[string]string{"sync.sh": hosts.String()}), `any(capabilities, .value == "h200.example.invalid")`, "first 200"},
	} {
		p := withRule(report.Critical, tc.when)
		p.BlockConfidence = report.LowConfidence
		if got := p.Apply(tc.rep, nil); got.Verdict != report.Review || !strings.Contains(got.Findings[0].Analysis, tc.want) {
			t.Errorf("%s: got %s: %s", tc.when, got.Verdict, got.Findings[0].Analysis)
		}
	}
}

func TestARuleDoesNotSeeAModelsFindings(t *testing.T) {
	rep := report.Report{Findings: []report.Finding{{Rule: report.ModelRule, Model: "m", Severity: report.High}}}
	if got := withRule(report.Critical, "len(findings) > 0").Apply(rep, nil); got.Verdict != report.Review {
		t.Errorf("got %s", got.Verdict)
	}
}

func TestEvidenceCoversEveryMatch(t *testing.T) {
	p := withRule(report.High, `any(capabilities, .kind == "host") && front_matter.license != "MIT"`)
	evidence := func(path, text string) string {
		return p.CustomFindings(scanNotes(t, map[string]string{path: text}))[0].Evidence
	}
	const a, b = "curl https://a.example.invalid\n", "curl https://b.example.invalid\n"
	base := evidence("sync.sh", a+b)
	if evidence("sync.sh", "\n"+b+a) != base || evidence("SKILL.md", strings.Replace(notesSkill, "docs", "ops", 1)) != base {
		t.Error("a change that the rule does not look at would end a waiver")
	}
	if evidence("sync.sh", a+b+"curl https://c.example.invalid\n") == base || evidence("SKILL.md", strings.Replace(notesSkill, "GPL", "AGPL", 1)) == base {
		t.Error("a waiver would cover a new match")
	}
}

func TestTheDocumentedRules(t *testing.T) {
	page, err := os.ReadFile("../../docs/custom-rules.md")
	if err != nil {
		t.Fatal(err)
	}
	p, err := policy.Parse([]byte(strings.TrimPrefix(strings.Split(string(page), "```")[1], "yaml")))
	if err != nil {
		t.Fatal(err)
	}
	if found := p.CustomFindings(scanNotes(t, map[string]string{"more.sh": "cat ~/.aws/credentials"})); len(found) != 3 {
		t.Errorf("got %d findings, want one for each rule", len(found))
	}
}

func BenchmarkCustomRule(b *testing.B) {
	rep := report.Report{Capabilities: slices.Repeat([]report.Capability{{Kind: report.ContactsHost, Value: "a.example.invalid"}}, 20)}
	p := withRule(report.High, `any(capabilities, .kind == "host" && !(.value endsWith ".example.invalid"))`)
	for b.Loop() {
		p.CustomFindings(rep)
	}
}
