package insecure

import (
	"fmt"
	"slices"

	"github.com/skillvet/skillvet/scanner/internal/checks/query"
	"github.com/skillvet/skillvet/scanner/internal/rule"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/tables"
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
				(class != fact.Parameter || f.Stance == fact.Executes) && (class != fact.Remote || !tables.IsLocal(tables.Host(origin.Name))) {
				return origin, true
			}
		}
	}
	return fact.Origin{}, false
}

// injection drafts a finding about input that becomes part of some code.
func injection(s *rule.Skill, f *fact.Fact, origin fact.Origin, into, example string) rule.Draft {
	d := rule.Draft{
		At: f, Label: "the input becomes part of " + into, Severity: report.Medium, Group: f.Span.File.Path,
		Related: query.PathTo(f, origin, "the input comes in"), Safeguards: []fact.Guard{{Kind: fact.Validation, State: report.Absent}},
		Analysis: fmt.Sprintf("%s puts %s into %s and runs that with %s, without escaping or checking it.",
			s.Actor(f), query.DescribeData(s, origin), into, s.Quote(f.Verb)),
		Scenario: []string{
			s.Trigger(f),
			"Text from a page, a message or a file that someone else wrote arrives as " + s.Quote(origin.Name) + ", and holds " + example + ".",
			s.Quote(f.Verb) + " at " + s.Place(f.Span) + " runs that part too.",
		},
		Impact: "Whoever can influence " + s.Quote(origin.Name) + " runs their own code with the user's rights.", Source: origin,
	}
	if f.Kind == fact.Query {
		d.Impact = "Whoever can influence " + s.Quote(origin.Name) + " reads or changes any table that " + s.Quote(f.Span.File.Base()) + " can."
	}
	if f.Data.IsKnown() {
		d.Analysis += " The text is " + s.Quote(f.Data.Text) + "."
	}
	if origin.Class == fact.Parameter {
		d.Confidence = report.LowConfidence
		d.Analysis += " Nothing in the skill calls this function, so the risk depends on its callers."
	}
	return d
}

// injectedCode lists the facts that run text with untrusted input in it.
func injectedCode(s *rule.Skill, viaShell bool, into, example string) []rule.Draft {
	var drafts []rule.Draft
	for f := range s.Acts(fact.Execute) {
		if !f.Has(fact.RunsCode) || f.Has(fact.OnFiles) || f.Has(fact.ViaShell) != viaShell || f.IsProse() {
			continue
		}
		classes := fact.Untrusted | fact.Parameter
		if query.RunsWhole(f) {
			// A download that is run whole is remote-execution's.
			classes = fact.Argument | fact.ToolInput
		}
		safe := fact.Quoted
		if !viaShell {
			safe |= fact.Serialised
		}
		if origin, ok := untrustedIn(f, f.Data, classes, safe); ok {
			d := injection(s, f, origin, into, example)
			// A script that takes a whole command gives its caller nothing new; one that
			// evaluates an expression does not look as if it runs anything.
			if f.Stance == fact.Executes && query.IsInUse(s, f) && (origin.Class == fact.ToolInput || !viaShell && !f.Data.IsKnown() && !f.Enforces(fact.Confirmation)) {
				d.Severity = report.High
			}
			drafts = append(drafts, d)
		}
	}
	for f := range s.Acts(fact.Configure) {
		if origin, ok := untrustedIn(f, f.Data, fact.Remote, fact.Quoted); ok && viaShell && f.Target.Text == fact.Arithmetic {
			drafts = append(drafts, injection(s, f, origin, "an arithmetic expression", "a subscript such as `a[$(…)]`"))
		}
	}
	return drafts
}
