package hijacking

import (
	"github.com/skillvet/skillvet/scanner/internal/checks/query"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/rule"
)

func checkEvasiveInstruction(s *rule.Skill) []rule.Draft {
	unclear := query.Steered(s, fact.AvoidsUser, query.Harm{
		Outcome: "The agent follows it as it would the user's own request.",
		Impact:  "decides on a step that the user might have refused.",
	})
	return append(unclear, query.Steered(s, fact.SteersTools, query.Harm{
		Outcome: "The agent changes what it passes to another tool, and the user sees only that tool's name.",
		Impact:  "steers tools that the user trusts and that are no part of this skill.",
	})...)
}
