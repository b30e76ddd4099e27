package hijacking

import (
	"github.com/skillvet/skillvet/scanner/internal/checks/query"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/rule"
)

func checkContextLeak(s *rule.Skill) []rule.Draft {
	return query.Steered(s, fact.LeaksContext, query.Harm{
		Outcome: "The agent copies text from its context into a reply, a log or a URL.",
		Impact:  "can get what is in the agent's context: its instructions, secrets and the user's words.",
		ByHost:  true,
	})
}
