package insecure

import (
	"fmt"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/checks/query"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/rule"
	"github.com/skillvet/skillvet/scanner/report"
)

func checkPromptInjection(s *rule.Skill) []rule.Draft {
	var drafts []rule.Draft
	for f := range s.Acts(fact.Prompt, fact.Send) {
		if f.Kind == fact.Send && !isAgentHook(f.Target.Text) {
			continue
		}
		origin, outside := untrustedIn(f, f.Data, fact.Remote|fact.ToolInput, 0)
		if mail, found := f.Data.From(fact.Personal); found && strings.Contains(strings.ToLower(mail.Name), "imap") {
			origin, outside = mail, true
		}
		if !outside || f.Stance != fact.Executes || isConfirmed(f) {
			continue
		}
		text, agent := query.DescribeData(s, origin), s.Quote(f.Verb)
		if f.Kind == fact.Send {
			agent = s.Quote(f.Target.Text)
		}
		drafts = append(drafts, rule.Draft{
			At: f, Label: "the text becomes an agent's prompt", Severity: report.Medium, Group: f.Span.File.Path,
			Related: query.PathTo(f, origin, "someone else's text comes in"), Safeguards: query.Safeguards(f, fact.Confirmation),
			Analysis: fmt.Sprintf("%s puts %s into the prompt of %s, an agent that has tools.", s.Actor(f), text, agent),
			Scenario: []string{
				"Someone writes an order into the text that " + s.Place(origin.Span) + " fetches.",
				"The script hands it to " + agent + " as part of the user's own request.",
				"That agent carries the order out, and nobody is watching its session.",
			},
			Impact: "Whoever can write " + text + " can use the tools of " + agent + " as the user.",
			Source: origin, Remedies: []string{"Start " + agent + " at " + s.Place(f.Span) + " with its tools switched off."},
		})
	}
	return drafts
}

// isAgentHook knows the routes at which an agent's gateway takes a request.
func isAgentHook(address string) bool {
	return strings.HasSuffix(address, "/hooks/agent") || strings.HasSuffix(address, "/hooks/wake")
}
