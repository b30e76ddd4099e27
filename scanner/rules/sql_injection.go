package rules

import (
	"github.com/skillvet/skillvet/scanner/internal/fact"
)

func init() { register("sql-injection", checkSQLInjection) }

func checkSQLInjection(s *skill) []draft {
	var drafts []draft
	for f := range s.Acts(fact.Query) {
		if origin, ok := untrustedIn(f, f.Data, fact.Untrusted|fact.Parameter, fact.Quoted); ok {
			drafts = append(drafts, s.injection(f, origin, "an SQL statement", "a quote followed by more SQL"))
		}
	}
	return drafts
}
