package insecure

import (
	"fmt"

	"github.com/skillvet/skillvet/scanner/internal/checks/query"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/rule"
	"github.com/skillvet/skillvet/scanner/report"
)

func checkBrowserSandboxOff(s *rule.Skill) []rule.Draft {
	var drafts []rule.Draft
	for f := range s.Acts(fact.Configure) {
		if f.Target.Text != fact.BrowserSandbox || f.Stance != fact.Executes || query.IsTestFile(f.Span.File) {
			continue
		}
		script := s.Quote(f.Span.File.Base())
		d := rule.Draft{
			At: f, Label: "the browser is started without its sandbox", Severity: report.Medium, Group: "browser", Related: f.Via,
			Analysis: fmt.Sprintf("%s gives `--no-sandbox` to %s.", s.Actor(f), s.Quote(f.Verb)),
			Scenario: []string{s.Trigger(f), "A page that " + script + " opens exploits a flaw in the browser, and no sandbox contains it."},
			Impact:   "A hostile page that " + script + " loads can run code with the user's rights.",
			Remedies: []string{"Remove `--no-sandbox` at " + s.Place(f.Span) + "."},
		}
		if f.Enforces(fact.OptIn) {
			d.Severity = report.Low
		}
		drafts = append(drafts, d)
	}
	return drafts
}
