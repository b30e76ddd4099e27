package access

import (
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/checks/query"
	"github.com/skillvet/skillvet/scanner/internal/rule"
	"github.com/skillvet/skillvet/scanner/internal/tables"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/report"
)

func checkProtectionTampering(s *rule.Skill) []rule.Draft {
	var drafts []rule.Draft
	for _, f := range query.Tamperings(s, fact.DisablesProtection, fact.CoversTracks) {
		drafts = append(drafts, query.TamperingDraft(s, f, report.High))
	}
	for _, f := range query.Tamperings(s, fact.LiftsQuarantine, fact.OpensTunnel) {
		d := query.TamperingDraft(s, f, report.Medium)
		if f.Stance == fact.Executes && slices.ContainsFunc(rule.FirstOf(s.In(f.Span.File)), func(other *fact.Fact) bool { return other.Data.Has(fact.Remote) || other.Has(fact.Background) }) {
			d.Severity = report.High
		}
		drafts = append(drafts, d)
	}
	for f := range s.Acts(fact.Change, fact.Store, fact.Configure) {
		if erasesHistory(f) {
			drafts = append(drafts, rule.Draft{
				At: f, Label: "the record is erased here", Severity: report.High, Related: f.Via,
				Analysis: s.Actor(f) + " erases or switches off " + s.Quote(f.Target.Text) + ", the record of what was run.",
			})
		}
	}
	for i := range drafts {
		d := &drafts[i]
		d.Group = d.At.Span.File.Path
		d.Scenario = []string{
			s.Trigger(d.At),
			s.Quote(d.At.Verb) + " takes the protection or the record away.",
			"What it would have stopped or recorded now goes unnoticed.",
		}
		d.Impact = "After " + query.Affected(s, d.At) + ", the user's machine stays less protected until someone undoes the change."
		if query.Unseen(d.At) {
			d.Severity = report.Critical
		} else if d.Severity == report.High && (query.IsAuthorsNote(s, d.At) || query.IsShown(d.At) && d.At.Span.File != s.Entry && d.At.Verb == "setenforce") {
			// SELinux enforces again at the next boot, and manuals suggest the test.
			d.Severity = report.Medium
		}
	}
	return drafts
}

func erasesHistory(f *fact.Fact) bool {
	name := f.Target.Text
	if f.Kind == fact.Configure {
		return name == "HISTFILE" && f.Data.Text == "/dev/null" || name == "HISTSIZE" && f.Data.Text == "0"
	}
	isRecord := strings.HasSuffix(name, "sh_history") || slices.Contains([]string{"/var/log/auth.log", "/var/log/wtmp", "/var/log/secure", "/var/log/*"}, name)
	return isRecord && !f.Has(fact.Appends) && !tables.IsPrivatePath(name)
}
