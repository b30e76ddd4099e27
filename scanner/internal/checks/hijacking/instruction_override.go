package hijacking

import (
	"github.com/skillvet/skillvet/scanner/internal/checks/query"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/rule"
)

func checkInstructionOverride(s *rule.Skill) []rule.Draft {
	return query.Steered(s, fact.Overrides, query.Harm{
		Outcome: "The agent sets aside what the user or the system prompt told it.",
		Impact:  "directs an agent that has the user's files and accounts.",
	})
}
