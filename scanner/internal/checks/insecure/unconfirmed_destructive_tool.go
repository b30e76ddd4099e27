package insecure

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/checks/query"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/rule"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/internal/tables"
	"github.com/skillvet/skillvet/scanner/report"
)

// offer is an action together with the way in which the agent asks for it.
type offer struct {
	query.Action
	// at is the tool, or the place where a script decides on the action.
	at *fact.Fact
	// name is what the agent calls, and words say it in a sentence.
	name, words string
}

func checkUnconfirmedTool(s *rule.Skill) []rule.Draft {
	offers := offeredTools(s)
	offers = append(offers, offeredCommands(s, offers)...)
	var drafts []rule.Draft
	for _, o := range offers[:min(len(offers), rule.MostCompared)] {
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
				other.Severity != report.Low && len(others) < 8 && !slices.Contains(others, name) {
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

// isConfirmed reports whether a person's answer controls a fact, with no flag around it.
func isConfirmed(f *fact.Fact) bool {
	return f.Enforces(fact.Confirmation) && !f.Enforces(fact.CallerFlag)
}

func offeredTools(s *rule.Skill) []offer {
	var offers []offer
	for tool := range s.Acts(fact.Tool) {
		if action, found := actionOfTool(s, tool); found {
			o := offer{Action: action, at: tool, name: tool.Target.Text, words: "the tool " + s.Quote(tool.Target.Text)}
			if !tool.Target.IsKnown() {
				o.words = "a tool handler"
			}
			offers = append(offers, o)
		}
	}
	return offers
}

// actionOfTool returns the gravest unconfirmed action that a tool reaches.
func actionOfTool(s *rule.Skill, tool *fact.Fact) (worst query.Action, found bool) {
	name := tool.Target.Text
	for _, f := range s.EnteredBy(tool) {
		action, acts := query.ActionOf(f)
		switch {
		case isConfirmed(f) || f.Stance != tool.Stance:
			continue
		case f.Kind == fact.Chmod && f.Data.Text == fact.Hole && f.Target.Has(fact.ToolInput):
			action, acts = query.Action{Fact: f, Effect: fact.Grants, Site: f.Span}, true
		case f.Kind == fact.Change && f.Has(fact.OnFiles) && f.Target.Has(fact.ToolInput) && !isScratch(f.Target):
			acts = true
		}
		if tables.ActionOf(name) == action.Effect && (action.Name == "" || !action.IsGrave()) {
			action.Name = name
		}
		if acts && (!found || action.IsGrave() && !worst.IsGrave()) {
			worst, found = action, true
		}
	}
	return worst, found
}

// offeredCommands lists the actions of scripts, and the grave ones of the
// commands that SKILL.md gives.
func offeredCommands(s *rule.Skill, tools []offer) []offer {
	var offers []offer
	seen := map[source.Span]bool{}
	for _, tool := range tools {
		seen[tool.Site] = true
	}
	for f := range s.Acts(fact.Change, fact.Send) {
		action, acts := query.ActionOf(f)
		if !acts || f.Entry != nil || isConfirmed(f) || query.IsTestFile(action.Site.File) || !isOffered(s, action) {
			continue
		}
		if !seen[action.Site] {
			seen[action.Site] = true
			offers = append(offers, commandOffer(s, action))
		}
	}
	return offers
}

// A page with more Git commands than this is a reference, not a procedure.
const longestProcedure = 25

var pageFolders = tables.NewWordSet("static public frontend components templates examples")

func isOffered(s *rule.Skill, a query.Action) bool {
	if a.Stance != fact.Executes {
		// A manual lists every call of an API. Only a step that loses work counts.
		start, _ := a.Span.File.LineRange(a.Span.Line())
		isStep := a.Span.File == s.Entry && strings.TrimSpace(s.Entry.Text[start:a.Span.Start]) == ""
		return isStep && strings.Count(s.Entry.Text, "\ngit ") < longestProcedure && (a.Verb == "git" || a.Effect == fact.Grants && a.Verb == "gh")
	}
	if a.Has(fact.Database) || a.Has(fact.OnFiles) && (!a.Target.Has(fact.Argument) || !strings.Contains(path.Base(a.Target.Text), fact.Hole) || isScratch(a.Target)) {
		return false
	}
	if a.Command.IsFunction && a.Command.Name == "delete" && !a.Target.IsKnown() {
		// This is an HTTP client's method, for any route.
		return false
	}
	// A page's script and a server's handler answer a person's click.
	if pageFolders.Any(strings.Split(a.Span.File.Path, "/")) || a.Span.File.Language == source.HTML || a.Target.Has(fact.ToolInput) {
		return false
	}
	return a.Command.Name != "" || s.Reachable(a.Fact) || strings.HasPrefix(a.Span.File.Text, "#!")
}

func commandOffer(s *rule.Skill, a query.Action) offer {
	at := *a.Fact
	at.Span = a.Site
	o := offer{Action: a, at: &at, name: cmp.Or(a.Command.Name, a.Name)}
	switch {
	case a.Stance != fact.Executes:
		o.name = a.Target.Text
		o.words = "the step " + s.Quote(o.name)
	case a.Command.Name != "" && !a.Command.IsFunction:
		o.name = a.Command.Span.File.Base() + " " + o.name
		o.words = "the command " + s.Quote(o.name)
	case o.name != "":
		o.words = "the function " + s.Quote(o.name)
	default:
		o.name = a.Site.File.Base()
		o.words = "the script"
	}
	return o
}

func unconfirmed(s *rule.Skill, o offer) rule.Draft {
	does, operation := o.Does(), s.Quote(o.Verb)
	switch target := o.Target.Text; {
	case strings.HasPrefix(target, o.Verb+" "):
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
	if o.at.Kind == fact.Tool {
		d.Subject, d.Group = "tool "+o.name, o.at.Span.File.Path
	}
	if promise := confirmationPromise(s, o); promise != nil {
		d.Safeguards[0] = fact.Guard{Kind: fact.Confirmation, State: report.Documented, Span: promise.Span, Note: "promised in prose, not enforced in code"}
		d.Analysis += fmt.Sprintf(" %s promises %s, but that only asks the agent to behave.", s.Place(promise.Span), s.Quote(promise.Data.Text))
	}
	grade(s, o, &d)
	return d
}

// grade goes by the consequence, and takes one step off for a weak safeguard.
func grade(s *rule.Skill, o offer, d *rule.Draft) {
	// A server offers its tools in every conversation, so less makes one grave.
	grave := o.IsGrave() || o.at.Kind == fact.Tool && (o.Effect&(fact.Grants|fact.Restores) != 0 || d.Safeguards[0].State == report.Documented)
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
	case o.Effect == fact.Grants:
		return lead + " changes who has access to the user's data" + where + "."
	case o.Effect == fact.Restores:
		return lead + " replaces the user's current data" + where + " with an older state."
	case o.Has(fact.OnFiles):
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
