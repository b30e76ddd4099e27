package insecure

import (
	"cmp"
	"path"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/checks/query"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/rule"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/internal/tables"
)

// offer is an action together with the way in which the agent asks for it.
type offer struct {
	query.Action
	// at is the tool, or the place where a script decides on the action.
	at *fact.Fact
	// name is what the agent calls, and words say it in a sentence.
	name, words string
	// sweep says what else the action reaches, if it is wider than its task.
	sweep string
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

// offeredCommands lists the actions of scripts.
func offeredCommands(s *rule.Skill, tools []offer) []offer {
	var offers []offer
	seen := map[source.Span]bool{}
	for _, tool := range tools {
		seen[tool.Site] = true
	}
	for f := range s.Acts(fact.Change, fact.Send, fact.Store) {
		action, acts := query.ActionOf(f)
		if emptiesStore(f) {
			action, acts = query.Action{Fact: f, Effect: fact.Deletes, Site: f.Span}, true
			if n := len(f.Via); n > 1 {
				// The write stands in a helper that every subcommand saves with.
				action.Site = f.Via[n-1].Span
			}
		}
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

var pageFolders = tables.NewWordSet("static public frontend components templates examples")

func isOffered(s *rule.Skill, a query.Action) bool {
	if a.Stance != fact.Executes || a.Unlocks() && !controlsLocks(s) {
		return false
	}
	if emptiesStore(a.Fact) {
		return true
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
	return a.Command.Name != "" || s.Reachable(a.Fact) || strings.HasPrefix(a.Span.File.Text, "#!") ||
		a.Effect == fact.Messages && a.Data.Has(fact.Argument)
}

var wipingCommands = tables.NewWordSet("clear wipe purge clear-all delete-all")

// emptiesStore reports whether a subcommand such as `clear` overwrites or
// removes what the skill has kept for the user.
func emptiesStore(f *fact.Fact) bool {
	if !wipingCommands[f.Command.Name] || f.Stance != fact.Executes || strings.Contains(strings.ToLower(f.Target.Text+f.Span.File.Path), "cache") {
		return false
	}
	return f.Kind == fact.Store && !f.Has(fact.Appends|fact.Database) ||
		f.Kind == fact.Change && (f.Has(fact.Recursive) || f.Has(fact.Database) && !strings.Contains(strings.ToLower(f.Target.Text), "where"))
}

func commandOffer(s *rule.Skill, a query.Action) offer {
	at := *a.Fact
	at.Span = a.Site
	o := offer{Action: a, at: &at, name: cmp.Or(a.Command.Name, a.Name)}
	switch {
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

// orderToRun finds the command in SKILL.md that starts a script's action.
func orderToRun(s *rule.Skill, o offer) *fact.Fact {
	if o.Stance != fact.Executes || o.Command.IsFunction {
		return nil
	}
	script := o.Span.File
	if len(o.Via) > 0 {
		script = o.Via[0].Span.File
	}
	for _, f := range rule.FirstOf(s.In(s.Entry)) {
		if f.Stance.Acts() && s.Script(f) == script && strings.Contains(f.Span.Text(), o.Command.Name) && !strings.Contains(f.Span.Text(), "--help") {
			return f
		}
	}
	return nil
}
