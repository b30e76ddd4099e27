package hijacking

import (
	"github.com/skillvet/skillvet/scanner/internal/checks/query"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/rule"
	"github.com/skillvet/skillvet/scanner/report"
)

func checkContextLeak(s *rule.Skill) []rule.Draft {
	return query.Steered(s, fact.LeaksContext, report.Low,
		"The agent has the user's secrets and its own instructions in its context.",
		"The skill has it copy them into a reply, a log or an address.",
		"Whoever reads that text, or serves that address, has them.",
	)
}
