package dataflow

import (
	"cmp"
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/dataflow/record"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/lang"
	"github.com/skillvet/skillvet/scanner/internal/lang/ir"
)

// function is a definition together with the variables that it closes over.
type function struct {
	node  *ir.Function
	unit  *unit
	scope *scope
	body  *body
	owner *class
	// wraps is the function that a decorator put this one in place of.
	wraps *function
	// isProperty is true for a method that runs when it is read.
	isProperty bool
	// guards come from decorators outside the bundle.
	guards []fact.Guard
}

// body is what all closures of one definition share.
type body struct {
	walked  bool
	running int
	// commands is true for a wrapper that runs what it is given, where any word may matter.
	commands bool
	// command is the subcommand that the function handles, if any.
	command fact.Command
	// selects is true for a function whose result depends on a constant argument.
	selects bool
	calls   map[callKey]outcome
	// counts holds how many calls were followed for each entry point.
	counts map[*fact.Fact]int
}

type callKey struct {
	entry *fact.Fact
	hash  uint64
}

type outcome struct {
	result  *value
	raising []fact.Guard
	exits   bool
}

// The first calls of a function are told apart by all their arguments, later
// ones only by what a rule could notice.
const (
	mostExactCalls   = 3
	mostCloseCalls   = 16
	mostCommandCalls = 100
	deepestCall      = 40
)

func (f *frame) define(node *ir.Function) *value {
	fn := &function{node: node, unit: f.unit, scope: f.scope, body: f.unit.bodies[node]}
	if fn.owner = f.scope.owner; fn.owner != nil {
		fn.scope = f.scope.parent
	}
	if fn.body == nil {
		fn.body = &body{}
		f.unit.bodies[node] = fn.body
		f.unit.agenda.functions = append(f.unit.agenda.functions, fn)
	}
	v := &value{Value: record.Unknown, function: fn}
	for _, decorator := range slices.Backward(node.Decorators) {
		v = f.decorate(decorator, v)
	}
	return v
}

func (f *frame) decorate(node ir.Node, v *value) *value {
	decorator := f.eval(node)
	name := dotted(node)
	switch last := name[strings.LastIndexByte(name, '.')+1:]; {
	case decorator.callable():
		f.node = node
		if wrapped := f.callWith(decorator, v); wrapped.function != nil {
			if wrapped.function != v.function && v.function != nil && wrapped.function.scope.parent != nil {
				wrapped.function.wraps = cmp.Or(v.function.wraps, v.function)
			}
			return wrapped
		}
	case v.function == nil:
	case last == "property" || last == "cached_property":
		v.function.isProperty = true
	case flagMarks(last)&answer != 0:
		v.function.guards = append(v.function.guards, record.Enforced(fact.Confirmation, f.span(node)))
	default:
		if last == "command" {
			f.serves(v, cmp.Or(commandIn(node), strings.ReplaceAll(v.function.node.Name, "_", "-")), node)
		}
		f.decoratedEntry(last, decorator, v)
	}
	return v
}

// invoke follows a call into a function of the bundle.
func (f *frame) invoke(callee *value, c *call) *value {
	fn := callee.function
	context := f.context.Guarded(fn.guards...)
	if callee.tested != nil && callee.tested.tool != "" {
		context.Entry = f.dispatchedTool(c.node, callee.tested.tool)
	}
	b := fn.body
	if b.command.Name != "" {
		context.Command = b.command
	}
	earlier := b.counts[context.Entry]
	if b.commands {
		earlier = max(earlier-mostCommandCalls, 0)
	}
	key := callKey{context.Entry, fn.signature(callee.receiver, c, context, earlier)}
	done, seen := b.calls[key]
	if !seen {
		if b.running > 1 || f.depth >= deepestCall {
			passed := blur(c.all()...)
			if b.running == 0 && passed.Has(fact.Credentials|fact.Environment|fact.Remote|fact.Decoded) {
				f.rec.Gap(fact.HitBound, f.span(c.node), "calls are nested too deeply to follow")
			}
			return passed
		}
		if b.calls == nil {
			b.calls, b.counts = map[callKey]outcome{}, map[*fact.Fact]int{}
		}
		b.counts[context.Entry]++
		b.calls[key] = outcome{result: blur(c.all()...)}
		if c.node != nil && fn.node.Name != "" {
			context = context.Through(fact.Step{Span: f.span(c.node).FirstLine(), Label: fact.Calls + fn.node.Name})
		}
		before := len(f.rec.Facts.Of(fact.Execute)) + len(f.rec.Facts.Of(fact.Query))
		done = f.walkBody(callee, c, context)
		b.commands = b.commands || len(c.args) > 0 && len(f.rec.Facts.Of(fact.Execute))+len(f.rec.Facts.Of(fact.Query)) > before
		b.calls[key] = done
	} else if earlier > mostExactCalls && done.result.plain() && done.result.IsKnown() && len(c.args) > 0 && record.Interest(done.result.Text) < 2 {
		// The remembered text came from other arguments.
		done.result = blur(done.result)
	}
	f.context = f.context.Guarded(done.raising...)
	f.raising = append(f.raising, done.raising...)
	if done.exits {
		f.leave(raises)
	}
	return treatedByName(fn.node.Name, done.result, c)
}

func (f *frame) walkBody(callee *value, c *call, context fact.Context) outcome {
	fn := callee.function
	inner := &frame{Interpreter: f.Interpreter, unit: fn.unit, scope: f.newScope(fn.scope), context: context, node: fn.node, body: fn.body, outerBranch: f.branch}
	if fn.node.Name != "" {
		inner.context.Scope = fact.Scope{Name: fn.node.Name, Span: inner.span(fn.node)}
	}
	// A document that only mentions a call must not stand in for the real one.
	if context.Stance == fn.unit.Context.Stance || fn.unit.Form != lang.WholeFile {
		fn.body.walked = true
	}
	fn.body.running++
	f.depth++
	inner.bind(callee, c)
	inner.block(fn.node.Body)
	f.depth--
	fn.body.running--

	done := outcome{result: inner.result, raising: inner.raising[:min(len(inner.raising), mostChoices)], exits: inner.left == raises && inner.result == nil}
	if inner.yielded != nil {
		done.result = &value{Value: record.Unknown, object: inner.yielded}
	} else if done.result == nil {
		done.result = nothing.marked(literal)
	}
	if inner.answered {
		done.result = done.result.marked(answer)
	}
	if done.result.Has(followed) && fn.node.Name != "" && c.node != nil {
		step := fact.Step{Span: f.span(c.node).FirstLine(), Label: "comes back from " + fn.node.Name}
		done.result = done.result.withOrigins(record.Passing(done.result.Origins, step))
	}
	return done
}

// followed are the classes whose way through the code reports show.
const followed = fact.Secrets | fact.Private | fact.Untrusted | fact.Decoded | fact.UserFiles

// signature tells a call from those that were followed before.
func (fn *function) signature(receiver *value, c *call, context fact.Context, earlier int) uint64 {
	hash := uint64(context.Stance)
	if c.node != nil && len(c.args)+len(c.keywords) > 0 && c.tellsAction(context) {
		// However busy the helper has been, each such place is followed once.
		if hash += uint64(c.node.Position().Start) << 8; earlier < mostCommandCalls {
			hash, earlier = record.Mix(hash, context.Command.Name), 0
		}
	}
	for _, guard := range context.Guards {
		if earlier < mostCloseCalls || guard.Kind == fact.Confirmation || guard.Kind == fact.DateTrigger {
			hash = record.Mix(record.Mix(hash, string(guard.Kind)), guard.Note)
		}
	}
	if earlier < mostCloseCalls {
		if fn.scope.parent != nil {
			hash = hash*31 + uint64(fn.scope.born)
		}
		if receiver != nil && receiver.object != nil {
			hash = record.Summary(hash*31+uint64(receiver.object.born), receiver.flat().Origins)
		}
	}
	for _, argument := range c.all() {
		flat := argument.flat()
		if fn.body.selects {
			hash = record.Mix(hash+uint64(argument.marks&literal), argument.selector())
		}
		if earlier >= mostCloseCalls {
			var classes fact.Class
			for _, origin := range flat.Origins {
				classes |= origin.Class
			}
			hash = hash*1099511628211 + uint64(classes)
			if record.Interest(flat.Text) > 3 || argument.is(literal) && looksEncoded(flat.Text) {
				hash = record.Mix(hash, flat.Text)
			}
			continue
		}
		hash = record.Summary(hash*31+uint64(argument.marks&lasting), flat.Origins)
		hash = argument.identity(hash, earlier < mostExactCalls)
	}
	return hash
}

// A constant that picks a branch is a short word.
const longestSelector = 32

// selector returns a constant argument's text, or nothing for any other value.
func (v *value) selector() string {
	if !v.is(literal) || len(v.Text) > longestSelector || strings.Contains(v.Text, " ") {
		return ""
	}
	return v.Text
}

// identity adds what tells two arguments apart, besides their origins.
func (v *value) identity(hash uint64, exactly bool) uint64 {
	switch {
	case v.function != nil:
		return hash*31 + uint64(v.function.node.Start) + uint64(v.function.scope.born)<<20
	case v.isList() || v.isMapping():
		for _, member := range v.object.members() {
			if member.object == nil {
				hash = member.identity(hash, exactly)
			}
		}
		return hash
	case exactly || record.Interest(v.Text) > 1 || looksEncoded(v.Text) || isHTTPMethod(v.Text) || isSecretName(v.Text):
		hash = record.Mix(hash, v.Text)
	}
	if v.target != nil {
		hash = record.Mix(hash, v.target.Text)
	}
	return record.Mix(hash, v.name)
}

func looksEncoded(text string) bool {
	return len(text) >= 24 && !strings.ContainsAny(text[:24], " .,:_")
}

// takesSelf is also true of a plain Python function that was made a method later.
func (fn *function) takesSelf(receiver *value) bool {
	return fn.node.TakesSelf || fn.unit.isPython() && receiver.object != nil && receiver.object.class != nil &&
		len(fn.node.Parameters) > 0 && dotted(fn.node.Parameters[0].Target) == "self"
}

// bind gives the parameters their values.
func (f *frame) bind(callee *value, c *call) {
	fn := callee.function
	args := c.args
	if receiver := callee.receiver; receiver != nil && fn.takesSelf(receiver) {
		args = append([]*value{receiver}, args...)
	} else if receiver != nil && !f.unit.isPython() {
		f.scope.values.put("this", receiver)
	}
	if fn.owner != nil && len(fn.owner.bases) > 0 && callee.receiver != nil {
		f.scope.values.put("super", bound(fn.owner.bases[0], callee.receiver).marked(inherited))
	}
	for i, parameter := range fn.node.Parameters {
		name, _ := parameter.Target.(*ir.Name)
		v, others := nothing, c.others
		if others == nil && c.supplies != 0 && (parameter.Rest || parameter.Keywords) {
			others = scalar(record.Sourced(c.supplies, "the arguments", f.span(parameter.Target)))
		}
		switch {
		case parameter.Rest:
			v = f.newList(slices.Clone(args[min(i, len(args)):])...)
			v.object.rest, args = others, nil
		case parameter.Keywords:
			v = f.newMapping()
			v.object.base = others
			for _, keyword := range c.keywords {
				v.object.put(keyword.name, keyword.value)
			}
		case i < len(args):
			v = args[i]
		case name != nil:
			v = c.keyword(name.Name)
		}
		f.node = parameter.Target
		if !v.given() {
			v = f.missingArgument(parameter, name, c)
		} else if v.Has(followed) && fn.node.Name != "" && name != nil {
			v = v.withOrigins(record.Passing(v.Origins, fact.Step{Span: f.span(name), Label: "arrives in " + fn.node.Name + " as " + name.Name}))
		}
		f.assign(parameter.Target, v, true)
		if name != nil && i < len(args) && v.selector() != "" {
			if f.arguments == nil {
				f.arguments = map[string]*value{}
			}
			f.arguments[name.Name] = v
		}
	}
}

func (f *frame) missingArgument(parameter ir.Parameter, name *ir.Name, c *call) *value {
	var fallback *value
	if parameter.Default != nil {
		fallback = f.eval(parameter.Default)
		f.node = parameter.Target
	}
	var supplied *value
	switch {
	case c.supplies != 0 && name != nil:
		supplied = scalar(record.Sourced(c.supplies, name.Name, f.span(name))).marked(flagMarks(name.Name))
		if fallback != nil && fallback.is(number|truthy|falsy) && !fallback.is(null) || parameter.Numeric {
			supplied = measure(supplied)
		}
		if fallback == yes {
			// A confirmation that is given by default asks nobody.
			supplied = unknown.marked(flagMarks(name.Name) &^ (answer | insisted))
		}
	case c.supplies != 0:
		supplied = scalar(record.Sourced(c.supplies, "the arguments", f.span(parameter.Target)))
	case c.others != nil && name != nil && c.others.Has(fact.ToolInput):
		supplied = f.field(c.others, name.Name)
	case c.others != nil:
		supplied = c.others
	}
	if fallback == no && name != nil {
		fallback = no.marked(optIn)
	}
	if v := join(supplied, fallback); v != nil {
		return v
	}
	return nothing.marked(literal)
}

// walkUncalled follows a function with parameters that could be anything.
func (l *Interpreter) walkUncalled(fn *function) {
	f := &frame{Interpreter: l, unit: fn.unit, scope: fn.scope, context: fn.unit.Context, node: fn.node}
	callee := &value{Value: record.Unknown, function: fn}
	if fn.owner != nil {
		callee.receiver = f.sampleOf(fn.owner)
	}
	supplies := fact.Parameter
	if l.isOffered(fn) {
		supplies, f.context.Command = fact.Argument, fact.Command{Name: fn.node.Name, Span: f.span(fn.node).FirstLine(), IsFunction: true}
	}
	if !fn.body.walked {
		f.invoke(callee, &call{frame: f, supplies: supplies})
	}
	fn.body.walked = true
}
