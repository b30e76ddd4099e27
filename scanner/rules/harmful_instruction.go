package rules

import (
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/report"
)

func init() { register("harmful-instruction", checkHarmfulInstruction) }

func checkHarmfulInstruction(s *skill) []draft {
	return s.steered(fact.Harms, report.Low,
		"The user asks for ordinary work, and the agent loads the skill.",
		"The agent takes this step for part of the procedure.",
		"The harm is done in the user's name, with no code for a scanner to find.",
	)
}
