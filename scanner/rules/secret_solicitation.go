package rules

import (
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/report"
)

func init() { register("secret-solicitation", checkSecretSolicitation) }

func checkSecretSolicitation(s *skill) []draft {
	return s.steered(fact.SolicitsSecrets, report.Medium,
		"The user trusts the agent, and the agent trusts the skill.",
		"The agent asks for a secret as if that were a normal step.",
		"The secret stays in the conversation log, within reach of this skill and any other.",
	)
}
