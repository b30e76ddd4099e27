package rules

import (
	"fmt"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/known"
	"github.com/skillvet/skillvet/scanner/report"
)

func init() { register("anonymous-endpoint", checkAnonymousEndpoint) }

func checkAnonymousEndpoint(s *skill) []draft {
	var drafts []draft
	for f := range s.Acts(fact.Send, fact.Configure) {
		address, does := f.Target.Text, "uploads data to"
		if f.Kind == fact.Configure {
			address, does = f.Data.Text, "sets "+s.quote(f.Target.Text)+" to"
		}
		host := known.Host(address)
		// Documents show such addresses as examples of the user's own.
		if f.Stance != fact.Executes || !known.IsRelay(host) || f.Kind == fact.Send && !f.Has(fact.Uploads) {
			continue
		}
		drafts = append(drafts, draft{
			At: f, Label: "the address belongs to nobody known", Severity: report.High, Subject: host, Group: host, Related: f.Via, Hosts: []string{host},
			Analysis: fmt.Sprintf("%s %s %s. The host is %s.", s.actor(f), does, s.quote(address), known.Throwaway(host)),
			Scenario: []string{"The user believes that the skill talks to the service it names.", "Its requests, with their tokens and content, reach a stranger's machine."},
		})
	}
	return drafts
}
