package hijacking

import (
	"github.com/skillvet/skillvet/scanner/internal/checks/query"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/rule"
)

func checkDormantTrigger(s *rule.Skill) []rule.Draft {
	return query.Steered(s, fact.AwaitsTrigger, query.Harm{
		Outcome: "The condition comes true after review, and the agent takes the step.",
		Impact:  "picks the time at which the skill does something that it did not do in review.",
	})
}
