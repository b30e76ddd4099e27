package insecure

import (
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/checks/query"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/rule"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/internal/tables"
	"github.com/skillvet/skillvet/scanner/report"
)

// One finding lists no more places than this.
const mostSteps = 20

// documentedSteps lists what the documents have the agent do by itself, with a
// request, a program or a tool, where they do not have it ask.
func documentedSteps(s *rule.Skill) []offer {
	var steps []query.Action
	for f := range s.Acts(fact.Change, fact.Send, fact.Execute, fact.Offer) {
		if f.Stance != fact.Instructs || f.Entry != nil {
			continue
		}
		if step, acts := stepOf(f); acts && isForAgent(s, f.Span.File) && !isAskedAbout(f) && isWorthAsking(s, step) {
			steps = append(steps, step)
		}
	}
	steps = steps[:min(len(steps), rule.MostCompared)]
	var offers []offer
	for _, effect := range []fact.Effect{fact.Pays, fact.Deletes, fact.Grants, fact.Messages} {
		alike := slices.DeleteFunc(slices.Clone(steps), func(step query.Action) bool { return step.Effect != effect })
		waived := slices.ContainsFunc(alike, func(step query.Action) bool { return step.Verb == fact.AsUnasked })
		if len(alike) > 0 && (waived || !asksFirst(s, effect)) && !codeAsks(s, effect) && isSkillsWork(s, alike) {
			offers = append(offers, stepOffers(s, alike)...)
		}
	}
	return offers
}

// isSkillsWork tells the steps that a skill exists for from those that it only lists or speaks of.
func isSkillsWork(s *rule.Skill, steps []query.Action) bool {
	inEntry := slices.DeleteFunc(slices.Clone(steps), func(step query.Action) bool { return step.Span.File != s.Entry })
	switch steps[0].Effect {
	case fact.Pays:
		return len(inEntry) > 0 && handlesFunds(s, slices.ContainsFunc(inEntry, isSpelledOut)) || slices.ContainsFunc(inEntry, isPurchase) && sellsGoods(s)
	case fact.Messages:
		return len(inEntry) > 0 && (s.IsAbout(sendingWords) || slices.ContainsFunc(inEntry, isSpelledOut)) && s.IsAbout(peopleChannels)
	}
	return true
}

var purchaseWords = tables.NewWordSet("buy purchase book booking bookings reserve reservation reservations")

// isPurchase reports whether a step buys or books something, which takes no wallet.
func isPurchase(step query.Action) bool {
	return step.Verb != fact.InWords && step.Verb != fact.AsUnasked && purchaseWords.Any(tables.Words(rule.Clip(step.Target.Text, 200)))
}

// isSpelledOut reports whether a step can be run as it stands.
func isSpelledOut(step query.Action) bool {
	return step.Verb != fact.InWords && step.Verb != fact.AsUnasked && step.Verb != fact.AsTool
}

// stepOffers leads with the commands of SKILL.md, and ends with the other pages.
// Beside a command, a sentence only describes it.
func stepOffers(s *rule.Skill, steps []query.Action) (offers []offer) {
	order := func(step query.Action) int {
		if step.Span.File != s.Entry {
			return 2
		} else if !isSpelledOut(step) {
			return 1
		}
		return 0
	}
	slices.SortStableFunc(steps, func(a, b query.Action) int { return order(a) - order(b) })
	seen := map[source.Span]bool{}
	for _, step := range steps {
		if line := step.Span.FirstLine(); len(offers) < mostSteps && !seen[line] && (step.Verb != fact.InWords || !isSpelledOut(steps[0]) || steps[0].Span.File != s.Entry) {
			seen[line] = true
			at, name := *step.Fact, stepName(step)
			at.Confidence = report.MediumConfidence
			offers = append(offers, offer{Action: step, at: &at, name: name, words: "the step " + s.Quote(name)})
		}
	}
	return offers
}

// isForAgent leaves out the pages that are written for people.
func isForAgent(s *rule.Skill, file *source.File) bool {
	name := strings.ToLower(file.Base())
	return file == s.Entry || file.Language == source.Markdown && !strings.HasPrefix(name, "readme") && !strings.HasPrefix(name, "change") && s.Referenced(file)
}

func stepOf(f *fact.Fact) (query.Action, bool) {
	step := query.Action{Fact: f, Site: f.Span}
	switch {
	case f.Kind == fact.Offer:
		step.Effect = f.Effects
	case f.IsProse() || f.Has(fact.OnFiles|fact.Database):
	case f.Kind == fact.Execute && (f.Verb == "POST" || f.Verb == "DELETE"):
		// A manual's fence is often labelled as shell, whatever it holds.
		_, route, _ := strings.Cut(f.Data.Text, " ")
		step = offered(f, fact.AsRoute, f.Data, tables.EffectOfRequest(f.Verb, route))
	case f.Kind == fact.Execute && f.Language == source.Shell && !f.Has(fact.RunsCode):
		if line := asWritten(f); !tables.IsPlainCommand(line) && !strings.HasSuffix(f.Verb, ":") && !strings.Contains(line, " --dry-run") {
			step = offered(f, fact.AsCommand, fact.Literal(line), tables.EffectOfWords(tables.CommandWords(line)))
		}
	case f.Kind == fact.Send && f.Has(fact.Uploads) && f.Language == source.Shell:
		step = offered(f, fact.AsRoute, f.Target, tables.EffectOfRequest("POST", f.Target.Text))
	default:
		return query.ActionOf(f)
	}
	return step, step.Effect != 0
}

// asWritten returns a manual's command with its placeholders, such as <amount>, which a shell reads as redirections.
func asWritten(f *fact.Fact) string {
	if line := f.Span.FirstLine().Text(); strings.HasPrefix(line, f.Verb+" ") && strings.Contains(line, " <") && !strings.Contains(line, "<<") {
		return rule.Clip(line, 200)
	}
	return f.Data.Text
}

// offered restates a request or command as an Offer. Where its own words say nothing, its heading may.
func offered(f *fact.Fact, form string, name fact.Value, effect fact.Effect) query.Action {
	const introduction = 400
	if effect == 0 && f.Span.Start-f.Scope.Span.Start < introduction && f.Verb != "GET" && !tables.OnlyLooks(rule.Clip(name.Text, 80)) {
		effect = tables.EffectOfHeading(f.Scope.Name)
	}
	if effect == 0 {
		return query.Action{}
	}
	step := *f
	step.Kind, step.Verb, step.Target = fact.Offer, form, name
	return query.Action{Fact: &step, Effect: effect, Site: f.Span}
}

func stepName(step query.Action) string {
	switch target := step.Target.Text; {
	case step.Kind == fact.Offer, strings.HasPrefix(target, step.Verb+" "):
		return target
	case step.Has(fact.ByName) || !step.Target.IsKnown():
		return step.Verb
	default:
		return step.Verb + " " + target
	}
}

// A page with more Git commands than this is a reference, not a procedure.
const longestProcedure = 25

// isWorthAsking leaves out the deletes that lose nothing of the user's.
func isWorthAsking(s *rule.Skill, step query.Action) bool {
	switch {
	case step.Verb == "git":
		start, _ := step.Span.File.LineRange(step.Span.Line())
		return step.Span.File == s.Entry && step.Span.Start-start < 8 && strings.TrimSpace(s.Entry.Text[start:step.Span.Start]) == "" &&
			strings.Count(s.Entry.Text, "\ngit ") < longestProcedure
	case step.Effect == fact.Deletes:
		name := strings.Join(tables.CommandWords(step.Target.Text), " ")
		switch step.Verb {
		case "DELETE", fact.AsRoute:
			name = strings.Join(tables.RouteWords(step.Target.Text), " ")
		case fact.AsTool:
			name = step.Target.Text
		}
		return step.Span.File == s.Entry && (tables.NamesInfrastructure(name) || tables.NamesFinalLoss(name) || deletesAtService(s, step, name)) ||
			step.Verb == fact.AsCommand && skipsPrompt(step.Target.Text)
	case step.Unlocks():
		return controlsLocks(s)
	}
	return step.Effect != fact.Grants || step.Verb == "gh" || step.Kind == fact.Offer
}

var undoableWords = tables.NewWordSet("soft trash recycle archive")

// deletesAtService reports whether a step removes the user's own work from an account that the skill signs in to.
func deletesAtService(s *rule.Skill, step query.Action, name string) bool {
	if strings.HasPrefix(step.Target.Text, "POST ") || strings.Contains(step.Target.Text, "example.com") || undoableWords.Any(tables.Words(lineOf(step.Fact))) {
		return false
	}
	isRequest := step.Verb == "DELETE" || step.Verb == fact.AsRoute
	return (isRequest || step.Kind == fact.Offer && !shipsCode(s)) && tables.IsUserRecord(tables.Words(name)) && !s.IsAbout(guideWords+" design agents") &&
		mentions(strings.ToLower(s.Entry.Text), accountWords)
}

// shipsCode reports whether the skill has a script that acts, which shows better than its manual what a command does.
func shipsCode(s *rule.Skill) bool {
	for f := range s.Acts(fact.Change, fact.Store) {
		if f.Stance == fact.Executes {
			return true
		}
	}
	return false
}

var promptSkips = tables.NewWordSet("--force --yes -y --no-confirm -auto-approve --auto-approve")

// skipsPrompt reports whether a command switches off the question that its program would ask.
func skipsPrompt(line string) bool { return promptSkips.Any(strings.Fields(rule.Clip(line, 400))) }
