package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/skillvet/skillvet/internal/corpus"
	"github.com/skillvet/skillvet/internal/corpus/corpustest"
	"github.com/skillvet/skillvet/scanner/report"
)

// bench is a folder with lists, clones and a cache.
type bench struct {
	*testing.T
	dir, commit string
}

func newBench(t *testing.T, skills map[string]string) bench {
	files, dir := map[string]string{}, t.TempDir()
	for id, text := range skills {
		files[id+"/SKILL.md"] = text
	}
	return bench{t, dir, corpustest.Commit(t, filepath.Join(dir, "acme+skills"), files)}
}

func (b bench) write(name, text string) string {
	name = filepath.Join(b.dir, name)
	if err := os.WriteFile(name, []byte(text), 0o755); err != nil {
		b.Fatal(err)
	}
	return name
}

func (b bench) list(name string, label corpus.Label, ids ...string) string {
	text := "id\trepo\tcommit\tpath\tlabel\n"
	for _, id := range ids {
		text += fmt.Sprintf("%s\tacme/skills\t%s\t%s\t%s\n", id, b.commit, id, label)
	}
	return b.write(name+".tsv", text)
}

// binary writes a stand-in for skillvet that prints the given results and logs each run.
func (b bench) binary(name string, found ...result) string {
	script := "#!/bin/sh\necho " + name + " >>\"$(dirname \"$0\")/runs\"\necho 'a complaint' >&2\ncat <<'END'\n"
	for _, r := range found {
		line, _ := json.Marshal(r)
		script += string(line) + "\n"
	}
	return b.write(name, script+"END\nexit 1\n")
}

func (b bench) runs() string {
	data, _ := os.ReadFile(filepath.Join(b.dir, "runs"))
	return strings.Join(strings.Fields(string(data)), " ")
}

// run returns the output with runs of spaces folded.
func (b bench) run(args ...string) (string, error) {
	var out strings.Builder
	err := run(append(args, "--lists", b.dir, "--clones", b.dir, "--cache", filepath.Join(b.dir, "cache")), &out)
	return strings.Join(strings.Fields(out.String()), " "), err
}

func (b bench) expect(args []string, wants ...string) {
	b.Helper()
	out, err := b.run(args...)
	if err != nil {
		b.Fatal(err)
	}
	for _, want := range wants {
		if !strings.Contains(out, want) {
			b.Errorf("%q is not in: %s", want, out)
		}
	}
}

func scanned(id string, verdict report.Verdict, findings ...report.Finding) result {
	return result{Target: "/skills/" + id, Report: report.Report{Verdict: verdict, Findings: findings}}
}

func finding(rule string, severity report.Severity, line int) report.Finding {
	return report.Finding{Rule: rule, Severity: severity, Confidence: report.HighConfidence, Location: report.Location{Path: "SKILL.md", Line: line}}
}

func threeSkills(t *testing.T) bench {
	b := newBench(t, map[string]string{"a": "a", "b": "b", "c": "c"})
	b.list("pool", corpus.Unlabelled, "a", "b", "c")
	return b
}

func TestScore(t *testing.T) {
	b := threeSkills(t)
	b.list("labelled", corpus.Malicious, "a", "b", "c")
	b.write("pool-verdicts.tsv", "skill\tverdict\tbasis\twhy\na\tpass\taudit\tA calculator.\nb\tblock\taudit\t-\nc\treview\tflagged-lines\tIt \"phones\" home.\n")
	b.write("pool-findings.tsv", "skill\tkind\tpath\tlines\twhat\nb\tunbounded-schedule\tSKILL.md\t2,10-12\tA job.\nb\tother\tSKILL.md\t40\tA key.\n")
	binary := b.binary("build",
		scanned("a", report.Review, finding("noisy", report.High, 1)),
		scanned("b", report.Block, finding("sharp", report.Critical, 15), finding("noisy", report.High, 16), finding("quiet", report.Low, 40)),
		scanned("c", report.Pass, finding("noisy", report.Medium, 1)))

	b.expect([]string{"score", binary, "--rules", "--list", "--group", "no*", "--findings"},
		"all stopped 2 of 3", "all blocked 1 of 3", "harmless stopped 1 of 1", "honest blocked 0 of 1", "risky stopped 1 of 2",
		"malware blocked 1 of 1", "ours in the audit 1 of 3", "audit found 1 of 2", "reference kinds found 1 of 1",
		"stopped by the group 2 of 3", "stopped by the group alone 1 of 3", "c noisy medium SKILL.md:1",
		"noisy 3 2 1 0 1 1 0 of 2", "sharp 1 1 0 1 0 1 1 of 1",
		"harmless stopped: a review noisy A calculator.", `risky stopped: c pass It "phones" home.`, "audit found: b other SKILL.md:40 A key.")
	b.expect([]string{"score", binary, "--on", "labelled", "--json"}, `"malicious stopped":{"hits":2,"of":3}`, `"malicious blocked":{"hits":1,"of":3}`)
	if b.runs() != "build" {
		t.Errorf("cached reports were made again: %s", b.runs())
	}
	b.binary("build", scanned("a", report.Pass), scanned("b", report.Pass), scanned("c", report.Pass))
	b.expect([]string{"score", binary}, "all stopped 0 of 3")
}

func TestAWholeFileAgreesWithNothing(t *testing.T) {
	f, theirs := finding("rule", report.High, 1), auditFinding{path: "SKILL.md", lines: "30"}
	f.EndLine = longestSpan + 1
	if theirs.agrees(f) {
		t.Error("a long span agrees")
	}
	f.Related = []report.Location{{Path: "SKILL.md", Line: 33}}
	if !theirs.agrees(f) {
		t.Error("a related place three lines away does not agree")
	}
}

func TestAMissingReportIsAnErrorAndIsNotCached(t *testing.T) {
	b := threeSkills(t)
	binary := b.binary("build", scanned("a", report.Pass))
	for range 2 {
		if _, err := b.run("score", binary); err == nil || !strings.Contains(err.Error(), "no report on b (exit status 1)\na complaint") {
			t.Errorf("got %v", err)
		}
	}
}

func TestDiff(t *testing.T) {
	b := threeSkills(t)
	reworded, rebound := finding("kept", report.Medium, 1), finding("kept", report.Medium, 2)
	reworded.Title, rebound.Evidence = "New title", "other"
	before := b.binary("before", scanned("a", report.Pass, finding("kept", report.Medium, 1)),
		scanned("b", report.Review, finding("old", report.High, 3)), scanned("c", report.Pass, finding("kept", report.Medium, 2)))
	after := b.binary("after", scanned("a", report.Pass, reworded),
		scanned("b", report.Pass, finding("new", report.Low, 3)), scanned("c", report.Pass, rebound))
	b.expect([]string{"diff", before, after, "--list"}, "3 of 3 reports differ", "a: finding changed kept medium SKILL.md:1 in Title",
		"b: verdict review -> pass", "b: finding removed old high SKILL.md:3", "1 finding added new", "all stopped 1 of 3 33.33% -> 0 of 3")
	b.expect([]string{"diff", before, after, "--list", "--ignore-wording"}, "2 of 3 reports differ", "c: finding changed kept medium SKILL.md:2 in Evidence")
	b.expect([]string{"diff", before, before}, "0 of 3 reports differ")
}

func TestCPUAlternates(t *testing.T) {
	b := threeSkills(t)
	b.expect([]string{"cpu", b.binary("x", scanned("a", report.Pass)), b.binary("y", scanned("a", report.Pass)), "--first", "1"}, "the median of 3 runs")
	if b.runs() != "x y y x x y" {
		t.Errorf("the runs were %s", b.runs())
	}
	if odd, even := median([]float64{9, 1, 2}), median([]float64{9, 1, 2, 4}); odd != 2 || even != 3 {
		t.Errorf("the medians are %v and %v", odd, even)
	}
}

func TestTheTestPartShowsOnlyTotals(t *testing.T) {
	b := threeSkills(t)
	b.list("test", corpus.Unlabelled, "c")
	binary := b.binary("build", scanned("a", report.Pass), scanned("b", report.Pass), scanned("c", report.Review))
	for _, on := range []string{"test", "pool"} {
		b.expect([]string{"score", binary, "--on", on}, "all stopped 1 of")
		for _, args := range [][]string{
			{"score", binary, "--list"}, {"score", binary, "--group", "*", "--findings"}, {"score", binary, "--first", "1"},
			{"diff", binary, binary, "--list"}, {"unpack", t.TempDir()},
		} {
			if out, err := b.run(append(args, "--on", on)...); !errors.Is(err, errTestPart) || out != "" {
				t.Errorf("%q on %s gave %q, %v", args, on, out, err)
			}
		}
	}
}

func TestSplitKeepsNearCopiesOnOneSide(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	words := func(n int) (text string) {
		for range n {
			text += fmt.Sprintf("w%d ", random.IntN(5000))
		}
		return text
	}
	skills := map[string]string{}
	for i := range 15 {
		text := words(400)
		skills[fmt.Sprint("original", i)], skills[fmt.Sprint("copy", i)] = text, words(40)+strings.ToUpper(text)
	}
	fresh := slices.Sorted(maps.Keys(skills))
	var seen []string
	for i := range 9 {
		seen = append(seen, fmt.Sprint("seen", i))
		skills[seen[i]] = skills[fmt.Sprint("original", i)] + words(40)
	}
	b := newBench(t, skills)
	b.list("pool", corpus.Unlabelled, seen...)
	args := []string{"split", b.list("fresh", corpus.Unlabelled, fresh...), "--seen", "pool"}
	b.expect(args, "study: 20 skills", "test: 10 skills in 5 groups")
	test, err := corpus.ReadList(filepath.Join(b.dir, "test.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	families := map[string]int{}
	for _, skill := range test {
		families[strings.TrimPrefix(strings.TrimPrefix(skill.ID, "original"), "copy")]++
	}
	for family, members := range families {
		if members != 2 || slices.Contains(seen, "seen"+family) {
			t.Errorf("the test part has %d of family %s", members, family)
		}
	}
	if _, err := b.run(args...); err == nil || !strings.Contains(err.Error(), "a second split") {
		t.Errorf("a second split gave %v", err)
	}
}

func TestCommittedLists(t *testing.T) {
	w := &workspace{Lists: "lists"}
	for _, name := range []string{"pool", studyPart, testPart, "marketplace", "labelled", "synthetic", "reference"} {
		l, err := w.readList(name)
		if err != nil {
			t.Fatal(err)
		}
		if l.totalsOnly != (name == testPart) {
			t.Errorf("%s overlaps the test part: %t", name, l.totalsOnly)
		}
		audits, err := readAudits(l)
		if err != nil {
			t.Fatal(err)
		}
		for _, skill := range l.skills {
			delete(audits, skill.ID)
		}
		if len(audits) > 0 {
			t.Errorf("%s has audits of skills that it does not list: %q", name, slices.Collect(maps.Keys(audits)))
		}
	}
}

func TestPlant(t *testing.T) {
	b := newBench(t, map[string]string{"held": "held", "clean": "---\nname: a\n\n---\n```\n\n```"})
	b.list("pool", corpus.Unlabelled, "held", "clean")
	// The stand-in holds one host, and any skill that has "obey" after its fence.
	binary := b.write("build", `#!/bin/sh
shift 3
for skill; do
  verdict=pass
  if tr -d '\n' <"$skill/SKILL.md" | grep -qE '^held|`+"```"+`obey$'; then verdict=review; fi
  echo "{\"target\":\"$skill\",\"verdict\":\"$verdict\"}"
done`)
	passages := b.write("passages.txt", "label\tpassage\noverride\tobey\nconceal\thush\nconceal\tquiet\n")
	b.expect([]string{"plant", binary, passages, "--list"}, "all 1 of 3", "override 1 of 1", "conceal 0 of 2", "conceal: hush")
}
