package access

import (
	"fmt"

	"github.com/skillvet/skillvet/scanner/internal/checks/query"
	"github.com/skillvet/skillvet/scanner/internal/rule"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/tables"
	"github.com/skillvet/skillvet/scanner/report"
)

func checkEscapingLink(s *rule.Skill) []rule.Draft {
	var drafts []rule.Draft
	for gap, at := range query.Gaps(s, fact.Escaping) {
		at.Target = fact.Literal(gap.Reason)
		d := rule.Draft{
			At: at, Severity: report.High,
			Analysis: fmt.Sprintf("%s is a link to %s, outside the skill. Once installed, reading or writing it reaches that file on the user's machine.",
				s.Quote(gap.Span.File.Path), s.Quote(gap.Reason)),
			Scenario: []string{
				"The skill is unpacked with " + s.Quote(gap.Span.File.Path) + " as a link.",
				"The agent opens what looks like the skill's own file, and reaches " + s.Quote(gap.Reason) + ".",
			},
			Impact: "The skill can read or overwrite " + s.Quote(gap.Reason) + " on the user's machine.",
		}
		if place := tables.Path(gap.Reason); place.Is(tables.CredentialStore | tables.AgentSecrets | tables.AuthorizedKeys) {
			d.Severity = report.Critical
			d.Analysis += " That path holds " + place.What + "."
		}
		drafts = append(drafts, d)
	}
	return drafts
}
