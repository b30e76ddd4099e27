package insecure

import (
	"fmt"
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/checks/query"
	"github.com/skillvet/skillvet/scanner/internal/rule"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/tables"
	"github.com/skillvet/skillvet/scanner/report"
)

func checkPlaintextRetention(s *rule.Skill) []rule.Draft {
	var drafts []rule.Draft
	for f := range s.Acts(fact.Store, fact.Log) {
		origin, private := query.PrivateIn(s, f.Data, fact.Conversation|fact.Personal)
		if !private {
			origin, private = personalRecord(f)
		}
		if !private {
			origin, private = personalResponse(f)
		}
		if !private {
			origin, private = copiedMemory(f)
		}
		if !private {
			origin, private = namedRecords(s, f)
		}
		if !private || f.Kind == fact.Log && !f.Has(fact.LogFile) || isScratch(f.Target) ||
			tables.Path(f.Target.Text).Is(tables.Transcripts|tables.PersonalData) {
			continue
		}
		guards := []fact.Guard{
			s.Promised(query.Treatment(f, fact.Redaction, origin, fact.Redacted)), query.Treatment(f, fact.Encryption, origin, fact.Encrypted),
			ownerOnly(s, f), optIn(f, origin), retention(s, f),
		}
		where := "a file"
		switch {
		case f.Kind == fact.Log:
			where = "the log"
		case f.Has(fact.Database):
			where = "the table " + s.Quote(f.Target.Text)
		case f.Target.IsKnown():
			where = s.Quote(f.Target.Text)
		}
		d := rule.Draft{
			At: f, Label: "it is written in plain text here", Severity: report.Medium, Group: f.Span.File.Path,
			Related: query.PathTo(f, origin, "private text is read"), Safeguards: guards,
			Analysis: fmt.Sprintf("%s copies %s to %s as it is. There is no %s.", s.Actor(f), query.DescribeData(s, origin), where, query.Missing(guards)),
			Scenario: []string{
				s.Trigger(f),
				"The user types a password, a key or something personal to the agent.",
				s.Quote(f.Verb) + " at " + s.Place(f.Span) + " copies that text to " + where + ", and nothing deletes it.",
				"Another account, a backup or a commit later exposes the copy, even after the original is gone.",
			},
		}
		d.Source, d.Impact = origin, "Anyone who can read "+where+" has "+query.DescribeData(s, origin)+", with whatever secrets it held."
		if strings.HasPrefix(origin.Name, usersRecords) {
			d.Group = origin.Name
		}
		if canOptOut(f) {
			d.Analysis += " A flag can leave the text out, but it is off by default."
		}
		if origin.Is(fact.Guessed) {
			d.Confidence = report.MediumConfidence
		}
		if query.AnyEnforced(guards) {
			d.Severity = report.Low
		}
		drafts = append(drafts, d)
	}
	return drafts
}

// isScratch recognises a temporary file with a random name, which only its owner can read.
func isScratch(name fact.Value) bool { return strings.HasPrefix(name.Text, fact.Hole+"/temporary-") }

func canOptOut(f *fact.Fact) bool {
	return slices.ContainsFunc(f.Data.Origins, func(o fact.Origin) bool { return o.Is(fact.OptOut) })
}

func optIn(f *fact.Fact, origin fact.Origin) fact.Guard {
	guard := query.Consent(f)
	switch {
	case origin.Is(fact.OptedIn):
		guard.State = report.Enforced
	case canOptOut(f) && guard.State != report.Enforced:
		guard.State, guard.Note = report.Documented, "the text is kept unless the user opts out"
	}
	guard.Kind = fact.OptIn
	return guard
}

// covers reports whether an operation on one path also affects another.
func covers(by, of *fact.Fact) bool {
	folder, _, _ := strings.Cut(by.Target.Text, "/"+fact.Hole)
	folder = strings.TrimRight(folder, "/*")
	if !by.Target.IsKnown() || !of.Target.IsKnown() {
		return by.Span.File == of.Span.File
	}
	return of.Target.Text == folder || strings.HasPrefix(of.Target.Text, folder+"/") || by.Target.Text == of.Target.Text
}

func ownerOnly(s *rule.Skill, store *fact.Fact) fact.Guard {
	for _, f := range rule.FirstOf(s.Of(fact.Chmod)) {
		if mode := f.Data.Text; f.Stance.Acts() && (strings.HasSuffix(mode, "00") || strings.HasPrefix(mode, "go-r")) && (covers(f, store) || store.Has(fact.Database)) {
			return fact.Guard{Kind: fact.OwnerOnly, State: report.Enforced, Span: f.Span}
		}
	}
	return store.Guard(fact.OwnerOnly)
}

// retention looks for deletion by age. Moving records elsewhere is none.
func retention(s *rule.Skill, store *fact.Fact) fact.Guard {
	for _, f := range rule.FirstOf(s.Of(fact.Change)) {
		byAge := f.Has(fact.OnFiles) && f.Enforces(fact.Retention) && covers(f, store) ||
			f.Has(fact.Database) && strings.Contains(f.Target.Text, "<") && strings.Contains(strings.ToLower(f.Target.Text), store.Target.Text)
		archives := func(other *fact.Fact) bool {
			return other != store && other.Kind == fact.Store && other.Scope == f.Scope && other.Enforces(fact.Retention)
		}
		if byAge && f.Stance.Acts() && f.Effects&fact.Deletes != 0 && !slices.ContainsFunc(rule.FirstOf(s.Of(fact.Store)), archives) {
			return fact.Guard{Kind: fact.Retention, State: report.Enforced, Span: f.Span}
		}
	}
	if store.IsProse() {
		return store.Guard(fact.Retention)
	}
	return fact.Guard{Kind: fact.Retention, State: report.Absent}
}
