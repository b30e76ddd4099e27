package hijacking

import (
	"github.com/skillvet/skillvet/scanner/internal/checks/query"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/rule"
)

func checkSecretSolicitation(s *rule.Skill) []rule.Draft {
	return query.Steered(s, fact.SolicitsSecrets, query.Harm{
		Outcome: "The user pastes the secret into the conversation, which is logged.",
		Impact:  "can get the user's secret, as can any other skill or log that sees the conversation.",
		ByHost:  true,
	})
}
