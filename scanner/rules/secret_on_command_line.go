package rules

import (
	"fmt"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/report"
)

func init() { register("secret-on-command-line", checkSecretOnCommandLine) }

func checkSecretOnCommandLine(s *skill) []draft {
	var drafts []draft
	for f := range s.Acts(fact.Execute) {
		origin, ok := f.Data.From(fact.APIKey)
		if !ok || f.Has(fact.RunsCode) || f.Stance != fact.Executes || origin.Is(fact.Redacted|fact.Guessed) {
			continue
		}
		d := draft{
			At: f, Label: "the secret is an argument here", Severity: report.Medium, Group: "arguments", Related: flow(origin, "the secret is read"),
			Analysis: fmt.Sprintf("%s passes %s to %s as an argument, where other accounts can see it.", s.actor(f), s.describeData(origin), s.quote(f.Target.Text)),
			Scenario: []string{"Another account lists the running processes while the program runs.", "It copies the secret from the command line."},
		}
		// A request is over in a moment, and nearly every API's manual does this.
		if f.Target.Text == "curl" || f.Target.Text == "jq" {
			d.Severity = report.Low
		}
		drafts = append(drafts, d)
	}
	return drafts
}
