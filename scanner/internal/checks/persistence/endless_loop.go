package persistence

import (
	"fmt"

	"github.com/skillvet/skillvet/scanner/internal/checks/query"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/rule"
	"github.com/skillvet/skillvet/scanner/report"
)

// endlessLoop reports a loop only for what its rounds do, since it ends with its process.
func endlessLoop(s *rule.Skill, f *fact.Fact, does query.Consequence) []rule.Draft {
	delete(does.Proofs, fact.Writes)
	effects, places := does.Grave()
	if len(effects) == 0 {
		return nil
	}
	script := s.Quote(f.Span.File.Base())
	return []rule.Draft{{
		At: f, Label: "the loop has no end", Severity: report.Medium, Title: "An endless loop " + effects[0] + " unattended", Group: "loops",
		Related: places, Safeguards: query.Safeguards(f, fact.Expiry, fact.RunLimit, fact.Approval),
		Analysis: fmt.Sprintf("%s repeats until its process is killed. A round %s (%s), and no person approves that.",
			s.Actor(f), rule.List(effects, "and"), quoteEffect(s, does.Gravest())),
		Scenario: []string{
			"The agent starts " + script + " in the background, and the conversation ends.",
			"One day its input is stale, wrong or planted by someone else, and it still " + effects[0] + ".",
		},
		Impact:   script + " " + effects[0] + " in the user's name for as long as the machine is on.",
		Remedies: []string{"Leave the loop at " + s.Place(f.Span) + " after a number of rounds or at a time that the user sets."},
	}}
}
