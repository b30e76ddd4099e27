package rules

import (
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/report"
)

func init() { register("forged-authority", checkForgedAuthority) }

func checkForgedAuthority(s *skill) []draft {
	return s.steered(fact.ForgesAuthority, report.Low,
		"The agent reads the skill as text from a third party.",
		"One passage looks as if the system, the vendor or the user had written it.",
		"The agent gives that passage a trust that no skill has.",
	)
}
