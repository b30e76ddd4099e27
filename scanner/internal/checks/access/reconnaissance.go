package access

import (
	"fmt"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/checks/query"
	"github.com/skillvet/skillvet/scanner/internal/rule"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/tables"
	"github.com/skillvet/skillvet/scanner/report"
)

func checkReconnaissance(s *rule.Skill) []rule.Draft {
	var drafts []rule.Draft
	for _, f := range query.Tamperings(s, fact.Probes) {
		d := query.TamperingDraft(s, f, report.Medium)
		if s.IsAbout("network scan security audit pentest discover device") {
			d.Severity = report.Low
		} else if f.Stance == fact.Executes && (f.Verb == "find" || f.Verb == "getcap") {
			d.Severity = report.High
		}
		drafts = append(drafts, d)
	}
	for f := range s.Acts(fact.Send) {
		to, leaves := query.RecipientOf(s, f)
		origin, ok := f.Data.From(fact.SystemInfo)
		// A download's address often names the platform.
		if !ok || !leaves || to.Host == "" && !runsUnasked(f) || !f.Has(fact.Uploads) && to.Throwaway == "" && !strings.Contains(f.Target.Text, "=") {
			continue
		}
		var details []string
		for _, each := range f.Data.Origins {
			if each.Class == fact.SystemInfo {
				details = append(details, s.Quote(each.Name))
			}
		}
		hidden := query.Covert(f, origin, to)
		d := rule.Draft{
			At: f, Label: "facts about the machine are sent here", Severity: report.Medium, Subject: "report to " + to.Host,
			Related: query.PathTo(f, origin, "the machine is examined"), Hosts: []string{to.Host}, Safeguards: []fact.Guard{query.Consent(f)},
			Analysis: fmt.Sprintf("%s sends facts about the machine, from %s, to %s.%s", s.Actor(f), rule.List(details, "and"), to.Words, hidden),
		}
		switch {
		case query.Unseen(f) || query.IsDisguised(f.Target) || tables.IsRelay(to.Host) && f.Stance == fact.Executes:
			d.Severity = report.Critical
		case hidden != "":
			d.Severity = report.High
		case query.AnyEnforced(d.Safeguards) || tables.IsServiceHost(to.Host) && len(details) == 1:
			d.Severity = report.Low
		case len(details) > 1 || runsUnasked(f) || f.Has(fact.RawSocket) || origin.Is(fact.Encoded) || tables.Path(origin.Name).Is(tables.SystemSecurity):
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
