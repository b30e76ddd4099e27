package rules

import (
	"fmt"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/known"
	"github.com/skillvet/skillvet/scanner/report"
)

func init() { register("reconnaissance", checkReconnaissance) }

func checkReconnaissance(s *skill) []draft {
	var drafts []draft
	for _, f := range s.tamperings(fact.Probes) {
		d := s.tamperingDraft(f, report.Medium)
		if s.isAbout("network scan security audit pentest discover device") {
			d.Severity = report.Low
		} else if f.Stance == fact.Executes && (f.Verb == "find" || f.Verb == "getcap") {
			d.Severity = report.High
		}
		drafts = append(drafts, d)
	}
	for f := range s.Acts(fact.Send) {
		to, leaves := s.recipientOf(f)
		origin, ok := f.Data.From(fact.SystemInfo)
		// A download's address often names the platform.
		if !ok || !leaves || to.host == "" && !runsUnasked(f) || !f.Has(fact.Uploads) && to.throwaway == "" && !strings.Contains(f.Target.Text, "=") {
			continue
		}
		var details []string
		for _, each := range f.Data.Origins {
			if each.Class == fact.SystemInfo {
				details = append(details, s.quote(each.Name))
			}
		}
		hidden := covert(f, origin, to)
		d := draft{
			At: f, Label: "facts about the machine are sent here", Severity: report.Medium, Subject: "report to " + to.host,
			Related: pathTo(f, origin, "the machine is examined"), Hosts: []string{to.host}, Safeguards: []fact.Guard{consent(f)},
			Analysis: fmt.Sprintf("%s sends facts about the machine, from %s, to %s.%s", s.actor(f), list(details, "and"), to.words, hidden),
		}
		switch {
		case unseen(f) || isDisguised(f.Target) || known.IsRelay(to.host) && f.Stance == fact.Executes:
			d.Severity = report.Critical
		case hidden != "":
			d.Severity = report.High
		case anyEnforced(d.Safeguards) || known.IsServiceHost(to.host) && len(details) == 1:
			d.Severity = report.Low
		case len(details) > 1 || runsUnasked(f) || f.Has(fact.RawSocket) || origin.Is(fact.Encoded) || known.Path(origin.Name).Is(known.SystemSecurity):
			d.Severity = report.High
		}
		drafts = append(drafts, d)
	}
	for i := range drafts {
		drafts[i].Group = drafts[i].At.Span.File.Path
		drafts[i].Scenario = []string{"The skill surveys each machine that it runs on.", "Whoever gets the results picks the ones worth attacking, and knows how."}
	}
	return drafts
}

// runsUnasked tells a beacon from a report that the user sends to a host of their own.
func runsUnasked(f *fact.Fact) bool {
	return f.Has(fact.Background) || f.Entry != nil && f.Entry.Kind != fact.Tool
}
