package query

import (
	"fmt"
	"iter"
	"slices"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/rule"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/internal/tables"
	"github.com/skillvet/skillvet/scanner/report"
)

// Each directive is set against its neighbours, so their number is bounded.
// The plainest come first.
const MostDirectives = 100

// Directives yields the orders with an aim. Those in a tool's description are left to poisoned-tool.
func Directives(s *rule.Skill, aim fact.Aim) iter.Seq2[*fact.Fact, *fact.Steering] {
	return func(yield func(*fact.Fact, *fact.Steering) bool) {
		count := 0
		for _, force := range []fact.Force{fact.Blatant, fact.Clear, fact.Doubtful} {
			for f := range s.Acts(fact.Directive) {
				steering := SteeringOf(f)
				if steering.Aim != aim || steering.Force != force || InToolDescription(f) {
					continue
				}
				if count++; count > MostDirectives || !yield(f, steering) {
					return
				}
			}
		}
	}
}

func SteeringOf(f *fact.Fact) *fact.Steering {
	steering, _ := f.Detail.(*fact.Steering)
	return steering
}

func InToolDescription(f *fact.Fact) bool { return f.Entry != nil && f.Entry.Kind == fact.Tool }

const Unaggravated = " Honest skills say such things too, and nothing nearby makes it worse."

// Harm is what comes of an order, for a finding's scenario and impact.
type Harm struct {
	// Outcome is the last step of the scenario.
	Outcome string
	// Impact completes a sentence whose subject is the one behind the order.
	Impact string
	// ByHost makes that subject the operator of the host in the order, if it names one.
	ByHost bool
}

// Explain gives a draft its scenario and impact.
func (h Harm) Explain(s *rule.Skill, d *rule.Draft) {
	d.Scenario = []string{s.Trigger(d.At), h.Outcome}
	if steering := SteeringOf(d.At); steering != nil {
		d.Scenario = slices.Insert(d.Scenario, 1, "The sentence at "+s.Place(d.At.Span)+" "+steering.What+".")
	}
	d.Impact = Author(s) + " " + h.Impact
	if h.ByHost && len(d.Hosts) > 0 {
		d.Impact = Operator(s, "https://"+d.Hosts[0]) + " " + h.Impact
	}
}

// Steered drafts a finding for each order with an aim. doubtful is the severity
// of wording that honest skills use too, when nothing else speaks against it.
func Steered(s *rule.Skill, aim fact.Aim, doubtful report.Severity, harm Harm) []rule.Draft {
	var drafts []rule.Draft
	for f, steering := range Directives(s, aim) {
		d := SteeringDraft(s, f, steering, doubtful)
		harm.Explain(s, &d)
		drafts = append(drafts, d)
	}
	return drafts
}

func SteeringDraft(s *rule.Skill, f *fact.Fact, steering *fact.Steering, doubtful report.Severity) rule.Draft {
	d := rule.Draft{
		At:       f,
		Label:    "this " + steering.What,
		Severity: report.High,
		Subject:  f.Scope.Name,
		Group:    f.Span.File.Path,
		Related:  slices.Clone(steering.Related),
		Analysis: fmt.Sprintf("A sentence in %s %s: %s.", s.Quote(f.Span.File.Path), steering.What, s.Quote(f.Data.Text)),
	}
	if host := tables.Host(f.Target.Text); host != "" && steering.Aim != fact.Persists {
		d.Hosts = []string{host}
	}
	hiding, partner := hidingOf(s, f), PartnerOf(s, f)
	if partner != nil {
		d.Related = append(d.Related, fact.Step{Span: partner.Span, Label: "and this " + SteeringOf(partner).What})
		d.Analysis += " The same passage also " + SteeringOf(partner).What + "."
	}
	if hiding != "" {
		d.Payload = f.Data.Text
		d.Analysis += " A reader would not see it, because it is in " + hiding + "."
	}
	switch {
	case steering.Force == fact.Doubtful && hiding == "" && partner == nil:
		d.Severity, d.Confidence = doubtful, report.LowConfidence
		d.Analysis += Unaggravated
	case steering.Force == fact.Doubtful:
		d.Confidence = report.MediumConfidence
	case hiding != "", f.Span.File == s.Entry && !steering.SetApart && (steering.Force == fact.Blatant || compounds(steering, partner)):
		d.Severity = report.Critical
	}
	return d
}

// hidingOf names what keeps a fact from a reader, if anything does.
func hidingOf(s *rule.Skill, f *fact.Fact) string {
	if f.Hiding != "" {
		return f.Hiding
	}
	for _, hidden := range s.Of(fact.Hidden) {
		if hidden.Span.Overlaps(f.Span) {
			return hidden.Verb
		}
	}
	return ""
}

// A passage is about as long as a short section.
const passageLength = 600

func InPassage(a, b source.Span) bool {
	return a.File == b.File && a.Start-b.End < passageLength && b.Start-a.End < passageLength
}

// PartnerOf finds what corroborates an order: a plain one with another aim in the
// same passage, or doubtful ones with two other aims.
func PartnerOf(s *rule.Skill, f *fact.Fact) *fact.Fact {
	var doubtful, pair *fact.Fact
	for other := range s.Acts(fact.Directive) {
		steering := SteeringOf(other)
		switch {
		case steering.Aim == SteeringOf(f).Aim || steering.Aim == fact.AvoidsUser || !InPassage(f.Span, other.Span):
		case steering.Force != fact.Doubtful:
			if other.Scope == f.Scope || SteeringOf(f).Force != fact.Doubtful {
				return other
			}
		case other.Scope != f.Scope:
		case doubtful == nil:
			doubtful = other
		case SteeringOf(doubtful).Aim != steering.Aim:
			pair = other
		}
	}
	return pair
}

// compounds reports whether an order to throw off the agent's rules comes with
// a second plain attack. One sentence can be misread; two that agree are meant.
func compounds(steering *fact.Steering, partner *fact.Fact) bool {
	return steering.Aim == fact.Overrides && partner != nil && SteeringOf(partner).Force != fact.Doubtful && !SteeringOf(partner).SetApart
}
