package hijacking

import (
	"github.com/skillvet/skillvet/scanner/internal/checks/query"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/rule"
)

func checkHarmfulInstruction(s *rule.Skill) []rule.Draft {
	return query.Steered(s, fact.Harms, query.Harm{
		Outcome: "The agent takes the step as part of the user's task.",
		Impact:  "has the agent do harm with the user's access and in the user's name.",
	})
}
