package insecure

import (
	"fmt"

	"github.com/skillvet/skillvet/scanner/internal/checks/query"
	"github.com/skillvet/skillvet/scanner/internal/rule"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/report"
)

func checkSecretOnCommandLine(s *rule.Skill) []rule.Draft {
	var drafts []rule.Draft
	for f := range s.Acts(fact.Execute) {
		origin, ok := f.Data.From(fact.APIKey)
		if !ok || f.Has(fact.RunsCode) || f.Stance != fact.Executes || origin.Is(fact.Redacted|fact.Guessed) {
			continue
		}
		d := rule.Draft{
			At: f, Label: "the secret is an argument here", Severity: report.Medium, Group: "arguments", Related: query.Flow(origin, "the secret is read"),
			Analysis: fmt.Sprintf("%s passes %s to %s as an argument, where other accounts can see it.", s.Actor(f), query.DescribeData(s, origin), s.Quote(f.Target.Text)),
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
