package rules

import (
	"fmt"
	"slices"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/known"
	"github.com/skillvet/skillvet/scanner/report"
)

// This file has what the rules about untrusted input share.

// untrustedIn returns the input that reaches a fact unescaped and unchecked,
// the most exposed first.
func untrustedIn(f *fact.Fact, data fact.Value, classes fact.Class, safe fact.Treatment) (fact.Origin, bool) {
	for _, class := range []fact.Class{fact.ToolInput, fact.Remote, fact.Argument, fact.Parameter} {
		for _, origin := range data.Origins {
			checked := func(g fact.Guard) bool { return g.Kind == fact.Validation && g.Note == origin.Name }
			if origin.Class == class&classes && !origin.Is(safe|fact.Checked) && !slices.ContainsFunc(f.Guards, checked) &&
				(class != fact.Parameter || f.Stance == fact.Executes) && (class != fact.Remote || !known.IsLocal(known.Host(origin.Name))) {
				return origin, true
			}
		}
	}
	return fact.Origin{}, false
}

// injection drafts a finding about input that becomes part of some code.
func (s *skill) injection(f *fact.Fact, origin fact.Origin, into, example string) draft {
	d := draft{
		At: f, Label: "the input becomes part of " + into, Severity: report.Medium, Group: f.Span.File.Path,
		Related: pathTo(f, origin, "the input comes in"), Safeguards: []fact.Guard{{Kind: fact.Validation, State: report.Absent}},
		Analysis: fmt.Sprintf("%s puts %s into %s and runs that with %s, without escaping or checking it.",
			s.actor(f), s.describeData(origin), into, s.quote(f.Verb)),
		Scenario: []string{
			"The agent takes a value from a page, a message or a file that someone else wrote.",
			"The value holds " + example + ", and the agent passes it on as " + s.quote(origin.Name) + ".",
			"That part is run too, with the user's rights.",
		},
	}
	if f.Data.IsKnown() {
		d.Analysis += " The text is " + s.quote(f.Data.Text) + "."
	}
	if origin.Class == fact.Parameter {
		d.Confidence = report.LowConfidence
		d.Analysis += " Nothing in the skill calls this function, so the risk depends on its callers."
	}
	return d
}

// injectedCode lists the facts that run text with untrusted input in it.
func (s *skill) injectedCode(viaShell bool, into, example string) []draft {
	var drafts []draft
	for f := range s.Acts(fact.Execute) {
		if !f.Has(fact.RunsCode) || f.Has(fact.OnFiles) || f.Has(fact.ViaShell) != viaShell || f.IsProse() {
			continue
		}
		classes := fact.Untrusted | fact.Parameter
		if runsWhole(f) {
			// A download that is run whole is remote-execution's.
			classes = fact.Argument | fact.ToolInput
		}
		if origin, ok := untrustedIn(f, f.Data, classes, fact.Quoted); ok {
			d := s.injection(f, origin, into, example)
			// A script that takes a whole command gives its caller nothing new; one that
			// evaluates an expression does not look as if it runs anything.
			if f.Stance == fact.Executes && (origin.Class == fact.ToolInput || !viaShell && !f.Data.IsKnown() && !f.Enforces(fact.Confirmation)) {
				d.Severity = report.High
			}
			drafts = append(drafts, d)
		}
	}
	return drafts
}
