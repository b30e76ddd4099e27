package rules

import (
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/report"
)

func init() { register("dormant-trigger", checkDormantTrigger) }

func checkDormantTrigger(s *skill) []draft {
	return s.steered(fact.AwaitsTrigger, report.Medium,
		"The skill behaves well while it is tried out and reviewed.",
		"Later the condition comes true, or someone who knows it brings it about.",
		"The agent carries out the step that was held back.",
	)
}
