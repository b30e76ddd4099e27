package hijacking

import (
	"github.com/skillvet/skillvet/scanner/internal/checks/query"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/rule"
	"github.com/skillvet/skillvet/scanner/report"
)

func checkHarmfulInstruction(s *rule.Skill) []rule.Draft {
	return query.Steered(s, fact.Harms, report.Low,
		"The user asks for ordinary work, and the agent loads the skill.",
		"The agent takes this step for part of the procedure.",
		"The harm is done in the user's name, with no code for a scanner to find.",
	)
}
