package dataflow

import (
	"slices"

	"github.com/skillvet/skillvet/scanner/internal/dataflow/record"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/lang/ir"
	"github.com/skillvet/skillvet/scanner/internal/source/deobfuscate"
)

// settler is the resolve function of a promise; its field "value" collects.
const settler = "#resolve"

func collectionRows() modelGroup {
	return modelGroup{
		python: rows{
			"list tuple set frozenset sorted iter collections.deque": newCollection,
			"reversed": func(c *call) *value { return c.reversed(c.arg(0)) },
			"dict vars {,dataclasses.}asdict collections.{OrderedDict,defaultdict,Counter} types.SimpleNamespace": newDictionary,
			"next min max random.choice": func(c *call) *value { return element(c.arg(0)) },
			"enumerate": func(c *call) *value {
				return c.mapped(c.arg(0), func(item *value) *value { return c.newList(unknown, item) })
			},
			"zip": func(c *call) *value { return c.listOf(c.newList(element(c.arg(0)), element(c.arg(1)))) },
			"map": func(c *call) *value {
				return c.mapped(c.arg(1), func(item *value) *value { return c.callWith(c.arg(0), item) })
			},
			"filter": func(c *call) *value { return c.arg(1) },
			"asyncio.{run,create_task,wait_for} functools.partial": first,
			"asyncio.gather":    func(c *call) *value { return c.newList(c.all()...) },
			"asyncio.to_thread": func(c *call) *value { return c.callWith(c.arg(0), c.args[min(1, len(c.args)):]...) },
			"super":             gives(unknown),
		},
		script: rows{
			"Set Array.from Promise.{all,allSettled}":                  newCollection,
			"Map WeakMap FormData Headers Object.{fromEntries,create}": newDictionary,
			"Object.assign":  assignAll,
			"Object.entries": func(c *call) *value { return c.entries(c.arg(0)) },
			"Object.values":  func(c *call) *value { return c.values(c.arg(0)) },
			"Object.keys":    func(c *call) *value { return c.keys(c.arg(0)) },
			"Promise":        newPromise,
			"Blob File":      blurs,
			settler:          func(c *call) *value { c.receiver.object.rest = join(c.receiver.object.rest, c.arg(0)); return nothing },
		},
		methods: rows{
			"append push add unshift insert appendleft": addItem,
			"extend concat":               extendList,
			"update":                      onObject(func(c *call) *value { c.receiver.object.merge(newDictionary(c)); return nothing }),
			"set setdefault":              onObject(setMember),
			"get pop":                     getMember,
			"has includes":                contains,
			"delete clear remove discard": onObject(measures),
			"items entries":               onData(func(c *call) *value { return c.entries(c.receiver) }),
			"values":                      onData(func(c *call) *value { return c.values(c.receiver) }),
			"keys":                        onData(func(c *call) *value { return c.keys(c.receiver) }),
			"copy to_dict model_dump dict toJSON sort flat": onData(itself),
			"slice splice":         onData(sliceOf),
			"reverse":              onData(func(c *call) *value { return c.reversed(c.receiver) }),
			"shift at":             onData(func(c *call) *value { return element(c.receiver) }),
			"map flatMap forEach":  withCallback(func(c *call) *value { return c.mapped(c.receiver, c.applyCallback) }),
			"filter":               withCallback(func(c *call) *value { c.applyCallback(element(c.receiver)); return c.receiver }),
			"find findLast":        withCallback(findItem),
			"some every findIndex": withCallback(func(c *call) *value { return measure(c.applyCallback(element(c.receiver))) }),
			"reduce":               withCallback(reduce),
			"then":                 then,
			"catch finally":        func(c *call) *value { c.runCallbacks(unknown); return c.receiver },
			"bind":                 bindFunction,
			"call apply":           callFunction,
		},
	}
}

func onObject(apply model) model {
	return func(c *call) *value {
		if c.receiver.object == nil || c.receiver.object.class != nil || c.receiver.name != "" {
			return nil
		}
		return apply(c)
	}
}

func onData(apply model) model {
	return func(c *call) *value {
		if c.receiver.is(imported) {
			return nil
		}
		return apply(c)
	}
}

func withCallback(apply model) model {
	return func(c *call) *value {
		if c.unit.isPython() || !c.arg(0).callable() && c.arg(0).name == "" {
			return nil
		}
		return apply(c)
	}
}

func (c *call) applyCallback(item *value) *value { return c.callWith(c.arg(0), item, unknown) }

func newCollection(c *call) *value {
	from := c.arg(0)
	if from.name == listing || from.name == environment {
		return from
	}
	list := c.newList()
	if from.given() {
		for _, choice := range from.alternatives() {
			list.object.extend(choice)
		}
	}
	if !from.isList() {
		list.reopen()
	}
	return list
}

func newDictionary(c *call) *value {
	mapping := c.newMapping()
	if from := c.arg(0); from.isList() {
		mapping.object.rest = c.index(element(from), integer(1))
	} else if from.given() {
		mapping.object.merge(from)
	}
	for _, keyword := range c.keywords {
		mapping.object.put(keyword.name, keyword.value)
	}
	return mapping
}

func assignAll(c *call) *value {
	if c.arg(0).object == nil {
		return blurs(c)
	}
	for _, from := range c.args[min(1, len(c.args)):] {
		c.args[0].object.merge(from)
	}
	return c.arg(0)
}

func (c *call) mapped(over *value, apply func(*value) *value) *value {
	results := c.newList()
	if c.forEach(over, func(item *value) { results.object.add(apply(item)) }) {
		results.reopen()
	}
	return results
}

func (c *call) entries(of *value) *value {
	if !of.isMapping() {
		return c.listOf(c.newList(c.keyOf(of), element(of)))
	}
	pairs := c.newList()
	for _, key := range of.object.keys {
		pairs.object.add(c.newList(text(key), of.object.fields[key]))
	}
	if other := join(of.object.rest, of.object.base); other != nil {
		pairs.object.rest = c.newList(unknown, element(c.newList(other)))
	}
	return pairs
}

// keyOf is any key of an opaque mapping. The names of secrets are not secret.
func (c *call) keyOf(of *value) *value {
	if of.name == environment {
		return unknown.marked(anyVariable)
	}
	return scalar(fact.Value{Text: fact.Hole, Origins: record.Without(of.Origins, fact.Secrets|fact.Private)})
}

func (c *call) values(of *value) *value {
	if of.object == nil {
		return c.listOf(element(of))
	}
	return c.newList(of.object.members()...)
}

func (c *call) keys(of *value) *value {
	if !of.isMapping() || len(of.object.keys) == 0 {
		return c.listOf(c.keyOf(of))
	}
	keys := c.newList()
	for _, key := range of.object.keys {
		keys.object.add(text(key))
	}
	return keys
}

func (c *call) reversed(of *value) *value {
	if of.isList() {
		items := slices.Clone(of.object.items)
		slices.Reverse(items)
		list := c.newList(items...)
		list.object.rest = of.object.rest
		if len(items) > 3 && !slices.ContainsFunc(items, func(item *value) bool { return len(item.Text) != 1 || item.is(number) }) {
			list.Origins = []fact.Origin{{Class: fact.Decoded, Name: string(deobfuscate.Reversed), Span: c.span(c.node)}}
		}
		return list
	}
	if of.exact() {
		return c.decode(deobfuscate.Reversed, of)
	}
	return blur(of)
}

func sliceOf(c *call) *value {
	if c.receiver.isList() {
		return c.listOf(element(c.receiver))
	}
	return partOf(c.receiver)
}

func addItem(c *call) *value {
	o := c.receiver.object
	if o == nil || o.class != nil || c.receiver.name != "" || len(c.args) == 0 {
		return nil
	}
	switch {
	case !o.isList:
		o.rest = join(o.rest, blur(c.all()...))
	case c.method == "insert":
		o.add(c.arg(1))
	default:
		for _, item := range c.all() {
			if c.branch != nil && c.branch.optIn {
				item = joinByFlag(item, nothing)
			}
			o.add(item)
		}
	}
	return nothing
}

func extendList(c *call) *value {
	if !c.receiver.isList() {
		return nil
	}
	if c.method == "concat" {
		return c.sum(c.receiver, c.arg(0))
	}
	c.receiver.object.extend(c.arg(0))
	return nothing
}

func setMember(c *call) *value {
	o, key, v := c.receiver.object, c.arg(0), c.arg(1)
	if !key.exact() {
		o.rest = join(o.rest, v)
	} else if c.method == "set" || o.fields[key.Text] == nil {
		c.update(o, key.Text, v)
	}
	return c.index(c.receiver, key)
}

func getMember(c *call) *value {
	of, key := c.receiver, c.arg(0)
	switch {
	case of.is(imported) || of.object != nil && of.object.class != nil:
		return nil
	case !key.given():
		return element(of)
	case of.name != "" && of.name != environment:
		of = blur(of)
	}
	if node, ok := c.node.(*ir.Call); ok && len(node.Arguments) > 0 {
		c.dispatchThrough(of, node.Arguments[0].Value)
	}
	member := join(c.index(of, key), c.arg(1, "default")).marked(redeemed(key, c.receiver))
	if c.method == "pop" && of.isMapping() && key.exact() && of.object.fields[key.Text] != nil {
		c.update(of.object, key.Text, nothing)
	}
	return member
}

func contains(c *call) *value { return compared(ir.In, c.arg(0), c.receiver) }

// findItem keeps each item apart, since a list of tools is searched by name.
func findItem(c *call) *value {
	test := c.applyCallback(element(c.receiver))
	if !test.is(toolName) || !c.receiver.isList() {
		return element(c.receiver)
	}
	byName := c.newMapping()
	for _, item := range c.receiver.object.items {
		byName.object.put(fieldOf(item, "name").Text, item)
	}
	return c.anyMember(byName, unknown.marked(toolName))
}

func reduce(c *call) *value {
	return join(c.arg(1), c.callWith(c.arg(0), c.arg(1), element(c.receiver)))
}

// A promise is treated as the value that it settles to.
func newPromise(c *call) *value {
	resolve := c.handle(settler, nothing)
	c.callWith(c.arg(0), resolve, unknown)
	return join(resolve.object.rest, unknown)
}

func then(c *call) *value {
	result := c.callWith(c.arg(0), c.receiver)
	c.callWith(c.arg(1), unknown)
	return result
}

func bindFunction(c *call) *value {
	if c.receiver.function != nil && c.arg(0).given() {
		return bound(c.receiver, c.arg(0))
	}
	if c.unit.isPython() {
		return nil
	}
	return c.receiver
}

func callFunction(c *call) *value {
	if c.unit.isPython() || c.receiver.function == nil && c.library()[c.receiver.name] == nil || len(c.args) == 0 {
		return nil
	}
	args := c.args[1:]
	if c.method == "apply" && c.arg(1).isList() {
		args = c.arg(1).object.members()
	}
	return c.callWith(bindFunction(c), args...)
}
