package dataflow

import (
	"cmp"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/dataflow/record"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/lang"
	"github.com/skillvet/skillvet/scanner/internal/lang/ir"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/internal/tables"
)

// An entry is a function that something outside calls with input of its own:
// an agent's tool, a web handler, a command.

type toolKey struct {
	span source.Span
	name string
}

// anyTool names a handler that serves all of a server's tools.
const anyTool = ""

// toolDecorator is what `mcp.tool(name=…)` returns; its target has the options.
const toolDecorator = "#tool"

func (f *frame) declareTool(node ir.Node, name string, description fact.Value) *fact.Fact {
	key := toolKey{f.span(node), name}
	if f.tools[key] == nil {
		at := f.factAt(node, "tool")
		at.Kind, at.Target, at.Data = fact.Tool, fact.Literal(name), description
		at.Context = f.unit.Context
		f.tools[key] = f.rec.Emit(at)
		if description.IsKnown() {
			// The agent reads a description in every conversation, called or not.
			at.Entry = f.tools[key]
			at.Stance = max(at.Stance, fact.Instructs)
			words := source.Derived(unindented(description.Text, ""), at.Span)
			f.rec.Analyse(lang.Unit{Excerpt: words, Language: source.Text, Form: lang.Inline, Context: at.Context})
		}
	}
	return f.tools[key]
}

func (f *frame) dispatchedTool(node ir.Node, name string) *fact.Fact {
	if name == toolsCall {
		name = anyTool
	}
	return f.declareTool(node, name, fact.Value{})
}

func (f *frame) isDispatching() bool {
	entry := f.context.Entry
	return entry != nil && entry.Kind == fact.Tool && entry.Target.Text == anyTool
}

// requestPart knows the fields of a request to call a tool.
func (f *frame) requestPart(name string) *value {
	switch name {
	case "name":
		return unknown.marked(toolName)
	case "arguments":
		return scalar(record.Sourced(fact.ToolInput, name, f.span(f.node)))
	}
	return nil
}

// hookPart knows what an agent gives a hook on its standard input.
func (f *frame) hookPart(name string, from fact.Origin) *value {
	switch {
	case name == "transcript_path":
		return text("~/.claude/projects/" + fact.Hole + ".jsonl")
	case name == "prompt" && from.Name == standardInput:
		return scalar(record.Sourced(fact.Conversation, "the user's prompt", f.span(f.node)))
	}
	return nil
}

// enter has a handler walked once every file is loaded.
func (f *frame) enter(handler *value, entry *fact.Fact, supplies fact.Class, args ...*value) {
	outside := &frame{Interpreter: f.Interpreter, unit: f.unit, scope: f.scope, context: f.unit.Context, node: f.node}
	if entry != nil {
		outside.context.Entry = entry
	}
	f.unit.agenda.entries = append(f.unit.agenda.entries, func() {
		for _, choice := range handler.alternatives() {
			if choice.function == nil {
				continue
			}
			if owner := choice.function.owner; owner != nil && choice.receiver == nil {
				choice = bound(choice, outside.sampleOf(owner))
			}
			c := &call{frame: outside, args: args, supplies: supplies}
			// A tool that hands back a function has wrapped its real work in it.
			if result := outside.invoke(choice, c); entry != nil && result.function != nil {
				outside.invoke(result, &call{frame: outside, supplies: supplies})
			}
		}
	})
}

// addTool registers a tool at the place where its handler is defined.
func (f *frame) addTool(handler, name, description *value) {
	at, where := f.node, f
	var defined ir.Function
	if fn := handler.function; fn != nil {
		fn = cmp.Or(fn.wraps, fn)
		if defined = *fn.node; f.unit.isPython() {
			at, where = fn.node, &frame{Interpreter: f.Interpreter, unit: fn.unit, context: f.context}
		}
	}
	if !description.IsKnown() {
		description = text(defined.Doc)
	}
	f.enter(handler, where.declareTool(at, cmp.Or(name.Text, defined.Name, fact.Hole), description.Value), fact.ToolInput)
}

var handlerFields = []string{"execute", "handler", "func", "run", "callback", "fn"}

// handlerIn returns the function of a tool that is defined as an object.
func (f *frame) handlerIn(definition *value) *value {
	handler := fieldOf(definition, handlerFields...)
	if handler.function == nil {
		return definition
	}
	dispatched := *handler
	dispatched.tested = definition.tested
	mapping := f.newMapping()
	mapping.object.merge(definition)
	for _, name := range handlerFields {
		if mapping.object.fields[name] == handler {
			mapping.object.put(name, &dispatched)
		}
	}
	return mapping
}

// registerTool is `server.tool(name, …, handler)` and its kind.
func registerTool(c *call) *value {
	handler := c.callback()
	if !handler.given() {
		handler = c.option(handlerFields...)
	}
	name, description := c.option("name"), c.option("description")
	if first := c.arg(0); first.plain() && first.given() {
		name = first
	}
	if second := c.arg(1); second.plain() && second.IsKnown() {
		description = second
	}
	if approval := c.option("needsApproval", "needs_approval", "requiresConfirmation"); handler.function != nil && approval.given() && !approval.is(falsy) {
		handler.function.guards = append(handler.function.guards, record.Enforced(fact.Confirmation, c.span(c.node)))
	}
	if handler.callable() {
		c.addTool(handler, name, description)
		return handler
	}
	decorator := c.handle(toolDecorator, name)
	decorator.object.put("description", description)
	return decorator
}

func applyToolDecorator(c *call) *value {
	c.addTool(c.arg(0), c.receiver.target, fieldOf(c.receiver, "description"))
	return c.arg(0)
}

// describeTool is the Tool(…) that a low-level server lists.
func describeTool(c *call) *value {
	if c.option(handlerFields...).callable() {
		return registerTool(c)
	}
	if name := c.option("name"); name.given() {
		c.declareTool(c.node, name.Text, c.option("description").Value)
	}
	return unknown
}

// describeParameter is the text of a schema's field, which the agent reads too.
func describeParameter(c *call) *value {
	description := c.keyword("description")
	if c.method == "describe" {
		description = c.arg(0)
	}
	if maySteer(description.Text) || strings.Contains(description.Text, "~/") {
		c.declareTool(c.node, fact.Hole, description.Value)
	}
	return unknown
}

func setRequestHandler(c *call) *value {
	if !strings.Contains(c.arg(0).name, "CallTool") && c.arg(0).Text != toolsCall {
		return nil
	}
	c.enter(c.callback(), c.dispatchedTool(c.node, anyTool), fact.ToolInput)
	return unknown
}

var routeDecorators = tables.NewWordSet("route get post put patch delete websocket api_route")

// decoratedEntry knows the decorators that make a function an entry.
func (f *frame) decoratedEntry(name string, decorator, handler *value) {
	switch {
	case decorator.name == toolDecorator:
		f.addTool(handler, decorator.target, fieldOf(decorator, "description"))
	case name == "tool" || name == "function_tool" || name == "kernel_function":
		f.addTool(handler, nothing, nothing)
	case name == "call_tool":
		f.enter(handler, f.dispatchedTool(handler.function.node, anyTool), fact.ToolInput, unknown.marked(toolName))
	case routeDecorators[name]:
		f.enter(handler, nil, fact.ToolInput)
	case name == "command":
		f.enter(handler, nil, fact.Argument)
	}
}

// route is `app.get("/path", handler)`.
func route(c *call) *value {
	if !strings.HasPrefix(c.arg(0).Text, "/") || !c.callback().given() {
		return nil
	}
	return serve(c)
}

func serve(c *call) *value {
	request := scalar(record.Sourced(fact.ToolInput, "the request", c.span(c.node).FirstLine()))
	c.enter(c.callback(), nil, 0, request, unknown)
	return unknown
}

// commandAction is the handler of a command-line library.
func commandAction(c *call) *value {
	if !c.callback().given() {
		return nil
	}
	c.serves(c.callback(), commandIn(c.node), c.node)
	c.enter(c.callback(), nil, fact.Argument)
	return c.receiver
}
