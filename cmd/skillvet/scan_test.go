package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/skillvet/skillvet/internal/format"
	"github.com/skillvet/skillvet/internal/format/sariftest"
	"github.com/skillvet/skillvet/scanner/policy"
	"github.com/skillvet/skillvet/scanner/report"
)

// verdicts reads JSON lines as "target verdict", or "target code" for an error.
func verdicts(t *testing.T, o outcome) (lines []string) {
	t.Helper()
	for line := range strings.Lines(o.out) {
		var r format.Result
		must(t, json.Unmarshal([]byte(line), &r))
		if r.Error != nil {
			lines = append(lines, r.Target+" "+string(r.Error.Code))
		} else {
			lines = append(lines, r.Target+" "+string(r.Verdict))
		}
	}
	return lines
}

func TestScanExitStatus(t *testing.T) {
	enterWorkspace(t)
	writeFile(t, "strict.yml", "block_at: high\n")
	for args, want := range map[string]exitStatus{
		"skills/pass":                                       exitPass,
		"skills/pass skills/review":                         exitFindings,
		"skills/block/SKILL.md":                             exitFindings,
		"missing skills/block":                              exitTrouble,
		"--fail-on block skills/review":                     exitPass,
		"--fail-on block skills/block":                      exitFindings,
		"--fail-on block --policy strict.yml skills/review": exitFindings,
		"--fail-on critical skills/review":                  exitPass,
		"--fail-on medium skills/review":                    exitFindings,
		"--fail-on never skills/block":                      exitPass,
		"--fail-on never missing":                           exitTrouble,
		"--max-unpacked 10 skills/pass":                     exitTrouble,
		"--scan-timeout 1ns --fail-on block skills/pass":    exitFindings,
	} {
		t.Run(args, func(t *testing.T) { invoke(t, "", strings.Fields("scan "+args)...).expect(t, want) })
	}
}

func TestFailOnFollowsThePolicysSeverity(t *testing.T) {
	rep := &report.Report{Findings: []report.Finding{{Rule: "a", Severity: report.Low}}}
	raised := policy.Policy{Rules: map[string]report.Severity{"a": report.High}}
	if failOn("high").fails(rep, policy.Default()) || !failOn("high").fails(rep, raised) {
		t.Error("--fail-on high must fail only once the rule is raised")
	}
}

func TestScanText(t *testing.T) {
	enterWorkspace(t)
	o := invoke(t, "", "scan", "skills/review").expect(t, exitFindings, "REVIEW  skills/review", "SKILL.md:8", "| "+installer, "^^^^", "How to fix it")
	if strings.Contains(o.out, "\x1b") {
		t.Error("text for a pipe has colour")
	}
}

func TestScanJSONKeepsTheOrder(t *testing.T) {
	enterWorkspace(t)
	t.Setenv("SKILLVET_FORMAT", "json")
	args, want := []string{"scan"}, []string{}
	for range 30 {
		args = append(args, "skills/block", "missing", "skills/pass", "skills/review")
		want = append(want, "skills/block block", "missing not_found", "skills/pass pass", "skills/review review")
	}
	if got := verdicts(t, invoke(t, "", args...)); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestScanFindsSkills(t *testing.T) {
	enterWorkspace(t)
	writeFile(t, ".claude/skills/hidden/skill.md", skillTexts["pass"])
	writeFile(t, "skills/pass/docs/notes.md", "Notes.\n")
	writeFile(t, "docs/README.md", "Not a skill.\n")
	home := t.TempDir()
	blocked, err := filepath.Abs("skills/block")
	must(t, errors.Join(err, os.Symlink(blocked, home+"/linked"), os.Symlink(home, home+"/loop")))
	for args, want := range map[string]string{
		"--recursive " + home:  "[" + home + "/linked block]",
		"--recursive . skills": "[.claude/skills/hidden pass skills/block block skills/pass pass skills/review review]",
		"--recursive docs":     "[docs no_skill_md]",
		"--enclosing skills/pass/docs/notes.md docs/README.md skills/pass/SKILL.md skills/block/deleted.sh": "[skills/pass pass skills/block block]",
		"--enclosing docs/README.md": "[]",
	} {
		if got := fmt.Sprint(verdicts(t, invoke(t, "", strings.Fields("scan -f json "+args)...))); got != want {
			t.Errorf("%s gave %s, want %s", args, got, want)
		}
	}
}

func TestScanWritesSARIFAndMarkdown(t *testing.T) {
	enterWorkspace(t)
	o := invoke(t, "", "scan", "-r", ".", "--format", "sarif", "--markdown-file", "out.md").expect(t, exitFindings, `"verdict":"malicious"`)
	worst := sariftest.Check(t, []byte(o.out)).Results[0].Locations[0].PhysicalLocation
	if *worst.ArtifactLocation.URI != "skills/block/SKILL.md" || *worst.Region.StartLine != 8 {
		t.Errorf("the first result is at %s:%d", *worst.ArtifactLocation.URI, *worst.Region.StartLine)
	}
	comment, err := os.ReadFile("out.md")
	if err != nil || !strings.Contains(string(comment), "`skills/review/SKILL.md:8`") {
		t.Errorf("got %s, %v", comment, err)
	}
}

func TestScanCycloneDX(t *testing.T) {
	enterWorkspace(t)
	writeFile(t, "skills/pass/requirements.txt", "requests==2.32.3\n")
	invoke(t, "", "scan", "-f", "cyclonedx", "skills/pass").expect(t, exitPass, `"bomFormat":"CycloneDX"`, `"purl":"pkg:pypi/requests@2.32.3"`)
}
