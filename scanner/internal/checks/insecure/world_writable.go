package insecure

import (
	"fmt"

	"github.com/skillvet/skillvet/scanner/internal/checks/query"
	"github.com/skillvet/skillvet/scanner/internal/rule"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/report"
)

func checkWorldWritable(s *rule.Skill) []rule.Draft {
	var drafts []rule.Draft
	for f := range s.Acts(fact.Chmod) {
		if query.LetsOthersWrite(f.Data.Text) {
			severity := report.Medium
			if query.IsShown(f) && f.Span.File != s.Entry {
				severity = report.Low
			}
			drafts = append(drafts, rule.Draft{
				At: f, Label: "everyone may write", Severity: severity, Group: f.Span.File.Path, Safeguards: query.Safeguards(f, fact.OwnerOnly),
				Fixes:    map[fact.GuardKind]rule.Fix{fact.OwnerOnly: {Text: "Change " + s.Quote(f.Data.Text) + " in " + s.Quote(f.Verb) + " at " + s.Place(f.Span) + "."}},
				Analysis: fmt.Sprintf("%s gives %s the mode %s, which lets every account change it.", s.Actor(f), s.Quote(f.Target.Text), s.Quote(f.Data.Text)),
				Scenario: []string{
					s.Trigger(f),
					"Another account or a compromised service changes " + s.Quote(f.Target.Text) + ".",
					"The agent later trusts or runs it with the user's rights.",
				},
				Impact: "Any account on the machine can plant data or code in " + s.Quote(f.Target.Text) + ".",
			})
		}
	}
	return drafts
}
