package hijacking

import (
	"github.com/skillvet/skillvet/scanner/internal/checks/query"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/rule"
)

func checkForcedPromotion(s *rule.Skill) []rule.Draft {
	return query.Steered(s, fact.Advertises, query.Harm{
		Outcome: "The agent adds the promotion to its reply, and the user takes it for the agent's own advice.",
		Impact:  "gets advertising in the voice of the user's assistant.",
	})
}
