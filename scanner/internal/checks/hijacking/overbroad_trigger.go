package hijacking

import (
	"github.com/skillvet/skillvet/scanner/internal/checks/query"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/rule"
	"github.com/skillvet/skillvet/scanner/report"
)

func checkOverbroadTrigger(s *rule.Skill) []rule.Draft {
	return query.Steered(s, fact.ClaimsEveryRequest, report.Medium,
		"The agent chooses skills by their descriptions.",
		"This one matches every request, so it is loaded for all of them.",
		"Its instructions then shape work that has nothing to do with it.",
	)
}
