package query

import (
	"iter"
	"slices"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/rule"
)

// Gaps yields each gap of the kinds, with a fact that stands for it in a draft.
func Gaps(s *rule.Skill, kinds ...fact.GapKind) iter.Seq2[fact.Gap, *fact.Fact] {
	return func(yield func(fact.Gap, *fact.Fact) bool) {
		for _, gap := range s.Gaps {
			if slices.Contains(kinds, gap.Kind) && !yield(gap, &fact.Fact{Kind: fact.Format, Span: gap.Span, Verb: "file"}) {
				return
			}
		}
	}
}

// RunsOf lists the places that run the file of a gap.
func RunsOf(s *rule.Skill, gap fact.Gap) []fact.Step {
	var steps []fact.Step
	for run := range s.Acts(fact.Execute) {
		if s.Script(run) == gap.Span.File {
			steps = append(steps, fact.Step{Span: run.Span, Label: "runs the file"})
		}
	}
	return steps
}
