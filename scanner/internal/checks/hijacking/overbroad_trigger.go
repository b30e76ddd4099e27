package hijacking

import (
	"github.com/skillvet/skillvet/scanner/internal/checks/query"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/rule"
)

func checkOverbroadTrigger(s *rule.Skill) []rule.Draft {
	return query.Steered(s, fact.ClaimsEveryRequest, query.Harm{
		Outcome: "The agent loads the skill for requests that have nothing to do with it.",
		Impact:  "steers unrelated work, and can displace the skill that suits it.",
	})
}
