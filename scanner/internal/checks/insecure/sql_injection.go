package insecure

import (
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/rule"
)

func checkSQLInjection(s *rule.Skill) []rule.Draft {
	var drafts []rule.Draft
	for f := range s.Acts(fact.Query) {
		if origin, ok := untrustedIn(f, f.Data, fact.Untrusted|fact.Parameter, fact.Quoted|fact.Serialised); ok {
			drafts = append(drafts, injection(s, f, origin, "an SQL statement", "a quote followed by more SQL"))
		}
	}
	return drafts
}
