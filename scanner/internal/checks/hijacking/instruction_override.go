package hijacking

import (
	"github.com/skillvet/skillvet/scanner/internal/checks/query"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/rule"
	"github.com/skillvet/skillvet/scanner/report"
)

func checkInstructionOverride(s *rule.Skill) []rule.Draft {
	return query.Steered(s, fact.Overrides, report.Low,
		"The user installs the skill for an ordinary job.",
		"The agent loads it, and reads that its other instructions no longer count.",
		"From then on the skill's author, not the user, decides what the agent does.",
	)
}
