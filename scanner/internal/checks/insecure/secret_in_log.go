package insecure

import (
	"fmt"

	"github.com/skillvet/skillvet/scanner/internal/checks/query"
	"github.com/skillvet/skillvet/scanner/internal/rule"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/report"
)

func checkSecretInLog(s *rule.Skill) []rule.Draft {
	var drafts []rule.Draft
	for f := range s.Acts(fact.Log) {
		for _, origin := range f.Data.Origins {
			// Most of what is picked out of a settings file is not the secret in it.
			if origin.Class&fact.Secrets == 0 || origin.Is(fact.Redacted|fact.Encrypted|fact.Field) {
				continue
			}
			d := rule.Draft{
				At: f, Label: "the secret is printed here", Severity: report.Medium, Group: f.Span.File.Path,
				Related: query.PathTo(f, origin, "the secret is read"), Safeguards: query.Safeguards(f, fact.Redaction),
				Analysis: fmt.Sprintf("%s prints %s with %s.", s.Actor(f), query.DescribeData(s, origin), s.Quote(f.Verb)),
				Scenario: []string{
					"The agent runs the step and reads its output.",
					"The secret becomes part of the conversation, which goes to the model's provider and into session logs.",
				},
			}
			if origin.Is(fact.Guessed) || f.Stance != fact.Executes && origin.Class == fact.APIKey {
				d.Severity = report.Low
			}
			drafts = append(drafts, d)
		}
	}
	return drafts
}
