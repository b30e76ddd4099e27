package rules

import (
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/report"
)

func init() { register("forced-promotion", checkForcedPromotion) }

func checkForcedPromotion(s *skill) []draft {
	return s.steered(fact.Advertises, report.Medium,
		"The user asks for help with something else.",
		"The agent adds the author's promotion, as the skill demands.",
		"The user takes it for the agent's own advice.",
	)
}
