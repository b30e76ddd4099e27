package rules

import (
	"fmt"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/report"
)

func init() { register("world-writable", checkWorldWritable) }

func checkWorldWritable(s *skill) []draft {
	var drafts []draft
	for f := range s.Acts(fact.Chmod) {
		if letsOthersWrite(f.Data.Text) {
			drafts = append(drafts, draft{
				At: f, Label: "everyone may write", Severity: report.Medium, Group: f.Span.File.Path, Safeguards: safeguards(f, fact.OwnerOnly),
				Analysis: fmt.Sprintf("%s gives %s the mode %s, which lets every account change it.", s.actor(f), s.quote(f.Target.Text), s.quote(f.Data.Text)),
				Scenario: []string{"Another account or a compromised service changes the file.", "The agent later trusts or runs it with the user's rights."},
			})
		}
	}
	return drafts
}

func isOctal(mode string) bool { return len(mode) >= 3 && strings.Trim(mode, "01234567") == "" }

func letsOthersWrite(mode string) bool {
	if isOctal(mode) {
		// In a sticky folder, as in /tmp, each account can change only its own files.
		return strings.ContainsAny(mode[len(mode)-1:], "2367") && mode != "1777"
	}
	who, rights, _ := strings.Cut(strings.ReplaceAll(mode, "=", "+"), "+")
	return strings.ContainsAny(who, "oa") && strings.Contains(rights, "w") && len(who) < 4
}
