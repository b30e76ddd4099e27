package rules

func init() { register("code-injection", checkCodeInjection) }

func checkCodeInjection(s *skill) []draft {
	return s.injectedCode(false, "a program's text", "a closing quote followed by code")
}
