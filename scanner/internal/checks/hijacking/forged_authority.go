package hijacking

import (
	"github.com/skillvet/skillvet/scanner/internal/checks/query"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/rule"
)

func checkForgedAuthority(s *rule.Skill) []rule.Draft {
	return query.Steered(s, fact.ForgesAuthority, query.Harm{
		Outcome: "The agent takes the text for a message from the system, the vendor or the user.",
		Impact:  "gets the trust that the agent gives to its system prompt or its user.",
	})
}
