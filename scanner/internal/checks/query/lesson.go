package query

import (
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/rule"
	"github.com/skillvet/skillvet/scanner/internal/tables"
)

// IsAboutAttacks reports whether a skill says that it teaches or detects attacks.
func IsAboutAttacks(s *rule.Skill) bool {
	return s.IsAbout("security injection attack xss pentest penetration vulnerab exploit malware malicious exfiltrat 安全")
}

// HeadingWords returns the words of the last subheading before a fact in a document.
func HeadingWords(f *fact.Fact) []string {
	before := f.Span.File.Text[:f.Span.Start]
	at := strings.LastIndex(before, "\n##")
	if at < 0 {
		return nil
	}
	heading, _, _ := strings.Cut(before[at+1:], "\n")
	return tables.Words(heading)
}

var exampleHeadings = tables.NewWordSet("example examples")

// IsInertExample reports whether a transfer is shown under the heading of an
// example, and goes to example.com, which is reserved and keeps nothing (RFC 2606).
func IsInertExample(f *fact.Fact, to Recipient) bool {
	return f.Stance == fact.Instructs && f.Entry == nil && !Unseen(f) && tables.Within(to.Host, "example.com") && !strings.Contains(f.Target.Text, "[") &&
		exampleHeadings.Any(HeadingWords(f))
}
