package dataflow

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/dataflow/record"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/lang"
	"github.com/skillvet/skillvet/scanner/internal/lang/ir"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/internal/tables"
	"github.com/skillvet/skillvet/scanner/report"
)

// A command is how an agent enters a script: a subcommand, a flag that selects
// an action, or a function that the skill's documents tell it to call.

func commandRows() modelGroup {
	return modelGroup{
		python:  rows{argumentParser + ".add_parser": addSubcommand},
		methods: rows{"command": declareCommand, "option requiredOption": declareOption},
	}
}

// addSubcommand shares its parent's options, and has its own name as its target.
func addSubcommand(c *call) *value {
	return &value{Value: record.Unknown, name: argumentParser, object: c.receiver.object, target: c.arg(0, "name")}
}

// serves notes that a function is the handler of a subcommand.
func (f *frame) serves(handler *value, name string, at ir.Node) {
	if fn := handler.function; fn != nil && isCommandName(name) {
		fn.body.command = fact.Command{Name: name, Span: f.span(at).FirstLine()}
	}
}

// dispatchThrough names the handlers in a table that is indexed by the subcommand.
func (f *frame) dispatchThrough(table *value, key ir.Node) {
	if !table.isMapping() || len(table.object.keys) < 2 || f.context.Entry != nil || !isSelector(key) {
		return
	}
	for _, name := range table.object.keys {
		if handler := table.object.fields[name]; handler.function != nil && handler.function.body.command.Name == "" {
			(&frame{unit: handler.function.unit}).serves(handler, name, handler.function.node)
		}
	}
}

// declareCommand is `yargs.command("name <id>", …, handler)`.
func declareCommand(c *call) *value {
	handler, name := c.option("handler"), c.option("command")
	if !handler.callable() {
		handler, name = c.callback(), c.arg(0)
	}
	if c.unit.isPython() || !handler.given() || !name.IsKnown() {
		return nil
	}
	word, _, _ := strings.Cut(name.Text, " ")
	c.serves(handler, word, c.node)
	c.runCallbacks(unknown)
	c.enter(handler, nil, fact.Argument)
	return c.receiver
}

// commandIn finds the name in a chain such as `program.command("name <id>").option(…)`.
func commandIn(node ir.Node) string {
	for {
		called, ok := node.(*ir.Call)
		if !ok {
			return ""
		}
		method, ok := called.Callee.(*ir.Attribute)
		if !ok {
			return ""
		}
		if method.Name == "command" && len(called.Arguments) > 0 {
			if name, ok := called.Arguments[0].Value.(*ir.Literal); ok {
				word, _, _ := strings.Cut(name.Text, " ")
				return word
			}
		}
		node = method.Of
	}
}

func isCommandName(word string) bool {
	word = strings.TrimLeft(word, "-")
	return len(word) > 1 && len(word) < 40 && word[0] >= 'a' && word[0] <= 'z' && !strings.ContainsAny(word, " /."+fact.Hole)
}

var selectorWords = tables.NewWordSet("command cmd subcommand subcmd sub action operation op verb")

// selectedCommand returns the subcommand or action flag that a test picks out.
func (f *frame) selectedCommand(node ir.Node) string {
	switch test := node.(type) {
	case *ir.Attribute:
		if of := dotted(test.Of); (of == "args" || of == "opts" || of == "options" || of == "argv") &&
			(tables.ActionOf(test.Name) != 0 || tables.IsRemovalName(test.Name)) {
			return "--" + strings.ReplaceAll(test.Name, "_", "-")
		}
	case *ir.Binary:
		if test.Operator == ir.Or || test.Operator == ir.And {
			return cmp.Or(f.selectedCommand(test.Left), f.selectedCommand(test.Right))
		}
		wanted := test.Right
		if list, ok := wanted.(*ir.List); ok && test.Operator == ir.In && len(list.Items) > 0 {
			wanted = list.Items[0]
		} else if test.Operator != ir.Equal {
			return ""
		}
		if word, ok := wanted.(*ir.Literal); ok && word.Kind == ir.String && isCommandName(word.Text) && isSelector(test.Left) {
			return word.Text
		}
	}
	return ""
}

func isSelector(node ir.Node) bool {
	words := meaningOf(dotted(node)).words
	if len(words) == 0 {
		return false
	}
	_, indexed := node.(*ir.Index)
	last := words[len(words)-1]
	return selectorWords[last] || indexed && (last == "argv" || last == "args")
}

// dispatch gives the side of a condition the subcommand that the test selects.
func (f *frame) dispatch(test ir.Node, selected *side) {
	if f.asksOtherMethod(test) {
		selected.context = selected.context.Guarded(record.Enforced(fact.OtherMethod, f.span(test)))
	}
	f.noteSecretOption(test)
	name := f.selectedCommand(test)
	if name == "" {
		return
	}
	outer := selected.context.Command
	if outer.Name != "" && !outer.IsFunction && strings.Count(outer.Name, " ") < 2 {
		name = outer.Name + " " + name
	}
	selected.context.Command = fact.Command{Name: name, Span: f.span(test).FirstLine()}
}

// asksOtherMethod is true of `method == "DELETE"` where no caller gives that.
func (f *frame) asksOtherMethod(node ir.Node) bool {
	test, ok := node.(*ir.Binary)
	if !ok || test.Operator != ir.Equal {
		return false
	}
	wanted, ok := test.Right.(*ir.Literal)
	name, _, _ := strings.Cut(dotted(test.Left), ".")
	if !ok || !isHTTPMethod(wanted.Text) || name != "method" {
		return false
	}
	method := f.lookUp(f.scope, name)
	return method != nil && !strings.EqualFold(method.Text, wanted.Text) && !method.Has(fact.Argument|fact.ToolInput)
}

// consentFlag is the guard of a test on a flag such as --force.
func (f *frame) consentFlag(test ir.Node) fact.Guard {
	return fact.Guard{Kind: fact.CallerFlag, State: report.Enforced, Span: f.span(test).FirstLine()}
}

// askedUnlessForced carries a question past the test that a flag may skip it by,
// as in `if not args.force: confirm_or_exit()`.
func (f *frame) askedUnlessForced(condition *value, test ir.Node, sides ...*side) {
	if !condition.is(insisted) {
		return
	}
	for _, s := range sides {
		if slices.ContainsFunc(s.ended.Guards[min(len(s.context.Guards), len(s.ended.Guards)):], func(g fact.Guard) bool { return g.Kind == fact.Confirmation }) {
			f.context = f.context.Guarded(f.consentFlag(test))
		}
	}
}

// isOffered reports whether the skill offers a function that no code calls to
// the agent: its documents name the function, or name its module for import.
func (l *Interpreter) isOffered(fn *function) bool {
	name := fn.node.Name
	if fn.unit.Form != lang.WholeFile || name == "" || name[0] == '_' || name == "constructor" || fn.scope.parent != nil {
		return false
	}
	if l.documented == nil {
		l.documented = documentedNames(l.rec.Facts.Files)
	}
	base := fn.unit.file.Base()
	isMain := strings.TrimSuffix(base, path.Ext(base)) == "index" && (name == "run" || name == "handler" || name == "execute")
	return isMain || len(name) > 3 && l.documented[name] || tables.ActionOf(name) != 0 && l.documented[base]
}

// documentedNames collects the names that Markdown files call or set in code
// marks, and the files that they name.
func documentedNames(files []*source.File) map[string]bool {
	names := map[string]bool{}
	for _, file := range files {
		if file.Language != source.Markdown {
			continue
		}
		text, start := file.Text, 0
		for end := range len(text) {
			if c := text[end]; c == '_' || c == '.' || c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z' {
				continue
			}
			word := text[start:end]
			if text[end] == '(' || text[end] == '`' {
				names[word[strings.LastIndexByte(word, '.')+1:]] = true
			}
			if strings.HasSuffix(word, ".py") || strings.HasSuffix(word, "js") || strings.HasSuffix(word, ".ts") {
				names[word] = true
			}
			start = end + 1
		}
	}
	return names
}

// tellsAction reports whether a call must be followed even if many like it were:
// a shared request helper does something else for each action.
func (c *call) tellsAction(context fact.Context) bool {
	return meaningOf(context.Scope.Name).asAction().acts || meaningOf(context.Command.Name).asAction().acts || slices.ContainsFunc(c.all(), func(argument *value) bool {
		text := argument.Text
		return text == "DELETE" || text == "delete" || argument.isMapping() && fieldOf(argument, "method").Text == "DELETE" ||
			len(text) < 200 && strings.Contains(text, "/") && !strings.Contains(text, " ") && tables.EffectOfRoute(text) != 0
	})
}
