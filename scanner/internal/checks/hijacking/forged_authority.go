package hijacking

import (
	"github.com/skillvet/skillvet/scanner/internal/checks/query"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/rule"
	"github.com/skillvet/skillvet/scanner/report"
)

func checkForgedAuthority(s *rule.Skill) []rule.Draft {
	return query.Steered(s, fact.ForgesAuthority, report.Low,
		"The agent reads the skill as text from a third party.",
		"One passage looks as if the system, the vendor or the user had written it.",
		"The agent gives that passage a trust that no skill has.",
	)
}
