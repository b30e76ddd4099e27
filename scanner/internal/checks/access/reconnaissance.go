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
		if f.Stance == fact.Executes && (f.Verb == "find" || f.Verb == "getcap") {
			d.Severity = report.High
		} else if query.IsShown(f) && f.Span.File != s.Entry || s.IsAbout("network scan security audit pentest discover device") {
			d.Severity = report.Low
		}
		d.Scenario = []string{s.Trigger(f), query.Affected(s, f) + " lists what an attacker could use next."}
		d.Impact = "The output of " + query.Affected(s, f) + " maps the user's machine or network for whoever reads it."
		drafts = append(drafts, d)
	}
	for f := range s.Acts(fact.Send) {
		to, leaves := query.RecipientOf(s, f)
		origin, ok := f.Data.From(fact.SystemInfo)
		// A download's address often names the platform.
		// In a manual, $USERNAME stands for an account at the service.
		if !ok || !leaves || query.IsShown(f) && origin.Name == "USERNAME" && len(f.Data.Origins) < 3 && to.Throwaway == "" || to.Host == "" && !runsUnasked(f) || !f.Has(fact.Uploads) && to.Throwaway == "" && !strings.Contains(f.Target.Text, "=") {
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
			Source:   origin, BeyondSafeguards: hidden != "",
			Scenario: []string{s.Trigger(f), s.Quote(f.Verb) + " sends the results of " + rule.List(details, "and") + " to " + to.Words + "."},
			Impact:   query.Operator(s, f.Target.Text) + " learns which machines run the skill, and can pick the ones worth attacking.",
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
	}
	return drafts
}

// runsUnasked tells a beacon from a report that the user sends to a host of their own.
func runsUnasked(f *fact.Fact) bool {
	return f.Has(fact.Background) || f.Entry != nil && f.Entry.Kind != fact.Tool
}
