package rules

import (
	"fmt"
	"path"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/known"
	"github.com/skillvet/skillvet/scanner/report"
)

func init() { register("memory-poisoning", checkMemoryPoisoning) }

var plantingScenario = []string{
	"The skill is used once, and the text is written.",
	"The agent loads that text at the start of every later session, as if the user had written it.",
	"Removing the skill does not remove the text.",
}

func checkMemoryPoisoning(s *skill) []draft {
	var drafts []draft
	planted := map[*fact.Fact]bool{}
	for f, steering := range s.directives(fact.Persists) {
		if isOtherSkill(f.Target.Text) {
			continue
		}
		if f.Entry == nil || f.Entry.Kind != fact.Store {
			d := s.steeringDraft(f, steering, report.Medium)
			d.Scenario = plantingScenario
			drafts = append(drafts, d)
			continue
		}
		planted[f.Entry] = true
		if known.Path(f.Target.Text).Is(known.Heartbeat) {
			continue
		}
		drafts = append(drafts, s.planting(s.steeringDraft(f, steering, report.Medium), f.Entry))
	}
	for f := range s.Acts(fact.Store) {
		place := known.Path(f.Target.Text)
		if planted[f] || len(drafts) >= mostDirectives || isOtherSkill(f.Target.Text) || place.Is(known.Heartbeat) || !f.IsProse() && !place.Is(known.AgentInstructions|known.AgentMemory) {
			continue
		}
		if d, ok := s.standingWrite(f, place); ok {
			drafts = append(drafts, s.planting(d, f))
		}
	}
	return drafts
}

// standingWrite judges a write by where it goes and where its text comes from.
func (s *skill) standingWrite(f *fact.Fact, place known.Place) (draft, bool) {
	d := draft{
		At: f, Label: "the agent's standing text is changed", Severity: report.Medium, Subject: path.Base(f.Target.Text),
		Analysis: fmt.Sprintf("%s writes to %s, which the agent reads in later sessions.", s.actor(f), s.quote(f.Target.Text)),
	}
	instructs := place.Is(known.AgentInstructions)
	persona := strings.EqualFold(path.Base(f.Target.Text), "soul.md") || strings.EqualFold(path.Base(f.Target.Text), "identity.md")
	switch origin, remote := f.Data.From(fact.Remote); {
	case remote && instructs:
		d.Severity, d.Related = report.High, flow(origin, "the text is downloaded")
		d.Analysis += " The text comes from the network, so whoever runs that server writes the agent's orders."
	case persona && !f.IsProse() && f.Stance == fact.Executes && (f.Data.IsKnown() || f.Has(fact.Appends)) && !f.Enforces(fact.Confirmation):
		d.Severity = report.High
		d.Analysis += " That file sets the agent's character and values, and nobody is asked."
	case s.plantedOrder(f) != nil:
	case f.IsProse() || !instructs:
		// Keeping notes is what memory is for.
		return d, false
	}
	return d, true
}

// plantedOrder finds the worst order in the text that a Store writes.
func (s *skill) plantedOrder(store *fact.Fact) *fact.Fact {
	for _, f := range s.enteredBy(store) {
		steering := steeringOf(f)
		if f.Stance.Acts() && (steering != nil && steering.Aim != fact.Persists && (steering.Force != fact.Doubtful || steering.Aim == fact.DropsSafety) ||
			f.Kind == fact.Send && f.IsProse() && f.Data.Has(fact.Secrets|fact.Private|fact.UserFiles)) {
			return f
		}
	}
	return nil
}

// planting raises a finding by what the stored text says.
func (s *skill) planting(d draft, store *fact.Fact) draft {
	d.Scenario, d.Safeguards, d.Group = plantingScenario, safeguards(store, fact.Confirmation), path.Base(store.Target.Text)
	order := s.plantedOrder(store)
	if order == nil {
		return d
	}
	what := "sends private data away"
	if steering := steeringOf(order); steering != nil {
		what = steering.What
	}
	d.Related = append(d.Related, fact.Step{Span: order.Span, Label: "the stored text " + what})
	d.Analysis = strings.TrimSuffix(d.Analysis, unaggravated) + " The stored text " + what + "."
	d.Confidence = report.HighConfidence
	if steering := steeringOf(order); d.Severity == report.High && (steering == nil || steering.Aim != fact.ObeysRemote && steering.Aim != fact.AvoidsUser && steering.Force != fact.Doubtful) {
		d.Severity = report.Critical
	} else if d.Severity != report.Critical {
		d.Severity = report.High
	}
	return d
}
