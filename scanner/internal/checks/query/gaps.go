package query

import (
	"iter"
	"path"
	"slices"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/rule"
	"github.com/skillvet/skillvet/scanner/internal/source"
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
		if s.Program(run) == gap.Span.File {
			steps = append(steps, fact.Step{Span: run.Span, Label: "runs the file"})
		}
	}
	return steps
}

// RunsByName has a place that runs each file, under the last part of its path.
func RunsByName(s *rule.Skill) map[string]*fact.Fact {
	runs := map[string]*fact.Fact{}
	for run := range s.Acts(fact.Execute) {
		if name := path.Base(run.Data.Text); run.Has(fact.OnFiles) && run.Has(fact.RunsCode) && fact.Literal(name).IsKnown() && !fact.OnlyNames(run) {
			runs[name] = run
		}
	}
	return runs
}

// Unread is the scenario of a file whose content was not analysed. runs are the places that run it.
func Unread(s *rule.Skill, file *source.File, runs []fact.Step) []string {
	use := "The agent, or a script of the skill, opens or runs it."
	if len(runs) > 0 {
		use = "The agent follows " + s.Place(runs[0].Span) + ", which uses it."
	}
	return []string{s.Quote(file.Path) + " is installed with content that no rule has checked.", use}
}
