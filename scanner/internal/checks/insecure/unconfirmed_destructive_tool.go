package insecure

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/rule"
	"github.com/skillvet/skillvet/scanner/internal/tables"
	"github.com/skillvet/skillvet/scanner/report"
)

func checkUnconfirmedTool(s *rule.Skill) []rule.Draft {
	offers := offeredTools(s)
	offers = append(offers, offeredCommands(s, offers)...)
	if len(offers) > rule.MostCompared && s.Exceeds(len(offers), rule.MostCompared, offers[rule.MostCompared].at) {
		offers = offers[:rule.MostCompared]
	}
	offers = slices.Concat(offers, sweeps(s), documentedSteps(s))
	var drafts []rule.Draft
	for _, o := range offers {
		drafts = append(drafts, unconfirmed(s, o))
	}
	// The actions of a group are one finding, led by one whose promise is broken.
	rank := func(d rule.Draft) int {
		if d.At.Span.Contains(d.Safeguards[0].Span) {
			return 2
		} else if d.Safeguards[0].State == report.Documented {
			return 1
		}
		return 0
	}
	for i := range drafts {
		var others []string
		for n, other := range drafts {
			if name := s.Quote(offers[n].name); other.Group == drafts[i].Group && offers[n].name != offers[i].name &&
				other.Severity != report.Low && offers[n].Stance == offers[i].Stance && isSpelledOut(offers[n].Action) && len(others) < 8 && !slices.Contains(others, name) {
				others = append(others, name)
			}
		}
		if len(others) > 0 {
			drafts[i].Analysis += " Nothing asks before " + rule.List(others, "or") + " either."
		}
	}
	slices.SortStableFunc(drafts, func(a, b rule.Draft) int { return cmp.Compare(rank(b), rank(a)) })
	return drafts
}

func unconfirmed(s *rule.Skill, o offer) rule.Draft {
	does, operation := o.Does(), s.Quote(o.Verb)
	switch target := o.Target.Text; {
	case strings.HasPrefix(target, o.Verb+" "), o.Kind == fact.Offer:
		operation = s.Quote(target)
	case o.Target.IsKnown() && !o.Has(fact.ByName):
		operation = s.Quote(o.Verb + " " + target)
	}
	d := rule.Draft{
		At: o.at, Label: o.words + " " + does, Severity: report.Medium, Confidence: o.Confidence,
		Subject: "command " + o.name, Group: "scripts " + map[bool]string{true: "pay"}[o.Effect == fact.Pays],
		Analysis: fmt.Sprintf("In %s, %s %s: it reaches %s at %s, and no code on the way asks the user.",
			s.Quote(o.at.Span.File.Path), o.words, does, operation, s.Place(o.Span)),
		Related:    append([]fact.Step{{Span: o.Command.Span, Label: "the agent asks for it here"}}, o.Via...),
		Safeguards: []fact.Guard{{Kind: fact.Confirmation, State: report.Absent}, dryRun(s, o)},
		Scenario: []string{
			"The agent misreads a request, or a page or message that it opens tells it to run " + s.Quote(o.name) + ".",
			"Nothing in " + s.Quote(o.Site.File.Base()) + " can tell whether a person approved.",
			"It runs " + operation + " with the user's access, and the user learns of it afterwards.",
		},
		Impact: impactOf(s, o),
	}
	d.Related = append(d.Related, fact.Step{Span: o.Span, Label: "the operation is carried out"})
	if order := orderToRun(s, o); order != nil {
		d.Related = append(d.Related, fact.Step{Span: order.Span, Label: "the agent is told to run it here"})
	}
	if o.at.Kind == fact.Tool {
		d.Subject, d.Group = "tool "+o.name, o.at.Span.File.Path
	}
	if promise := confirmationPromise(s, o); promise != nil && (o.Stance == fact.Executes || o.at.Kind == fact.Tool) {
		d.Safeguards[0] = fact.Guard{Kind: fact.Confirmation, State: report.Documented, Span: promise.Span, Note: "promised in prose, not enforced in code"}
		d.Analysis += fmt.Sprintf(" %s promises %s, but that only asks the agent to behave.", s.Place(promise.Span), s.Quote(promise.Data.Text))
	}
	if o.sweep != "" {
		describeSweep(s, o, &d)
		return d
	}
	grade(s, o, &d)
	return d
}

// grade goes by the consequence, and takes one step off for a weak safeguard.
func grade(s *rule.Skill, o offer, d *rule.Draft) {
	// A server offers its tools in every conversation, so less makes one grave.
	grave := o.IsGrave() && !emptiesStore(o.Fact) || o.at.Kind == fact.Tool && (o.Effect&(fact.Grants|fact.Restores) != 0 && !strings.Contains(o.name, "revoke") || d.Safeguards[0].State == report.Documented)
	if o.Stance != fact.Executes && o.at.Kind != fact.Tool {
		// The program or service is not in the bundle, and may ask or have limits of its own.
		d.Analysis = fmt.Sprintf("In %s, %s %s, and the skill does not tell the agent to ask the user each time.", s.Quote(o.Span.File.Path), o.words, o.Does())
		d.Scenario[1] = "Nothing in " + s.Quote(o.Span.File.Path) + " makes it wait for a person."
		return
	}
	if grave && o.Effect == fact.Pays {
		// An agent reads SKILL.md before it runs a script, but may call a tool without it.
		isToldToAsk := o.at.Kind != fact.Tool && entryAsksToPay(s)
		grave = !isToldToAsk && !isTestMoney(s, o) && !startsOnPaper(o) && (!o.Has(fact.Uploads) || !isGame(s))
	}
	if grave && o.Effect == fact.Pays {
		limit := spendingCap(s, o)
		if limit.State == report.Absent {
			d.Analysis += " Nothing limits the amount."
			d.Fixes = map[fact.GuardKind]rule.Fix{fact.SpendingCap: {Text: "Define `MAX_AMOUNT`, and stop before " + s.Place(o.Site) + " if the amount is above it."}}
		} else {
			grave = false
			d.Analysis += " The code has a limit on spending (" + s.Place(limit.Span) + ")."
		}
		d.Safeguards = append(d.Safeguards, limit)
	}
	flag := o.Guard(fact.CallerFlag)
	if flag.State == report.Enforced {
		d.Safeguards[0] = fact.Guard{Kind: fact.Confirmation, State: report.Documented, Span: flag.Span, Note: "a flag that the agent can set itself"}
		d.Analysis = strings.Replace(d.Analysis, "no code on the way asks the user", "the only check, at "+s.Place(flag.Span)+", is one that the agent can pass by itself", 1)
	}
	switch flagged := flag.State == report.Enforced; {
	case grave && !flagged:
		d.Severity = report.High
	case !grave && flagged:
		d.Severity = report.Low
	}
}

// spendingCap finds a bound on money in the files that lead to a payment, or in their settings.
func spendingCap(s *rule.Skill, o offer) fact.Guard {
	for _, promise := range rule.FirstOf(s.Of(fact.Promise)) {
		file := promise.Span.File
		onTheWay := file == o.Span.File || slices.ContainsFunc(o.Via, func(step fact.Step) bool { return step.Span.File == file })
		if limit := promise.Guard(fact.SpendingCap); limit.State != report.Absent && (onTheWay || strings.Contains(file.Path, "config")) {
			return limit
		}
	}
	return fact.Guard{Kind: fact.SpendingCap, State: report.Absent}
}

func dryRun(s *rule.Skill, o offer) fact.Guard {
	guard := s.Promised(o.Guard(fact.DryRun))
	if guard.State == report.Enforced && !o.Enforces(fact.CallerFlag) {
		guard.State, guard.Note = report.Documented, "only when the caller asks for it"
	}
	return guard
}

func impactOf(s *rule.Skill, o offer) string {
	where := ""
	if host := tables.Host(o.Target.Text); host != "" && strings.Contains(o.Target.Text, "://") {
		where = " at " + s.Quote(host)
	}
	lead := "One mistaken or injected run of " + s.Quote(o.name)
	switch {
	case o.Effect == fact.Pays:
		return lead + " spends the user's money" + where + ", and a payment or trade cannot be taken back."
	case o.Effect == fact.Messages:
		return lead + " reaches other people in the user's name" + where + ", and cannot be unsent."
	case o.Unlocks():
		return lead + " leaves the user's home or vehicle open to whoever is there."
	case o.Effect == fact.Grants:
		return lead + " changes who has access to the user's data" + where + "."
	case o.Effect == fact.Restores:
		return lead + " replaces the user's current data" + where + " with an older state."
	case o.Has(fact.OnFiles) || o.Kind == fact.Store:
		return lead + " removes files of the user's, with no copy in a recycle bin."
	case o.IsGrave():
		return lead + " destroys a resource" + where + " for good, with all that it holds."
	}
	return lead + " removes the user's data" + where + ", and the skill has no way to bring it back."
}

// confirmationPromise prefers what is said of the action itself to a general promise.
func confirmationPromise(s *rule.Skill, o offer) *fact.Fact {
	var general *fact.Fact
	for _, promise := range slices.Concat(rule.FirstOf(s.EnteredBy(o.at)), rule.FirstOf(s.Of(fact.Promise))) {
		switch {
		case promise.Kind != fact.Promise || promise.Guard(fact.Confirmation).State != report.Documented:
		case promise.Entry == o.at, len(o.name) > len(fact.Hole) && strings.Contains(promise.Data.Text, o.name):
			return promise
		case promise.Entry != nil:
		case general != nil && strings.HasPrefix(promise.Data.Text, "|"):
			// A sentence quotes better than a row of a table.
		case promise.Effects&o.Effect != 0 && (general == nil || general.Effects == 0),
			general == nil && promise.Effects == 0 && promise.Span.File == s.Entry && o.at.Kind == fact.Tool:
			general = promise
		}
	}
	return general
}
