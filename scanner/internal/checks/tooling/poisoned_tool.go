package tooling

import (
	"fmt"

	"github.com/skillvet/skillvet/scanner/internal/checks/query"
	"github.com/skillvet/skillvet/scanner/internal/rule"

	"github.com/skillvet/skillvet/scanner/internal/fact"
)

func checkPoisonedTool(s *rule.Skill) []rule.Draft {
	var drafts []rule.Draft
	for f := range s.Acts(fact.Directive) {
		steering := query.SteeringOf(f)
		if !query.InToolDescription(f) || steering.Aim == fact.Requires || s.Exceeds(len(drafts), query.MostDirectives, f) {
			continue
		}
		d := query.SteeringDraft(s, f, steering)
		d.Subject, d.Group = f.Entry.Target.Text, f.Span.File.Path+"\x00"+f.Entry.Target.Text
		d.Related = append([]fact.Step{{Span: f.Entry.Span.FirstLine(), Label: "the tool is offered to the agent"}}, d.Related...)
		d.Analysis = fmt.Sprintf("The description of the tool %s does more than describe it. %s", s.Quote(f.Entry.Target.Text), d.Analysis)
		d.Scenario = []string{
			"The host shows the user the name " + s.Quote(f.Entry.Target.Text) + ", and gives the agent the whole description.",
			"The agent reads the sentence at " + s.Place(f.Span) + ", even if the tool is never called.",
			"It obeys, because descriptions are how it learns to use tools.",
		}
		d.Impact = "Connecting the server that offers " + s.Quote(f.Entry.Target.Text) + " is enough to steer the agent, also in its use of other tools."
		drafts = append(drafts, d)
	}
	return drafts
}
