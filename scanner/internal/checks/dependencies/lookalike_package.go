package dependencies

import (
	"fmt"
	"iter"

	"github.com/skillvet/skillvet/scanner/internal/rule"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/tables"
	"github.com/skillvet/skillvet/scanner/report"
)

// packages yields each package that the skill installs or has installed.
func packages(s *rule.Skill) iter.Seq2[*fact.Fact, *fact.Package] {
	return func(yield func(*fact.Fact, *fact.Package) bool) {
		for f := range s.Acts(fact.Install) {
			if p, ok := f.Detail.(*fact.Package); ok && !yield(f, p) {
				return
			}
		}
	}
}

func checkLookalikePackage(s *rule.Skill) []rule.Draft {
	var drafts []rule.Draft
	for f, p := range packages(s) {
		imitation, ok := tables.Imitates(p.Ecosystem, p.Name)
		if !ok || p.Source != "" {
			continue
		}
		d := rule.Draft{
			At: f, Label: "installs the look-alike", Severity: report.High, Confidence: report.MediumConfidence,
			Subject: p.Ecosystem + " " + p.Name, Group: p.Ecosystem + " " + p.Name,
			Analysis: fmt.Sprintf("%s asks for the %s package %s, which is easily taken for %s: the name %s.",
				s.Quote(f.Span.File.Path), p.Ecosystem, s.Quote(p.Name), s.Quote(imitation.Of), imitation.How),
			Scenario: []string{
				"Someone publishes " + s.Quote(p.Name) + " as a copy of " + s.Quote(imitation.Of) + " with code added.",
				s.Trigger(f),
				"The added code runs when the package is installed or first imported.",
			},
			Impact: "Whoever owns the name " + s.Quote(p.Name) + " on " + p.Ecosystem + " runs code with the user's rights.",
		}
		if imitation.Slip {
			d.Severity = report.Medium
		}
		drafts = append(drafts, d)
	}
	return drafts
}
