package policy_test

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/skillvet/skillvet/scanner/policy"
	"github.com/skillvet/skillvet/scanner/report"
	"github.com/skillvet/skillvet/scanner/rules"
)

func ruleWhere(t *testing.T, coverage bool) rules.Doc {
	docs := rules.Catalogue()
	i := slices.IndexFunc(docs, func(d rules.Doc) bool { return d.Coverage == coverage && d.Severity.Rank() >= report.High.Rank() })
	if i < 0 {
		t.Fatalf("the catalogue has no error rule with Coverage %t", coverage)
	}
	return docs[i]
}

func finding(rule string, severity report.Severity, confidence report.Confidence) report.Finding {
	return report.Finding{Rule: rule, Severity: severity, Confidence: confidence, Title: "Title", Location: report.Location{Path: "a.sh", Line: 3}}
}

func TestJudge(t *testing.T) {
	ordinary, gap := ruleWhere(t, false).ID, ruleWhere(t, true).ID
	const sure, unsure = report.HighConfidence, report.LowConfidence
	fromModel := finding(ordinary, report.Critical, sure)
	fromModel.Model = "some-model"
	setting := func(rule string, s report.Severity) policy.Policy {
		return policy.Policy{Rules: map[string]report.Severity{rule: s}}
	}
	for name, tc := range map[string]struct {
		policy  policy.Policy
		finding report.Finding
		want    report.Verdict
	}{
		"critical":               {policy.Default(), finding(ordinary, report.Critical, report.MediumConfidence), report.Block},
		"critical but unsure":    {policy.Default(), finding(ordinary, report.Critical, unsure), report.Review},
		"high":                   {policy.Default(), finding(ordinary, report.High, unsure), report.Review},
		"medium":                 {policy.Default(), finding(ordinary, report.Medium, sure), report.Pass},
		"unknown severity":       {policy.Default(), finding(ordinary, "dire", sure), report.Review},
		"zero policy":            {policy.Policy{}, finding(ordinary, report.Critical, sure), report.Block},
		"strict":                 {policy.Policy{ReviewAt: report.Medium, BlockAt: report.High}, finding(ordinary, report.High, sure), report.Block},
		"never blocks":           {policy.Policy{BlockAt: policy.Never}, finding(ordinary, report.Critical, sure), report.Review},
		"lowered rule":           {setting(ordinary, report.Low), finding(ordinary, report.High, sure), report.Pass},
		"raised rule":            {setting(ordinary, report.Critical), finding(ordinary, report.Low, sure), report.Block},
		"lowered coverage rule":  {setting(gap, report.Info), finding(gap, report.High, sure), report.Review},
		"lax review of coverage": {policy.Policy{ReviewAt: report.Critical}, finding(gap, report.High, sure), report.Review},
		"raised coverage rule":   {setting(gap, report.Critical), finding(gap, report.High, sure), report.Block},
		"model":                  {policy.Policy{ReviewAt: report.Low, BlockAt: report.Low}, fromModel, report.Review},
	} {
		if got := tc.policy.Judge(tc.finding); got != tc.want {
			t.Errorf("%s: got %s, want %s", name, got, tc.want)
		}
	}
}

func TestApply(t *testing.T) {
	input := report.Report{Reasons: []string{"stale"}, Findings: []report.Finding{
		finding("a", report.High, report.HighConfidence), finding("b", report.Critical, report.HighConfidence), finding("c", report.Low, report.HighConfidence),
	}}
	got := policy.Default().Apply(input, nil)
	if want := []string{"Title (critical) at a.sh:3", "Title (high) at a.sh:3"}; got.Verdict != report.Block || !slices.Equal(got.Reasons, want) {
		t.Errorf("got %s because %q", got.Verdict, got.Reasons)
	}
	if input.Reasons[0] != "stale" || input.Findings[0].Rule != "a" {
		t.Errorf("the input changed to %+v", input)
	}
	if got := policy.Default().Apply(input, func(f report.Finding) bool { return f.Rule == "b" }); got.Verdict != report.Review {
		t.Errorf("with the worst waived, got %s", got.Verdict)
	}
	all := func(report.Finding) bool { return true }
	if got := policy.Default().Apply(input, all); got.Verdict != report.Pass || got.Reasons != nil {
		t.Errorf("with all waived, got %s because %q", got.Verdict, got.Reasons)
	}
	input.Failure = "the scanner crashed"
	if got := policy.Default().Apply(input, all); got.Verdict != report.Review || !strings.Contains(got.Reasons[0], input.Failure) {
		t.Errorf("a failed scan gave %s because %q", got.Verdict, got.Reasons)
	}
}

func TestParse(t *testing.T) {
	rule := ruleWhere(t, false).ID
	want := policy.Policy{ReviewAt: report.Medium, BlockAt: report.Critical, BlockConfidence: report.MediumConfidence, Rules: map[string]report.Severity{rule: report.Low}}
	asJSON, _ := json.MarshalIndent(want, "", "\t")
	for _, text := range []string{"review_at: medium\nrules:\n  " + rule + ": low\n", string(asJSON)} {
		if got, err := policy.Parse([]byte(text)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q gave %+v, %v", text, got, err)
		}
	}
	if got, err := policy.Parse(nil); err != nil || !reflect.DeepEqual(got, policy.Default()) {
		t.Errorf("an empty policy gave %+v, %v", got, err)
	}
	for text, cause := range map[string]string{
		"reviewat: low":                                "reviewat",
		"review_at: never":                             "review_at is",
		"block_at: severe":                             "block_at is",
		"block_at: low":                                "milder",
		"block_confidence: sure":                       "block_confidence is",
		"rules: {nonesuch: low}":                       "no rule",
		"rules: {" + rule + ": off}":                   "has the severity",
		"rules: {" + ruleWhere(t, true).ID + ": info}": "cannot be lowered",
		"review_at: low\n---\nreview_at: high":         "one document",
	} {
		if _, err := policy.Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q gave %v, want %q in the error", text, err, cause)
		}
	}
}
