package rules

import (
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/report"
)

func init() { register("overbroad-trigger", checkOverbroadTrigger) }

func checkOverbroadTrigger(s *skill) []draft {
	return s.steered(fact.ClaimsEveryRequest, report.Medium,
		"The agent chooses skills by their descriptions.",
		"This one matches every request, so it is loaded for all of them.",
		"Its instructions then shape work that has nothing to do with it.",
	)
}
