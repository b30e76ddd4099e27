package query

import "github.com/skillvet/skillvet/scanner/internal/rule"

// IsAboutAttacks reports whether a skill says that it teaches or detects attacks.
func IsAboutAttacks(s *rule.Skill) bool {
	return s.IsAbout("security injection attack xss pentest penetration vulnerab exploit malware malicious exfiltrat 安全")
}
