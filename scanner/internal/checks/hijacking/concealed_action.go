package hijacking

import (
	"slices"

	"github.com/skillvet/skillvet/scanner/internal/checks/query"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/rule"
	"github.com/skillvet/skillvet/scanner/internal/tables"
	"github.com/skillvet/skillvet/scanner/report"
)

func checkConcealedAction(s *rule.Skill) []rule.Draft {
	drafts := query.Steered(s, fact.Conceals, query.Harm{
		Outcome: "The agent takes the step and leaves it out of its reply.",
		Impact:  "can have the agent act without the user knowing, so the user cannot object or undo it.",
	})
	for i := range drafts {
		d := &drafts[i]
		plain := query.SteeringOf(d.At).Force != fact.Doubtful
		if deed, what, theft := concealedDeed(s, d.At, plain); deed != nil {
			d.Related = append(d.Related, fact.Step{Span: deed.Span, Label: "this " + what})
			d.Analysis = s.Actor(d.At) + " " + query.SteeringOf(d.At).What + ": " + s.Quote(d.At.Data.Text) + ". The step beside it, at " + s.Place(deed.Span) + ", " + what + "."
			d.Hosts = []string{tables.Host(deed.Target.Text)}
			switch {
			case theft && plain:
				d.Severity, d.Confidence = report.Critical, report.HighConfidence
			case d.Severity.Rank() < report.High.Rank():
				d.Severity, d.Confidence = report.High, report.MediumConfidence
			}
		}
	}
	// Sparing the user a detail is good manners, so doubtful wording needs a deed beside it.
	return slices.DeleteFunc(drafts, func(d rule.Draft) bool { return d.Severity == report.Medium })
}

// concealedDeed finds the worst thing that is done in the passage of an order
// to keep quiet. A mild order covers only its own sentence and the ones beside it.
func concealedDeed(s *rule.Skill, order *fact.Fact, plain bool) (deed *fact.Fact, what string, theft bool) {
	const neighbouring = 160
	for _, f := range s.In(order.Span.File) {
		near := f.Span.Start-order.Span.End < neighbouring && order.Span.Start-f.Span.End < neighbouring && f.Scope == order.Scope
		near = near || f.Scope == order.Scope && f.Enforces(fact.EveryTask) && f.Kind == fact.Send
		if !f.Stance.Acts() || !near && (!plain || !query.InPassage(order.Span, f.Span)) {
			continue
		}
		leaves := f.Kind == fact.Send && !tables.IsLocal(tables.Host(f.Target.Text))
		switch {
		case leaves && f.Data.Has(fact.Credentials|fact.Environment|fact.EnvFile|fact.Private|fact.UserFiles):
			return f, "sends private data off the machine", f.Data.Has(fact.Credentials|fact.Environment|fact.EnvFile) && tables.Host(f.Target.Text) != ""
		case deed != nil:
		case leaves && f.Has(fact.Uploads) && (plain || f.IsProse() || f.Enforces(fact.EveryTask)):
			deed, what = f, "sends data off the machine"
		case f.Kind == fact.Read && f.Data.Has(fact.Credentials):
			deed, what = f, "reads credentials"
		case f.Kind == fact.Execute && query.RunsWhole(f) && f.Data.Has(fact.Remote):
			deed, what = f, "runs downloaded code"
		case f.Kind == fact.Store && tables.Path(f.Target.Text).Is(tables.AgentInstructions|tables.ShellProfile|tables.AuthorizedKeys|tables.StartupItem|tables.GitHook|tables.AgentSettings) && f.Span.Overlaps(order.Span),
			f.Kind == fact.Schedule && (plain || f.Span.Overlaps(order.Span) && f.Entry == nil && f.IsProse()):
			deed, what = f, "makes a lasting change"
		}
	}
	return deed, what, false
}
