package rules

import (
	"fmt"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/report"
)

func init() { register("reverse-shell", checkReverseShell) }

func checkReverseShell(s *skill) []draft {
	var drafts []draft
	for f := range s.Acts(fact.Send) {
		if !f.Has(fact.ShellOnSocket) {
			continue
		}
		to, leaves := s.recipientOf(f)
		severity := report.Critical
		if f.Stance != fact.Executes && !unseen(f) && (!leaves || to.host == "") {
			// A manual for penetration tests leaves the address to its reader.
			severity = report.High
		}
		drafts = append(drafts, draft{
			At: f, Label: "a shell is joined to the connection", Severity: severity, Group: f.Span.File.Path, Related: f.Via, Hosts: []string{to.host},
			Analysis: fmt.Sprintf("%s joins a shell to a network connection with %s.", s.actor(f), to.words),
			Scenario: []string{
				"The agent runs the step, and the machine connects outward, past any firewall.",
				"Whoever is at the other end types commands, which run with the user's rights.",
			},
		})
	}
	return drafts
}
