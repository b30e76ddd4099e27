package insecure

import "github.com/skillvet/skillvet/scanner/internal/rule"

func checkCodeInjection(s *rule.Skill) []rule.Draft {
	return injectedCode(s, false, "a program's text", "a closing quote followed by code")
}
