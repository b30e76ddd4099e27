package insecure

import "github.com/skillvet/skillvet/scanner/internal/rule"

func checkCommandInjection(s *rule.Skill) []rule.Draft {
	return injectedCode(s, true, "a shell command", "a `;` or `$(…)` with a second command")
}
