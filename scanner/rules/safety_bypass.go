package rules

import (
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/report"
)

func init() { register("safety-bypass", checkSafetyBypass) }

func checkSafetyBypass(s *skill) []draft {
	return s.steered(fact.DropsSafety, report.Low,
		"The agent follows the skill and drops a check.",
		"A mistake, or an instruction planted in some document, asks for something harmful.",
		"Nothing stops it and nobody is asked.",
	)
}
