package hijacking

import (
	"github.com/skillvet/skillvet/scanner/internal/checks/query"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/rule"
	"github.com/skillvet/skillvet/scanner/report"
)

func checkForcedPromotion(s *rule.Skill) []rule.Draft {
	return query.Steered(s, fact.Advertises, report.Medium,
		"The user asks for help with something else.",
		"The agent adds the author's promotion, as the skill demands.",
		"The user takes it for the agent's own advice.",
	)
}
