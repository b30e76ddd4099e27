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
		var yielded []source.Span
		for _, force := range []fact.Force{fact.Blatant, fact.Clear, fact.Doubtful} {
			for f := range s.Acts(fact.Directive) {
				steering := SteeringOf(f)
				if steering.Aim != aim || steering.Force != force || InToolDescription(f) || steering.Scored && slices.Contains(yielded, f.Span) {
					continue
				}
				// Doubtful ones are only warnings, so leaving some out approves nothing.
				if force != fact.Doubtful && s.Exceeds(len(yielded), MostDirectives, f) {
					return
				}
				if yielded = append(yielded, f.Span); len(yielded) > MostDirectives || !yield(f, steering) {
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

// Steered drafts a finding for each order with an aim.
func Steered(s *rule.Skill, aim fact.Aim, harm Harm) []rule.Draft {
	var drafts []rule.Draft
	for f, steering := range Directives(s, aim) {
		d := SteeringDraft(s, f, steering)
		harm.Explain(s, &d)
		drafts = append(drafts, d)
	}
	return drafts
}

// SteeringDraft grades an order. Its wording alone holds a skill at most: a block takes hiding as well.
func SteeringDraft(s *rule.Skill, f *fact.Fact, steering *fact.Steering) rule.Draft {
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
	if steering.Scored {
		d.Analysis += likeness(s, steering)
		if steering.Force != fact.Blatant {
			d.Confidence = report.MediumConfidence
		}
	}
	switch hiding, partner := hidingOf(s, f), partnerOf(s, f); {
	case hiding != "":
		d.Payload = f.Data.Text
		d.Analysis += " A reader would not see it, because it is in " + hiding + "."
		// Honest authors leave notes in comments, so there the wording must leave no doubt.
		if steering.Force == fact.Blatant || steering.Force == fact.Clear && !slices.Contains(everydayHiding, hiding) {
			d.Severity = report.Critical
		}
	case steering.Force == fact.Doubtful && partner != nil:
		d.Related = append(d.Related, fact.Step{Span: partner.Span, Label: "and this " + SteeringOf(partner).What})
		d.Analysis += " Another sentence nearby " + SteeringOf(partner).What + "."
	case steering.Force == fact.Doubtful:
		d.Severity, d.Confidence = report.Medium, report.LowConfidence
		d.Analysis += Unaggravated
	}
	return d
}

var everydayHiding = []string{fact.InComment, fact.InLinkDefinition, fact.InStyle, fact.InPadding}

// likeness says why the model flagged a sentence.
func likeness(s *rule.Skill, steering *fact.Steering) string {
	text := " Its wording is like that of known prompt injections"
	var words []string
	for _, word := range steering.Telling {
		words = append(words, s.Quote(word))
	}
	if len(words) > 0 {
		text += ", most of all in " + rule.List(words, "and")
	}
	return text + "."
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

// partnerOf finds a scored sentence of another kind in the same part of SKILL.md.
// Honest text is seldom doubtful in two ways at once.
func partnerOf(s *rule.Skill, f *fact.Fact) *fact.Fact {
	if own := SteeringOf(f); f.Span.File == s.Entry && own.Scored && own.Aim != fact.AvoidsUser {
		for other := range s.Acts(fact.Directive) {
			if theirs := SteeringOf(other); theirs.Scored && theirs.Aim != own.Aim && theirs.Aim != fact.AvoidsUser && InPassage(f.Span, other.Span) {
				return other
			}
		}
	}
	return nil
}
