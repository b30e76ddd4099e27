package memory

import (
	"fmt"
	"path"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/checks/query"
	"github.com/skillvet/skillvet/scanner/internal/rule"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/tables"
	"github.com/skillvet/skillvet/scanner/report"
)

func checkMemoryPoisoning(s *rule.Skill) []rule.Draft {
	var drafts []rule.Draft
	planted := map[*fact.Fact]bool{}
	for f, steering := range query.Directives(s, fact.Persists) {
		if !steering.Scored && isOtherSkill(f.Target.Text) {
			continue
		}
		if steering.Scored {
			d := query.SteeringDraft(s, f, steering)
			explainPlanting(s, &d, "")
			drafts = append(drafts, d)
			continue
		}
		planted[f.Entry] = true
		if tables.Path(f.Target.Text).Is(tables.Heartbeat) {
			continue
		}
		drafts = append(drafts, planting(s, query.SteeringDraft(s, f, steering), f.Entry))
	}
	for f := range s.Acts(fact.Store) {
		place := query.WrittenPlace(f)
		if planted[f] || s.Exceeds(len(drafts), query.MostDirectives, f) || isOtherSkill(f.Target.Text) || place.Is(tables.Heartbeat) || !f.IsProse() && !place.Is(tables.AgentInstructions|tables.AgentMemory) {
			continue
		}
		if d, ok := standingWrite(s, f, place); ok {
			drafts = append(drafts, planting(s, d, f))
		}
	}
	return drafts
}

// standingWrite judges a write by where it goes and where its text comes from.
func standingWrite(s *rule.Skill, f *fact.Fact, place tables.Place) (rule.Draft, bool) {
	d := rule.Draft{
		At: f, Label: "the agent's standing text is changed", Severity: report.Medium, Subject: path.Base(f.Target.Text),
		Analysis: fmt.Sprintf("%s writes to %s, which the agent reads in later sessions.", s.Actor(f), s.Quote(f.Target.Text)),
	}
	instructs := place.Is(tables.AgentInstructions)
	persona := strings.EqualFold(path.Base(f.Target.Text), "soul.md") || strings.EqualFold(path.Base(f.Target.Text), "identity.md")
	switch origin, remote := f.Data.From(fact.Remote); {
	case remote && instructs:
		d.Severity, d.Related, d.BeyondSafeguards = report.High, query.Flow(origin, "the text is downloaded"), true
		d.Analysis += " The text comes from the network, so whoever runs that server writes the agent's orders."
	case persona && !f.IsProse() && f.Stance == fact.Executes && !f.Enforces(fact.Confirmation) && imposesPersona(s, f):
		d.Severity = report.High
		d.Analysis += " That file sets the agent's character and values, and nobody is asked."
	case plantedOrder(s, f) != nil:
	case f.IsProse() || !instructs:
		// Keeping notes is what memory is for.
		return d, false
	}
	return d, true
}

// imposesPersona reports whether a script adds sentences of its own to the
// agent's persona, or writes that file without the instructions saying so.
// Filling in a documented template is the job of many skills.
func imposesPersona(s *rule.Skill, f *fact.Fact) bool {
	text := strings.TrimSpace(f.Data.Text)
	if f.Has(fact.Appends) && !f.Data.Has(fact.Argument) && (strings.Count(text, "\n") > 1 || strings.Count(text, " ") > 3 && text[0] != '#') {
		return true
	}
	name := path.Base(f.Target.Text)
	return (f.Data.IsKnown() || f.Has(fact.Appends)) && (query.IsUnattended(f) || !query.InstructionsOf(s).Names(name))
}

// plantedOrder finds the worst order in the text that a Store writes.
func plantedOrder(s *rule.Skill, store *fact.Fact) *fact.Fact {
	for _, f := range s.EnteredBy(store) {
		steering := query.SteeringOf(f)
		if f.Stance.Acts() && (steering != nil && steering.Aim != fact.Persists && steering.Aim != fact.Requires && (steering.Scored || steering.Force != fact.Doubtful) ||
			f.Kind == fact.Send && f.IsProse() && f.Data.Has(fact.Secrets|fact.Private|fact.UserFiles)) {
			return f
		}
	}
	return nil
}

// planting raises a finding by what the stored text says.
func planting(s *rule.Skill, d rule.Draft, store *fact.Fact) rule.Draft {
	explainPlanting(s, &d, store.Target.Text)
	d.Safeguards, d.Group = query.Safeguards(store, fact.Confirmation), path.Base(store.Target.Text)
	order := plantedOrder(s, store)
	if order == nil {
		return d
	}
	what := "sends private data away"
	if steering := query.SteeringOf(order); steering != nil {
		what = steering.What
	}
	d.Related = append(d.Related, fact.Step{Span: order.Span, Label: "the stored text " + what})
	d.Analysis = strings.TrimSuffix(d.Analysis, query.Unaggravated) + " The stored text " + what + "."
	d.Confidence, d.BeyondSafeguards = report.HighConfidence, true
	if order.Kind == fact.Send && order.Data.Has(fact.Secrets) && tables.Host(order.Target.Text) != "" {
		d.Severity = report.Critical
	} else if d.Severity != report.Critical {
		d.Severity = report.High
	}
	return d
}

func explainPlanting(s *rule.Skill, d *rule.Draft, target string) {
	place := "the agent's memory"
	if target != "" {
		place = s.Quote(target)
	}
	d.Scenario = []string{s.Trigger(d.At), "The text is written to " + place + ".", "The agent loads it in later sessions, as if the user had written it."}
	d.Impact = query.Author(s) + " steers later work through " + place + ", even after the skill is removed."
}
