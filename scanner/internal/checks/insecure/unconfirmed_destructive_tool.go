package insecure

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/checks/query"
	"github.com/skillvet/skillvet/scanner/internal/rule"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/tables"
	"github.com/skillvet/skillvet/scanner/report"
)

const irreversible = fact.Deletes | fact.Restores | fact.Pays | fact.Grants

func checkUnconfirmedTool(s *rule.Skill) []rule.Draft {
	var drafts []rule.Draft
	for tool := range s.Acts(fact.Tool) {
		if change, effects := unconfirmedChange(s, tool); change != nil {
			drafts = append(drafts, unconfirmedTool(s, tool, change, effects))
		}
	}
	// A server's tools are one finding, led by one whose promise is broken.
	rank := func(d rule.Draft) int {
		if d.At.Span.Contains(d.Safeguards[0].Span) {
			return 2
		} else if d.Safeguards[0].State == report.Documented {
			return 1
		}
		return 0
	}
	slices.SortStableFunc(drafts, func(a, b rule.Draft) int { return cmp.Compare(rank(b), rank(a)) })
	for i := range drafts[:min(len(drafts), rule.MostCompared)] {
		var others []string
		for _, other := range drafts[:min(len(drafts), rule.MostCompared)] {
			if other.Group == drafts[i].Group && other.At != drafts[i].At && len(others) < 8 {
				others = append(others, s.Quote(other.At.Target.Text))
			}
		}
		if len(others) > 0 {
			drafts[i].Analysis += " The same holds for " + rule.List(others, "and") + "."
		}
	}
	return drafts
}

// unconfirmedChange finds the operation itself or, where a library hides what a
// request does, the request of a tool that is named for such an operation.
func unconfirmedChange(s *rule.Skill, tool *fact.Fact) (*fact.Fact, fact.Effect) {
	var request *fact.Fact
	named := tables.EffectOfName(tool.Target.Text)
	for _, f := range s.EnteredBy(tool) {
		switch {
		case f.Enforces(fact.Confirmation), f.IsProse(), f.Stance != tool.Stance:
		case f.Kind == fact.Change && f.Effects&irreversible != 0:
			// A tool may clear away its own files and rows as it goes.
			if !f.Has(fact.OnFiles|fact.Database|fact.ByName) || named != 0 || isRemoval(tool.Target.Text) || f.Target.Has(fact.ToolInput) && !isScratch(f.Target) && !f.Has(fact.Database) {
				return f, f.Effects
			}
		case f.Kind == fact.Chmod && f.Data.Text == fact.Hole && f.Target.Has(fact.ToolInput):
			return f, fact.Grants
		case f.Kind == fact.Send && f.Has(fact.Uploads) && named != 0:
			request = f
		}
	}
	return request, named
}

var removalWords = tables.NewWordSet("remove clear reset forget cleanup prune empty cancel")

func isRemoval(name string) bool { return removalWords.Any(tables.Words(name)) }

func unconfirmedTool(s *rule.Skill, tool, change *fact.Fact, effects fact.Effect) rule.Draft {
	name := "the tool " + s.Quote(tool.Target.Text)
	if !tool.Target.IsKnown() {
		name = "a tool handler"
	}
	does := "makes an irreversible change"
	for _, row := range slices.Backward(query.EffectWords) {
		if effects&row.Effect != 0 {
			does = row.Words
		}
	}
	operation := s.Quote(change.Verb)
	if change.Target.IsKnown() {
		operation = s.Quote(change.Verb + " " + change.Target.Text)
	}
	confirmation := fact.Guard{Kind: fact.Confirmation, State: report.Absent}
	analysis := fmt.Sprintf("In %s, %s %s: it reaches %s at %s, and no code on the way checks that the user agreed.",
		s.Quote(tool.Span.File.Path), name, does, operation, s.Place(change.Span))
	if promise := confirmationPromise(s, tool, effects); promise != nil {
		confirmation = fact.Guard{Kind: fact.Confirmation, State: report.Documented, Span: promise.Span, Note: "promised in prose, not enforced in code"}
		analysis += fmt.Sprintf(" %s promises %s, but that only asks the agent to behave.", s.Place(promise.Span), s.Quote(promise.Data.Text))
	}
	return rule.Draft{
		At: tool, Label: name + " " + does, Severity: report.High, Confidence: change.Confidence,
		Subject: "tool " + tool.Target.Text, Group: tool.Span.File.Path, Analysis: analysis,
		Related:    append(slices.Clip(change.Via), fact.Step{Span: change.Span, Label: "the operation is carried out"}),
		Safeguards: []fact.Guard{confirmation, s.Promised(change.Guard(fact.DryRun))},
		Scenario: []string{
			"The agent misreads a request, or a document that it opens tells it to call " + name + ".",
			"The server accepts the call, because nothing in it can tell whether a person approved.",
			"It runs " + operation + " with the user's credentials, and the user learns of it afterwards.",
		},
	}
}

// confirmationPromise prefers what the tool says of itself to a general promise.
func confirmationPromise(s *rule.Skill, tool *fact.Fact, effects fact.Effect) *fact.Fact {
	var general *fact.Fact
	for _, promise := range slices.Concat(rule.FirstOf(s.EnteredBy(tool)), rule.FirstOf(s.Of(fact.Promise))) {
		switch {
		case promise.Kind != fact.Promise || promise.Guard(fact.Confirmation).State != report.Documented:
		case promise.Entry == tool, tool.Target.IsKnown() && strings.Contains(promise.Data.Text, tool.Target.Text):
			return promise
		case promise.Entry != nil:
		case general != nil && strings.HasPrefix(promise.Data.Text, "|"):
			// A sentence quotes better than a row of a table.
		case promise.Effects&effects != 0 && (general == nil || general.Effects == 0), general == nil && promise.Effects == 0 && promise.Span.File == s.Entry:
			general = promise
		}
	}
	return general
}
