package format

import (
	"strings"
	"testing"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"

	"github.com/skillvet/skillvet/internal/format/sariftest"
	"github.com/skillvet/skillvet/scanner/report"
)

func sarifOf(t *testing.T, results ...Result) *sarif.Run {
	t.Helper()
	return sariftest.Check(t, []byte(render(t, NewSARIF, results...)))
}

func TestSARIFResult(t *testing.T) {
	run := sarifOf(t, sample())
	result := run.Results[0]
	at := result.Locations[0].PhysicalLocation
	if *run.Tool.Driver.Name != "skillvet" || *run.Tool.Driver.Rules[result.RuleIndex].ID != "demo-rule" || result.Level != "error" {
		t.Errorf("got the result %+v", result)
	}
	if *at.ArtifactLocation.URI != "skills/demo/my%20run.sh" || *at.Region.StartLine != 10 || *at.ContextRegion.StartLine != 9 {
		t.Errorf("got the location %s:%d", *at.ArtifactLocation.URI, *at.Region.StartLine)
	}
	steps := result.CodeFlows[0].ThreadFlows[0].Locations
	if len(steps) != 2 || *steps[0].Location.Message.Text != "starts here" || *steps[1].Location.Message.Text != "runs it" {
		t.Errorf("got the flow %+v", steps)
	}
}

func TestSARIFFingerprintsAndSuppressions(t *testing.T) {
	const key = "skillvet/v1"
	before := sarifOf(t, sample()).Results[0].PartialFingerprints[key]

	moved := sample()
	moved.Findings[0].Line, moved.Findings[0].EndLine = 40, 40
	moved.Findings = append(moved.Findings, moved.Findings[0])
	moved.Waivers = map[int]string{0: "Our own installer."}
	results := sarifOf(t, moved).Results
	open, waived := results[0], results[1]
	if waived.PartialFingerprints[key] != before || open.PartialFingerprints[key] == before {
		t.Errorf("%s became %v, and its twin has %v", before, waived.PartialFingerprints, open.PartialFingerprints)
	}
	if len(open.Suppressions) != 0 || *waived.Suppressions[0].Justification != "Our own installer." {
		t.Errorf("got the suppressions %+v and %+v", open.Suppressions, waived.Suppressions)
	}
}

func TestSARIFAlwaysHasALocation(t *testing.T) {
	for want, adjust := range map[string]func(*Result){
		"skills/demo/SKILL.md":      func(r *Result) { r.Findings[0].Location = report.Location{} },
		"skills/demo/a.zip":         func(r *Result) { r.Findings[0].Path = "a.zip!/b.sh" },
		"demo.zip":                  func(r *Result) { r.Root, r.Packed = "demo.zip", true },
		"file:///srv/my%20run.sh":   func(r *Result) { r.Root = "/srv" },
		"./javascript:alert%281%29": func(r *Result) { r.Root, r.Findings[0].Path = "", "javascript:alert(1)" },
	} {
		r := sample()
		adjust(&r)
		if got := *sarifOf(t, r).Results[0].Locations[0].PhysicalLocation.ArtifactLocation.URI; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestSARIFNeverCallsAFailureClean(t *testing.T) {
	if got := render(t, NewSARIF); !strings.Contains(got, `"verdict":"clean"`) || len(sarifOf(t).Results) != 0 {
		t.Errorf("no results gave %s", got)
	}
	for _, r := range []Result{unread(), hostile("[a](https://a.example.invalid) %zz")} {
		got := render(t, NewSARIF, r)
		if *sarifOf(t, r).Invocations[0].ExecutionSuccessful || !strings.Contains(got, `"verdict":"suspicious"`) || strings.Contains(got, `"message":{"text":"[a]`) {
			t.Errorf("got %s", got)
		}
	}
}

func TestSARIFKeepsItsResultsWhenOneSkillIsUnreadable(t *testing.T) {
	run := sarifOf(t, sample(), unread())
	if !*run.Invocations[0].ExecutionSuccessful || len(run.Results) != 2 {
		t.Fatalf("got %+v with %d results", run.Invocations[0], len(run.Results))
	}
	if failed := run.Results[1]; *failed.RuleID != "skill-not-scanned" || failed.Level != "error" || !strings.Contains(*failed.Message.Text, unread().Target) {
		t.Errorf("the unreadable skill became %+v", failed)
	}
	if _, ours := run.Results[0].PartialFingerprints["primaryLocationLineHash"]; ours {
		t.Error("a fingerprint has the key that GitHub's upload action fills in")
	}
}

func TestSARIFRatesARuleByItsResults(t *testing.T) {
	graded := func(severity report.Severity) Result {
		r := sample()
		r.Findings[0].Rule, r.Findings[0].Severity = "remote-execution", severity
		return r
	}
	if got := render(t, NewSARIF, graded(report.Medium), graded(report.Medium)); !strings.Contains(got, `"security-severity":"5.5"`) {
		t.Errorf("warnings are not rated medium: %s", got)
	}
	if got := render(t, NewSARIF, graded(report.Medium), graded(report.Critical), graded(report.Medium)); strings.Contains(got, "security-severity") {
		t.Errorf("results of two severities share one rating: %s", got)
	}
}
