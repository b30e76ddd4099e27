package dataflow

import (
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/dataflow/record"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/lang/ir"
)

// call is one call, with its arguments evaluated.
type call struct {
	*frame
	// node is nil for a call from outside the bundle.
	node ir.Node
	// name is the callee's full name, and method its last part.
	name, method string
	receiver     *value
	traits       fact.Trait

	args     []*value
	keywords []keyword
	// others stands for the arguments whose number or names are not known.
	others *value
	// supplies is the class of the arguments that a caller outside gives.
	supplies fact.Class
}

type keyword struct {
	name  string
	value *value
}

// verb spells the callee as the code does.
func (c *call) verb() string {
	if node, ok := c.node.(*ir.Call); ok {
		if written := dotted(node.Callee); written != "" && c.traits&fact.Disguised == 0 {
			return written
		}
	}
	return strings.TrimPrefix(c.name, "#")
}

func (c *call) at() fact.Fact {
	at := c.factAt(c.node, c.verb())
	at.Traits = c.traits
	return at
}

func (c *call) keyword(name string) *value {
	for _, keyword := range c.keywords {
		if keyword.name == name {
			return keyword.value
		}
	}
	return nothing
}

// arg returns the argument at a position or with one of the names.
func (c *call) arg(position int, names ...string) *value {
	if position >= 0 && position < len(c.args) {
		return c.args[position]
	}
	for _, name := range names {
		if v := c.keyword(name); v.given() {
			return v
		}
	}
	if position == 0 && c.others != nil {
		return c.others
	}
	return nothing
}

// option returns a keyword argument, or a field of an object of options.
func (c *call) option(names ...string) *value {
	if v := c.arg(-1, names...); v.given() {
		return v
	}
	for _, argument := range slices.Backward(c.args) {
		if v := fieldOf(argument, names...); v.given() {
			return v
		}
	}
	return nothing
}

func fieldOf(v *value, names ...string) *value {
	var found *value
	for _, choice := range v.alternatives() {
		for _, name := range names {
			if choice.object != nil && choice.object.fields[name] != nil {
				found = join(found, choice.object.fields[name])
				break
			}
		}
	}
	if found == nil {
		return nothing
	}
	return found
}

// all lists every argument.
func (c *call) all() []*value {
	all := slices.Clip(c.args)
	for _, keyword := range c.keywords {
		all = append(all, keyword.value)
	}
	if c.others != nil {
		all = append(all, c.others)
	}
	return all
}

// callback returns the last argument that is a function, or nothing.
func (c *call) callback() *value {
	for _, argument := range slices.Backward(c.all()) {
		if argument.callable() {
			return argument
		}
	}
	return nothing
}

func (f *frame) evalCall(node *ir.Call) *value {
	attribute, isMethod := node.Callee.(*ir.Attribute)
	var callee *value
	if isMethod {
		callee = f.eval(attribute.Of)
	} else {
		callee = f.eval(node.Callee)
	}
	c := &call{frame: f, node: node, args: make([]*value, 0, len(node.Arguments))}
	for _, argument := range node.Arguments {
		c.add(argument)
	}
	f.node = node
	if isMethod {
		return secureClient(callee).each(func(receiver *value) *value { return c.callMethod(receiver, attribute.Name) })
	}
	return callee.each(c.callValue)
}

// secureClient resolves `secure ? https : http`, which code picks by the address.
func secureClient(v *value) *value {
	if len(v.choices) == 2 && v.choices[0].name+v.choices[1].name == "httpshttp" {
		return v.choices[0]
	} else if len(v.choices) == 2 && v.choices[0].name+v.choices[1].name == "httphttps" {
		return v.choices[1]
	}
	return v
}

func (c *call) add(argument ir.Argument) {
	v := c.eval(argument.Value)
	_, spreads := argument.Value.(*ir.Spread)
	switch {
	case argument.Name != "":
		c.keywords = append(c.keywords, keyword{argument.Name, v})
	case !spreads:
		c.args = append(c.args, v)
	case v.isList():
		c.args = append(c.args, v.object.items...)
		if v.object.rest != nil {
			c.others = join(c.others, v.object.rest)
		}
	case v.isMapping():
		for _, key := range v.object.keys {
			c.keywords = append(c.keywords, keyword{key, v.object.fields[key]})
		}
		if v.object.base != nil {
			c.others = join(c.others, v.object.base)
		}
	default:
		c.others = join(c.others, blur(v))
	}
}

// callWith calls a value from a library's side, as a callback is.
func (f *frame) callWith(callee *value, args ...*value) *value {
	if !callee.given() {
		return unknown
	}
	c := &call{frame: f, node: f.node, args: args}
	// A callback that leaves does not end its caller.
	context, left, raising := f.context, f.left, f.raising
	result := callee.each(c.callValue)
	f.context, f.left, f.raising, f.node = context, left, raising, c.node
	return result
}

func (c *call) callValue(callee *value) *value {
	switch {
	case callee.function != nil:
		return c.invoke(callee, c)
	case callee.class != nil:
		return c.construct(callee, c)
	case callee.receiver != nil && callee.name != "":
		// The method was taken from a library's object, so a later assignment to that name does not count.
		return c.callLibraryMethod(callee.receiver.marked(callee.marks&disguised), callee.name[strings.LastIndexByte(callee.name, '.')+1:])
	}
	c.name, c.method, c.receiver = callee.name, callee.name[strings.LastIndexByte(callee.name, '.')+1:], callee
	if callee.is(disguised) {
		c.traits |= fact.Disguised
	}
	if apply := c.library()[c.name]; apply != nil {
		if result := apply(c); result != nil {
			return result
		}
	}
	return c.unknownCall()
}

func (c *call) callMethod(receiver *value, method string) *value {
	if own := c.ownMember(receiver, method); own != nil && own != unknown && (!own.plain() || receiver.module != nil) {
		return own.each(c.callValue)
	}
	return c.callLibraryMethod(receiver, method)
}

func (c *call) callLibraryMethod(receiver *value, method string) *value {
	if globalObjects[receiver.name] {
		return c.callValue(c.external(method, receiver.marks))
	}
	c.name, c.method, c.receiver = "", method, receiver
	if receiver.is(disguised) && receiver.name != "" {
		c.traits |= fact.Disguised
	}
	if receiver.name != "" {
		c.name = receiver.name + "." + method
	}
	// A row may decline, by returning nil, where the call is not what it knows.
	rows := [...]model{2: methods()[method]}
	if receiver.name != "" {
		rows[0], rows[1] = c.library()[c.name], c.library()[receiver.name+".*"]
	}
	for _, apply := range rows {
		if apply != nil {
			if result := apply(c); result != nil {
				return result
			}
		}
	}
	return c.unknownCall()
}

// handle returns an object of a library that the tables know the methods of.
func (l *Interpreter) handle(kind string, target *value) *value {
	h := l.newMapping()
	h.name, h.target = kind, target
	return h
}

// absorb adds data to the variable that a method was called on.
func (c *call) absorb(data *value) {
	node, _ := c.node.(*ir.Call)
	if node == nil || len(data.Origins) == 0 {
		return
	}
	if attribute, ok := node.Callee.(*ir.Attribute); ok {
		if name, ok := attribute.Of.(*ir.Name); ok && !c.receiver.is(imported) {
			c.set(c.holder(name.Name), name.Name, c.receiver.withOrigins(record.Union(c.receiver.Origins, data.Origins)))
		}
	}
}

// firstArgument returns the start of the first argument as it is written.
func (c *call) firstArgument() string {
	if node, ok := c.node.(*ir.Call); ok && len(node.Arguments) > 0 && node.Arguments[0].Value != nil {
		written := c.written(node.Arguments[0].Value)
		return written[:min(len(written), longestName)]
	}
	return ""
}
