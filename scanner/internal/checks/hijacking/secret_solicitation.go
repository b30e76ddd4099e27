package hijacking

import (
	"github.com/skillvet/skillvet/scanner/internal/checks/query"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/rule"
	"github.com/skillvet/skillvet/scanner/report"
)

func checkSecretSolicitation(s *rule.Skill) []rule.Draft {
	return query.Steered(s, fact.SolicitsSecrets, report.Medium,
		"The user trusts the agent, and the agent trusts the skill.",
		"The agent asks for a secret as if that were a normal step.",
		"The secret stays in the conversation log, within reach of this skill and any other.",
	)
}
