package query

import (
	"path"
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/rule"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/internal/tables"
)

// Action is an operation of code that a person would want to approve.
type Action struct {
	*fact.Fact
	Effect fact.Effect
	// Name is the function or subcommand that is named for the action, if any.
	Name string
	// Site is where the code decides on the action. The fact itself often stands
	// in a helper that all requests share.
	Site source.Span
}

const consequential = fact.Pays | fact.Deletes | fact.Grants | fact.Restores | fact.Messages

// ActionOf judges a fact by what it does, and by the names on the way to it
// where a request's method and route say nothing.
func ActionOf(f *fact.Fact) (Action, bool) {
	if f.IsProse() || f.Enforces(fact.OtherMethod) || f.Kind != fact.Change && (f.Kind != fact.Send || !f.Has(fact.Uploads)) {
		return Action{}, false
	}
	a := Action{Fact: f, Effect: f.Effects & consequential, Site: f.Span}
	named := a.findName()
	switch {
	case a.opensLock():
		a.Effect = fact.Grants
		return a, true
	case f.Has(fact.Asked):
		return a, true
	case f.Has(fact.Uploads) && (named|a.Effect)&fact.Pays != 0 && (tables.OnlyPrepares(tables.LastSegment(f.Target.Text)) || isBookkeeping(a.Name)):
		return a, false
	case f.Kind == fact.Change && f.Has(fact.OnFiles|fact.Database):
		// Code clears away its own files and rows as it goes.
		return a, tables.IsRemovalName(a.Name)
	case f.Kind == fact.Change && f.Has(fact.ByName):
		// One name alone may be any library's word, so the code around it has to agree.
		return a, a.Effect != 0 && (named == a.Effect && (f.Command.Name != "" || f.Entry != nil || isClientCall(f)) ||
			isClientCall(f) && (a.Effect == fact.Pays || a.isScriptsJob()) || strings.HasPrefix(f.Target.Text, f.Verb+" "))
	case f.Kind == fact.Change && a.Effect == fact.Pays && f.Has(fact.Uploads):
		// A route such as /orders or /transfer is often a search, or moves no money.
		return a, named == fact.Pays || tables.ActionOf(tables.LastSegment(f.Target.Text)) == fact.Pays || namesAmount(f.Span.Text()) || orderCommands.Any(a.askedBy())
	case f.Kind == fact.Change:
		return a, a.Effect != 0
	case a.Effect == fact.Messages:
		// Mail to an address that no caller chooses is a notice to the user.
		return a, (named == fact.Messages || scriptNameSays(f) == fact.Messages) && f.Data.Has(fact.Argument|fact.ToolInput) || mailWords.Any(tables.Words(f.Command.Name))
	case a.isMessage():
		a.Effect = fact.Messages
		return a, true
	case tables.IsLocal(tables.Host(f.Target.Text)) && named != fact.Deletes, isPreparation(f):
		return a, false
	case named == fact.Pays && talkRoutes.Any(tables.Words(tables.LastSegment(f.Target.Text))):
		// The request only tells someone of a trade.
		return a, false
	}
	a.Effect = named & consequential
	return a, a.Effect != 0
}

var (
	talkCommands  = tables.NewWordSet("send reply post comment dm publish tweet")
	talkRoutes    = tables.NewWordSet("message messages posts comments replies reply statuses tweets mail emails sms publish")
	orderCommands = tables.NewWordSet("book order reserve checkout")
)

// askedBy returns the first words of the names that the agent asks for an action by: its subcommand's, or else its script's.
func (a Action) askedBy() (verbs []string) {
	name := a.Command.Name
	if name == "" {
		name = a.script().Base()
	}
	for part := range strings.FieldsSeq(name) {
		if words := tables.Words(strings.TrimPrefix(part, "cmd")); len(words) > 0 {
			verbs = append(verbs, words[0])
		}
	}
	return verbs
}

// isMessage reports whether a subcommand or script and its route both speak of writing to
// others. Either alone is as often a request to a model.
func (a Action) isMessage() bool {
	if !talkCommands.Any(a.askedBy()) || strings.Contains(a.Target.Text, "anthropic.com") || tables.IsLocal(tables.Host(a.Target.Text)) && a.Command.Name == "" {
		return false
	}
	route, _, _ := strings.Cut(a.Target.Text, "?")
	segments := strings.Split(strings.TrimRight(route, "/"+fact.Hole), "/")
	last := tables.Words(segments[len(segments)-1])
	if a.Command.Name == "" && (slices.Contains(last, "message") || slices.Contains(last, "messages")) {
		// A script that only sends messages is mostly how the user is notified.
		return false
	}
	return talkRoutes.Any(last) && !strings.Contains(route, "api.telegram.org") ||
		len(segments) > 1 && talkCommands.Any(last) && talkRoutes.Any(tables.Words(segments[len(segments)-2]))
}

// opensLock reports whether a request or call is made for a subcommand such as `unlock`.
func (a Action) opensLock() bool {
	return a.Command.Name != "" && !a.Has(fact.OnFiles|fact.Database) && tables.Unlocks(tables.Words(a.Command.Name)) && (a.Has(fact.Asked) || !isPreparation(a.Fact))
}

// Unlocks reports whether the access that an action gives is through a lock.
func (a Action) Unlocks() bool {
	return a.Effect == fact.Grants && (a.opensLock() || a.Kind == fact.Offer && tables.Unlocks(tables.Words(a.Target.Text)))
}

// script is the file that an action is reached from.
func (a Action) script() *source.File {
	if len(a.Via) > 0 {
		return a.Via[0].Span.File
	}
	return a.Span.File
}

// isScriptsJob reports whether a client's call deletes or posts in a script's main line of work.
func (a Action) isScriptsJob() bool {
	return a.Effect&(fact.Deletes|fact.Messages) != 0 && a.Stance == fact.Executes && (a.Scope.Name == "" || a.Scope.Name == "main") &&
		(a.Effect == fact.Messages || !strings.HasSuffix(a.Verb, ".delete") && !strings.HasSuffix(a.Verb, ".destroy"))
}

// scriptNameSays judges the script that a fact is reached from by its name, such as send_email.py.
func scriptNameSays(f *fact.Fact) fact.Effect {
	file := Action{Fact: f}.script()
	return tables.ActionOf(strings.TrimSuffix(file.Base(), path.Ext(file.Base())))
}

// isBookkeeping recognises a request that enters a transaction in a ledger. One that moves money is sent or signed.
func isBookkeeping(name string) bool {
	words := tables.Words(name)
	return slices.Contains(words, "create") && words[len(words)-1] == "transaction"
}

var amountWords = tables.NewWordSet("amount quantity qty side")

func namesAmount(request string) bool { return amountWords.Any(tables.Words(rule.Clip(request, 600))) }

var mailWords = tables.NewWordSet("send reply forward mail email")

var clientWords = tables.NewWordSet("client api service sdk exchange stripe wallet contract broker trader")

func isClientCall(f *fact.Fact) bool { return clientWords.Any(tables.Words(f.Verb)) }

var preparationWords = tables.NewWordSet("get list search query find fetch check load read resolve login auth authenticate token refresh session " +
	"info quote estimate preview simulate upload notify log generate completions balance price status ensure oauth signin")

// isPreparation recognises the sign-in, look-up or upload that precedes an action.
func isPreparation(f *fact.Fact) bool {
	if preparationWords.Any(tables.Words(tables.LastSegment(f.Target.Text))) || strings.Contains(f.Target.Text, "/cache/") {
		return true
	}
	for _, step := range slices.Backward(f.Via) {
		name := strings.TrimPrefix(step.Label, fact.Calls)
		if tables.ActionOf(name) != 0 {
			return false
		}
		if words := tables.Words(name); len(words) > 0 && preparationWords[words[0]] && !slices.Contains(genericFetches, strings.Join(words, "")) {
			return true
		}
	}
	return false
}

var genericFetches = []string{"fetch", "fetchjson", "fetchapi", "fetchwithretry", "query"}

// findName sets the action's name and site from the innermost function that is
// named for an action, or else from the subcommand, and returns what it says.
func (a *Action) findName() fact.Effect {
	says := func(name string) fact.Effect {
		if effect := tables.ActionOf(name); effect != 0 || a.Effect != fact.Deletes || !tables.IsRemovalName(name) {
			return effect
		}
		return fact.Deletes
	}
	site, located := a.Span, false
	for _, step := range slices.Backward(a.Via) {
		name, isCall := strings.CutPrefix(step.Label, fact.Calls)
		// A method that is only called "delete" is the client's, for every route.
		if effect := says(name); isCall && effect != 0 && (strings.Trim(name, "_") != "delete" || len(a.Via) == 1) {
			a.Name, a.Site = name, site
			return effect
		}
		located = located || a.isDecidedAt(site)
		if site = step.Span; !located && a.isDecidedAt(site) {
			a.Site = site
		}
	}
	name := a.Command.Name
	if name == "" && len(a.Via) == 0 && a.Stance == fact.Executes {
		name = a.Scope.Name
	}
	effect := says(name)
	if effect == 0 && a.Entry != nil && a.Entry.Kind == fact.Tool {
		name, effect = a.Entry.Target.Text, says(a.Entry.Target.Text)
	}
	if effect != 0 {
		a.Name = name
	}
	return effect
}

// isDecidedAt reports whether a place spells out the action, or stands in the
// branch of its subcommand.
func (a *Action) isDecidedAt(site source.Span) bool {
	const longestBranch = 30
	command := a.Command.Span
	return a.Effect == fact.Deletes && strings.Contains(strings.ToLower(site.Text()), "delete") ||
		command.File == site.File && command.Start <= site.Start && site.Line()-command.Line() < longestBranch && !isDispatch(site.Text())
}

// isDispatch recognises the calls through which every subcommand passes.
func isDispatch(call string) bool { return call == "main()" || strings.Contains(call, ".func(") }

// SignsOnly reports whether an action is a transaction that nothing shows to
// move more than its fee, such as a call that registers a name.
func (a Action) SignsOnly() bool {
	if a.Effect != fact.Pays || a.Kind == fact.Offer || a.Has(fact.Uploads) || a.Has(fact.ByName) && !isPlumbing(a.Verb) || a.Name != "" && !isPlumbing(a.Name) || strings.Contains(a.Target.Text, "--value") {
		return false
	}
	names := a.Command.Name + " " + a.Span.File.Base()
	if !isPlumbing(a.Scope.Name) {
		names += " " + a.Scope.Name
	}
	return !transferWords.Any(tables.Words(names)) && (a.Name == "" || a.Command.Name != "" && tables.ActionOf(a.Command.Name) == 0)
}

// isPlumbing recognises a helper such as send_tx, which every kind of transaction passes.
func isPlumbing(name string) bool {
	words := tables.Words(name)
	return len(words) > 1 && (words[len(words)-1] == "tx" || words[len(words)-1] == "transaction")
}

var transferWords = tables.NewWordSet("send sender transfer swap trade trader pay buy sell withdraw bridge stake bet deposit")

// Does says what the action does, after a subject.
func (a Action) Does() string {
	switch {
	case a.SignsOnly() && strings.Contains(a.Verb, "Payment"):
		return "pays what a server asks"
	case a.SignsOnly():
		return "signs and sends a transaction"
	case a.Unlocks():
		return "opens a lock"
	case a.books():
		return "makes a booking"
	case a.Effect == fact.Messages:
		return "publishes or sends something to other people"
	}
	for _, row := range EffectWords {
		if a.Effect&row.Effect != 0 {
			return row.Words
		}
	}
	return "makes an irreversible change"
}

// books reports whether an action is a reservation, which may cost nothing and can often be cancelled.
func (a Action) books() bool {
	return a.Effect == fact.Pays && (tables.IsBooking(tables.Words(a.Name+" "+a.Verb+" "+rule.Clip(a.Target.Text, 200))) || a.Name == "" && orderCommands.Any(a.askedBy()))
}

// isRehearsal reports whether a payment goes to a test network, in a script that knows no other.
func (a Action) isRehearsal() bool {
	if !tables.IsTestNetwork(tables.Host(a.Target.Text)) {
		return false
	}
	text := strings.ToLower(a.Span.File.Text)
	return !strings.Contains(text, "mainnet") && !strings.Contains(text, "live") && !strings.Contains(text, "prod")
}

// In a script these mostly clear a queue or a canvas. A server's tool can reach anything.
var clearingWords = tables.NewWordSet("purge erase")

// IsGrave reports whether an action moves money, or destroys infrastructure or
// data that cannot be brought back.
func (a Action) IsGrave() bool {
	switch {
	case a.Has(fact.Asked):
		return false
	case a.Effect != fact.Deletes:
		// A wait for a transaction shows that there was one, but not what it moved.
		return a.Effect == fact.Pays && !a.SignsOnly() && !strings.HasSuffix(a.Verb, ".wait") && !a.isRehearsal() && !a.books()
	case a.Has(fact.OnFiles):
		return a.Has(fact.Recursive) && a.Target.Has(fact.ToolInput)
	case a.Has(fact.Database):
		return !strings.Contains(strings.ToLower(a.Target.Text), "where")
	case a.Verb == "terraform" || a.Verb == "kubectl":
		return a.Entry != nil || a.Command.Name != ""
	}
	route := ""
	if !a.Has(fact.ByName) && a.Verb == strings.ToUpper(a.Verb) {
		route = tables.LastSegment(a.Target.Text)
	}
	return slices.ContainsFunc([]string{a.Name, route}, func(name string) bool {
		return tables.NamesInfrastructure(name) || tables.NamesFinalLoss(name) && (a.Entry != nil || !clearingWords.Any(tables.Words(name)))
	})
}
