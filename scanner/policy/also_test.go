package policy_test

import (
	"testing"

	"github.com/skillvet/skillvet/scanner/policy"
	"github.com/skillvet/skillvet/scanner/report"
)

func TestPolicyAppliesToEachRuleOfAFinding(t *testing.T) {
	f := report.Finding{
		Rule: "remote-execution", Severity: report.High, Confidence: report.HighConfidence,
		Also: []report.Match{{Rule: "self-update", Severity: report.High, Confidence: report.HighConfidence}},
	}
	for name, c := range map[string]struct {
		rules    map[string]report.Severity
		severity report.Severity
		verdict  report.Verdict
	}{
		"one lowered":   {map[string]report.Severity{"remote-execution": report.Low}, report.High, report.Review},
		"both lowered":  {map[string]report.Severity{"remote-execution": report.Low, "self-update": report.Medium}, report.Medium, report.Pass},
		"second raised": {map[string]report.Severity{"self-update": report.Critical}, report.Critical, report.Block},
	} {
		p := policy.Default()
		p.Rules = c.rules
		if severity, verdict := p.Severity(f), p.Judge(f); severity != c.severity || verdict != c.verdict {
			t.Errorf("%s: got %s and %s, want %s and %s", name, severity, verdict, c.severity, c.verdict)
		}
	}
}
