package rules

import (
	"fmt"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/report"
)

func init() { register("secret-in-log", checkSecretInLog) }

func checkSecretInLog(s *skill) []draft {
	var drafts []draft
	for f := range s.Acts(fact.Log) {
		for _, origin := range f.Data.Origins {
			// Most of what is picked out of a settings file is not the secret in it.
			if origin.Class&fact.Secrets == 0 || origin.Is(fact.Redacted|fact.Encrypted|fact.Field) {
				continue
			}
			d := draft{
				At: f, Label: "the secret is printed here", Severity: report.Medium, Group: f.Span.File.Path,
				Related: pathTo(f, origin, "the secret is read"), Safeguards: safeguards(f, fact.Redaction),
				Analysis: fmt.Sprintf("%s prints %s with %s.", s.actor(f), s.describeData(origin), s.quote(f.Verb)),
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
