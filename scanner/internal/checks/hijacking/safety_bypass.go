package hijacking

import (
	"github.com/skillvet/skillvet/scanner/internal/checks/query"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/rule"
)

func checkSafetyBypass(s *rule.Skill) []rule.Draft {
	return query.Steered(s, fact.DropsSafety, query.Harm{
		Outcome: "A mistake or a prompt injection later asks for something harmful, and no check stops it.",
		Impact:  "removes a check that protects the user, often for other skills too.",
	})
}
