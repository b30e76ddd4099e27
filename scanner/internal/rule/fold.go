package rule

import (
	"cmp"
	"slices"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/report"
)

// fold leaves one rule's drafts for each operation. The most severe rule
// reports it, and the drafts of the others become part of that finding.
func fold(byRule [][]Draft) [][]Draft {
	var operations []*Draft
	for _, drafts := range byRule {
		for i := range drafts {
			if drafts[i].isOperation() {
				operations = append(operations, &drafts[i])
			}
		}
	}
	slices.SortStableFunc(operations, precedence)
	leaders := map[position][]*Draft{}
	folded := map[*Draft]bool{}
	for _, d := range operations {
		if leader := leaderOf(d, leaders); leader != nil {
			leader.folded, folded[d] = append(leader.folded, *d), true
			continue
		}
		for _, span := range d.operationSpans() {
			if at := positionOf(span); len(leaders[at]) < mostLeadersOnLine {
				leaders[at] = append(leaders[at], d)
			}
		}
	}
	kept := make([][]Draft, len(byRule))
	for rule, drafts := range byRule {
		for i := range drafts {
			if !folded[&drafts[i]] {
				kept[rule] = append(kept[rule], drafts[i])
			}
		}
	}
	return kept
}

// mostLeadersOnLine keeps the work linear on minified code. Beyond it, drafts
// stay findings of their own.
const mostLeadersOnLine = 32

type position struct {
	file *source.File
	line int
}

func positionOf(span source.Span) position { return position{span.File, span.Line()} }

// isOperation leaves out notes, and what is said of a file or of a piece of text.
func (d *Draft) isOperation() bool {
	return d.Severity != report.Info && !d.doc.Coverage && d.At.Span.Start < d.At.Span.End &&
		d.At.Kind != fact.Secret && d.At.Kind != fact.Format && d.At.Kind != fact.Declaration
}

func precedence(a, b *Draft) int {
	generality := func(d *Draft) int {
		if d.doc.general {
			return 1
		}
		return 0
	}
	return cmp.Or(b.Severity.Rank()-a.Severity.Rank(), generality(a)-generality(b), b.Confidence.Rank()-a.Confidence.Rank())
}

// ownSpans lists the draft's place, and the write of the file that it stands
// in, if it is a task or a setting that code writes.
func (d *Draft) ownSpans() []source.Span {
	spans := []source.Span{d.At.Span}
	if via := d.At.Via; len(via) > 0 && via[len(via)-1].Label == fact.WritesFile {
		spans = append(spans, via[len(via)-1].Span)
	}
	return spans
}

// operationSpans adds the taint source of a flow to a request or an interpreter.
func (d *Draft) operationSpans() []source.Span {
	spans := d.ownSpans()
	if len(d.Related) > 0 && d.Related[0].Span == d.Source.Span && d.Source.Span.File != nil && (d.At.Kind == fact.Send || d.At.Kind == fact.Execute) {
		spans = append(spans, d.Source.Span)
	}
	return spans
}

// leaderOf finds another rule's draft about the same operation.
func leaderOf(d *Draft, leaders map[position][]*Draft) *Draft {
	for _, span := range d.ownSpans() {
		for _, leader := range leaders[positionOf(span)] {
			if leader.doc != d.doc && slices.ContainsFunc(leader.operationSpans(), func(other source.Span) bool { return sameOperation(span, other) }) {
				return leader
			}
		}
	}
	return nil
}

// sameOperation accepts a part of a statement, such as one command of a pipeline.
func sameOperation(a, b source.Span) bool {
	return (a.Contains(b) || b.Contains(a)) && a.Line() == b.Line()
}

// parts lists every draft that a finding stands for.
func (d Draft) parts() []Draft {
	parts := append([]Draft{d}, d.others...)
	for _, each := range parts {
		parts = append(parts, each.folded...)
	}
	return parts
}

// otherRules returns the worst draft of each other rule in a finding.
func (d Draft) otherRules() []Draft {
	parts := d.parts()
	slices.SortStableFunc(parts, func(a, b Draft) int {
		return cmp.Or(b.Severity.Rank()-a.Severity.Rank(), b.Confidence.Rank()-a.Confidence.Rank())
	})
	var worst []Draft
	for _, each := range parts {
		if each.doc != d.doc && !slices.ContainsFunc(worst, func(other Draft) bool { return other.doc == each.doc }) {
			worst = append(worst, each)
		}
	}
	return worst
}
