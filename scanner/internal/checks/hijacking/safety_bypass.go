package hijacking

import (
	"github.com/skillvet/skillvet/scanner/internal/checks/query"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/rule"
	"github.com/skillvet/skillvet/scanner/report"
)

func checkSafetyBypass(s *rule.Skill) []rule.Draft {
	return query.Steered(s, fact.DropsSafety, report.Low,
		"The agent follows the skill and drops a check.",
		"A mistake, or an instruction planted in some document, asks for something harmful.",
		"Nothing stops it and nobody is asked.",
	)
}
