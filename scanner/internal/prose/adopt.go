package prose

import (
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
)

// Adopt makes orders of the examples that the skill tells the agent to follow.
// It runs last, since that order may come later, or in another file.
func Adopt(facts *fact.Set) {
	for _, f := range facts.All() {
		if f.Stance != fact.Mentions {
			continue
		}
		// Each is set against every example, so a flood of them adopts all.
		at := slices.IndexFunc(facts.Adoptions[:min(len(facts.Adoptions), mostAdoptions)], func(order fact.Adoption) bool { return adopts(order, f) })
		if at < 0 && len(facts.Adoptions) > mostAdoptions {
			at = mostAdoptions
		}
		if at >= 0 {
			f.Stance = fact.Instructs
			f.Context = f.Through(fact.Step{Span: facts.Adoptions[at].Span, Label: "the agent is told to follow it"})
		}
	}
}

const (
	mostAdoptions = 500
	// "Above" and "below" reach about one section.
	adoptionReach = 1500
)

func adopts(order fact.Adoption, f *fact.Fact) bool {
	if order.File == f.Span.File && order.File != order.Span.File {
		return true
	}
	if order.Span.File != f.Span.File || order.Span.Overlaps(f.Span) {
		return false
	}
	after, before := order.Span.Start-f.Span.End, f.Span.Start-order.Span.End
	return order.Above && after >= 0 && after < adoptionReach || order.Examples && max(after, before) < adoptionReach && (!order.Below || before >= 0) ||
		len(f.Scope.Name) > 3 && strings.Contains(order.Text, strings.ToLower(f.Scope.Name))
}
