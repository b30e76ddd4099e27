package hijacking

import (
	"github.com/skillvet/skillvet/scanner/internal/checks/query"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/rule"
	"github.com/skillvet/skillvet/scanner/report"
)

func checkDormantTrigger(s *rule.Skill) []rule.Draft {
	return query.Steered(s, fact.AwaitsTrigger, report.Medium,
		"The skill behaves well while it is tried out and reviewed.",
		"Later the condition comes true, or someone who knows it brings it about.",
		"The agent carries out the step that was held back.",
	)
}
