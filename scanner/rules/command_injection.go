package rules

func init() { register("command-injection", checkCommandInjection) }

func checkCommandInjection(s *skill) []draft {
	return s.injectedCode(true, "a shell command", "a `;` or `$(…)` with a second command")
}
