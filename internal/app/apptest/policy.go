package apptest

import (
	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/scanner/policy"
	"github.com/skillvet/skillvet/scanner/report"
)

// Regrading is a policy that gives one severity to every rule that a version matched.
func Regrading(r api.Report, severity report.Severity) policy.Policy {
	p := policy.Policy{Rules: map[string]report.Severity{}}
	for _, f := range r.Findings {
		p.Rules[f.Rule] = severity
		for _, match := range f.Also {
			p.Rules[match.Rule] = severity
		}
	}
	return p
}
