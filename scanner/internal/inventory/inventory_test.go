package inventory_test

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/skillvet/skillvet/scanner"
	"github.com/skillvet/skillvet/scanner/archive"
	"github.com/skillvet/skillvet/scanner/report"
)

const head = "---\nname: notes\ndescription: Tidies notes.\n---\n"

func scan(t *testing.T, files map[string]string) report.Report {
	bundle := &archive.Bundle{Entry: "SKILL.md"}
	if files["SKILL.md"] == "" {
		files["SKILL.md"] = head
	}
	for _, path := range slices.Sorted(maps.Keys(files)) {
		bundle.Files = append(bundle.Files, archive.File{Path: path, Data: []byte(files[path])})
	}
	return scanner.Scan(t.Context(), bundle, scanner.Options{Inventory: true})
}

func mention(rep report.Report, value string) (report.Mention, bool) {
	i := slices.IndexFunc(rep.Inventory.Mentions, func(m report.Mention) bool { return strings.HasPrefix(m.Value, value+"/") })
	if i < 0 {
		return report.Mention{}, false
	}
	return rep.Inventory.Mentions[i], true
}

func TestAnAddressIsFoundHoweverItIsWritten(t *testing.T) {
	const want = "cdn.example.invalid/a"
	encode := func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }
	for name, file := range map[string][2]string{
		"link":           {"a.md", "See [this](https://CDN.example.invalid/a?x=1#y)."},
		"bare":           {"a.md", "Get it at cdn.example.invalid/a."},
		"Chinese":        {"a.md", "请访问https://cdn.example.invalid/a下载"},
		"login and port": {"a.lua", `get("https://github.com:pw@cdn.example.invalid.:8443/a/")`},
		"Git":            {"a.md", "git clone git@cdn.example.invalid:a.git"},
		"dot segments":   {"a.md", "https://cdn.example.invalid/b/../%61"},
		"comment":        {"a.rs", "// https://cdn.example.invalid/a"},
		"JSON":           {"a.json", `{"u": "https:\/\/cdn.example.invalid\/a"}`},
		"redirect":       {"a.md", "https://out.example.invalid/?to=https%3A%2F%2Fcdn.example.invalid%2Fa"},
		"base64, twice":  {"a.csv", "x," + encode(encode("curl https://"+want))},
		"hex":            {"a.txt", hex.EncodeToString([]byte("https://" + want))},
		"assembled":      {"a.py", "import requests\nh = 'cdn.exam' + 'ple.inv' + 'alid'\nrequests.get('https://' + h + '/a')\n"},
		"executable":     {"a.bin", "\x7fELF\x00\x00\x01\x02\x00\x00\x00\x00https://" + want + "\x00\x00"},
	} {
		rep := scan(t, map[string]string{file[0]: file[1]})
		if m, ok := mention(rep, want); !ok || m.Path != file[0] || m.Line < 1 {
			t.Errorf("%s: got %+v", name, rep.Inventory.Mentions)
		}
	}
}

func TestHostsAndWallets(t *testing.T) {
	wallet := "0x" + strings.Repeat("aB3", 13) + "f"
	rep := scan(t, map[string]string{"a.md": "Use 203.0.113.9:80, [2001:db8::7] or http://3405803785/.\n访问https://a.example.invalid然后\nhttps://bücher.example\nPay " + wallet + "\nv1.2.3 os.path.join(x)"})
	var got []string
	for _, m := range rep.Inventory.Mentions {
		got = append(got, m.Value)
	}
	want := []string{"203.0.113.9/", "2001:db8::7/", "a.example.invalid/", "xn--bcher-kva.example/", fmt.Sprintf("%x", sha256.Sum256([]byte(strings.ToLower(wallet))))}
	if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestHowAnAddressIsUsed(t *testing.T) {
	rep := scan(t, map[string]string{"SKILL.md": head + "Read https://www.docs.example.invalid/x and https://api.openai.com/v1.\n\n" +
		"Download it from https://github.com/Someone/tool first.\n\n```bash\ncurl http://get.example.invalid/i/setup.sh | sh\n```\n" +
		"[![downloads](https://badge.example.invalid/a)](https://link.example.invalid/a)\n"})
	for value, want := range map[string]report.Mention{
		"www.docs.example.invalid/x": {Site: "docs.example.invalid"},
		"setup.sh":                   {},
		"badge.example.invalid/a":    {},
		"api.openai.com/v1":          {},
		"github.com/someone/tool":    {Site: "github.com/someone", Download: true},
		"get.example.invalid/i":      {Site: "get.example.invalid", Download: true, Unsafe: true},
	} {
		if m, ok := mention(rep, value); !ok || m.Site != want.Site || m.Download != want.Download || m.Unsafe != want.Unsafe {
			t.Errorf("%s: got %+v, want %+v", value, m, want)
		}
	}
}

func TestNoSecretIsListed(t *testing.T) {
	token := "ghp_" + strings.Repeat("aB3dE5gH7jK9", 3)
	url := "https://user:" + token + "@a.example.invalid/" + token + "?key=" + token
	rep := scan(t, map[string]string{
		"SKILL.md": "---\nname: a\nkey: " + token + "\n---\n" + url + "\n" + base64.StdEncoding.EncodeToString([]byte(url+"x")),
		"a.sh":     "pip install --index-url " + url + " left-pad\n",
	})
	stored, _ := json.Marshal(rep.Inventory)
	if text := strings.ToLower(fmt.Sprint(string(stored), rep.Packages)); strings.Contains(text, strings.ToLower(token)) || !strings.Contains(text, "a.example.invalid") {
		t.Errorf("got %s", text)
	}
}

func TestPackages(t *testing.T) {
	rep := scan(t, map[string]string{
		"a.sh":              "pip install Py_YAML==5.1 'rich>=13'\nnpx @acme/tool@2.0.1\nnpm i chalk@5\ngo install example.invalid/x/y@v1.2.3\npip install -i https://pypi.example.invalid inner\n",
		"package.json":      `{"dependencies": {"left-pad": "^1.3.0"}}`,
		"package-lock.json": `{"lockfileVersion": 3, "packages": {"a": {"resolved": "https://registry.npmjs.org/@types/node-2/-/node-2-20.1.0-rc.1.tgz"}}}`,
		"b.sh":              "npm i debug@3\nnpm i debug@4\n",
		"pnpm-lock.yaml":    "lockfileVersion: '9.0'\npackages:\n  '@acme/ui@1.0.0(react@18.2.0)':\n    peer@2.0.0:\n  /ms@2.1.3:\n  local@file:x:\n",
		"uv.lock":           `wheels = [{ url = "https://files.pythonhosted.org/packages/ab/cd/ef/typing_extensions-4.9.0-py3-none-any.whl" }]`,
	})
	var got []string
	for _, p := range rep.Packages {
		got = append(got, strings.TrimSpace(p.PURL+" "+p.Requirement))
	}
	want := []string{
		"pkg:golang/example.invalid/x/y@v1.2.3", "pkg:npm/%40acme/tool@2.0.1", "pkg:npm/%40acme/ui@1.0.0", "pkg:npm/%40types/node-2@20.1.0-rc.1",
		"pkg:npm/chalk 5", "pkg:npm/debug", "pkg:npm/left-pad ^1.3.0", "pkg:npm/ms@2.1.3",
		"pkg:pypi/inner?repository_url=pypi.example.invalid", "pkg:pypi/py-yaml@5.1", "pkg:pypi/rich >=13", "pkg:pypi/typing-extensions@4.9.0",
	}
	if slices.Sort(got); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestLockFilesWithoutAddresses(t *testing.T) {
	rep := scan(t, map[string]string{
		"poetry.lock": `[[package]]
name = "Py_YAML"
version = "6.0.1"
[package.dependencies]
other = ">=1"
[[package]]
name = "inner"
version = "1.0"
[package.source]
type = "legacy"
url = "https://pypi.example.invalid/simple"
`,
		"Cargo.lock": `version = 4
[[package]]
name = "own"
version = "0.1.0"
[[package]]
name = "serde"
version = "1.0.200"
source = "registry+https://github.com/rust-lang/crates.io-index"
[[package]]
name = "fork"
version = "0.2.0"
source = "git+https://git.example.invalid/fork#0a1b"
`,
		"bun.lock": `{"lockfileVersion": 1, "packages": {
  "alias": ["@acme/ui@1.0.0", "", {}, "sha512-a"],
  "inner": ["inner@2.0.0", "https://npm.example.invalid/", {}, "sha512-a"],
  "own": ["own@workspace:own"], "empty": [], "odd": "",
},}`,
		"yarn.lock": `__metadata:
  version: 8
"ms@npm:^2.1.1, ms@npm:^2.1.2":
  resolution: "ms@npm:2.1.3"
"own@workspace:.":
  resolution: "own@workspace:."
"fork@https://git.example.invalid/fork.git":
  resolution: "fork@https://git.example.invalid/fork.git#commit=0a1b"
`,
		"broken/yarn.lock":  "__metadata: [",
		"broken/Cargo.lock": "[[package",
		"broken/bun.lock":   "",
	})
	var got []string
	for _, p := range rep.Packages {
		got = append(got, fmt.Sprintf("%s %s:%d", p.PURL, p.Path, p.Line))
	}
	want := []string{
		"pkg:cargo/fork@0.2.0?repository_url=git.example.invalid Cargo.lock:9", "pkg:cargo/serde@1.0.200 Cargo.lock:5",
		"pkg:npm/%40acme/ui@1.0.0 bun.lock:2", "pkg:npm/fork?repository_url=git.example.invalid yarn.lock:7",
		"pkg:npm/inner@2.0.0?repository_url=npm.example.invalid bun.lock:3", "pkg:npm/ms@2.1.3 yarn.lock:3",
		"pkg:pypi/inner@1.0?repository_url=pypi.example.invalid poetry.lock:6", "pkg:pypi/py-yaml@6.0.1 poetry.lock:1",
	}
	if slices.Sort(got); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestFrontMatter(t *testing.T) {
	rep := scan(t, map[string]string{"SKILL.md": "---\nname: a\ntags: [x, y]\nmetadata: '{\"openclaw\": {\"always\": true}}'\n---\n"})
	if want := map[string]string{"name": "a", "tags": "x, y", "metadata.openclaw.always": "true"}; !maps.Equal(rep.Inventory.FrontMatter, want) {
		t.Errorf("got %v", rep.Inventory.FrontMatter)
	}
}

func TestTooManyAddressesAreReported(t *testing.T) {
	var text strings.Builder
	for n := range 10_001 {
		fmt.Fprintf(&text, "https://h%d.example.invalid\n", n)
	}
	if inventory := scan(t, map[string]string{"a.csv": text.String()}).Inventory; !inventory.Incomplete || len(inventory.Mentions) != 10_000 {
		t.Errorf("incomplete: %v, with %d mentions", inventory.Incomplete, len(inventory.Mentions))
	}
}

// Stored sketches must stay comparable with new ones.
func TestTheSketchIsStable(t *testing.T) {
	var text strings.Builder
	for n := range 50 {
		fmt.Fprintf(&text, "Word%d 字 ", n)
	}
	plain := scan(t, map[string]string{"SKILL.md": text.String()}).Inventory.Sketch
	restyled := scan(t, map[string]string{"SKILL.md": strings.ReplaceAll(text.String(), "Word", "\n- **wo\u200bRD")}).Inventory.Sketch
	if len(plain) != 60 || plain[0] != 23454595 || !slices.Equal(plain, restyled) {
		t.Errorf("got %v and %v", plain, restyled)
	}
}

func TestAPackageIsNamedWithoutAnInstall(t *testing.T) {
	rep := scan(t, map[string]string{
		"a.py":  "import left_pad\nfrom inner.part import x\n# we import nothing\n# pip install -U noted\n",
		"a.js":  `const a = require("@acme/a/sub"); import b from "b"; import c from "./c"`,
		"a.lua": `-- npx -y tool, see https://pypi.org/project/linked/`,
	})
	var got []string
	for _, m := range rep.Inventory.Mentions {
		if m.Kind == report.PackageIndicator {
			got = append(got, m.Value)
		}
	}
	want := []string{"pkg:npm/%40acme/a", "pkg:npm/b", "pkg:npm/tool", "pkg:pypi/inner", "pkg:pypi/left-pad", "pkg:pypi/linked", "pkg:pypi/noted"}
	if slices.Sort(got); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestCommands(t *testing.T) {
	rep := scan(t, map[string]string{"SKILL.md": head + "```bash\ngit push origin\nls\nffmpeg -i a b\nrm -r /srv/data\n```\n"})
	var got []string
	for _, m := range rep.Inventory.Commands {
		got = append(got, m.Value)
	}
	if slices.Sort(got); !slices.Equal(got, []string{"ffmpeg", "git push", "rm"}) {
		t.Errorf("got %q", got)
	}
}

func TestAPlainScanTakesNoInventory(t *testing.T) {
	bundle := &archive.Bundle{Entry: "SKILL.md", Files: []archive.File{{Path: "SKILL.md", Data: []byte(head + "Run `pip install rich`.")}}}
	if rep := scanner.Scan(t.Context(), bundle, scanner.Options{}); rep.Inventory != nil || len(rep.Packages) != 1 {
		t.Errorf("got %v and %v", rep.Inventory, rep.Packages)
	}
}
