package dataflow

import (
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/dataflow/record"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/lang/ir"
)

type class struct {
	node    *ir.Class
	members *scope
	bases   []*value
	// sample is the instance that uncalled methods are walked on.
	sample *value
}

const deepestInheritance = 8

func (f *frame) defineClass(node *ir.Class) *value {
	c := &class{node: node, members: f.newScope(f.scope), bases: f.evalAll(node.Bases)}
	c.members.owner = c
	outer := f.scope
	f.scope = c.members
	f.block(node.Body)
	f.scope = outer
	return &value{Value: record.Unknown, class: c}
}

func (c *class) find(name string, depth int) *value {
	if found := c.members.values.get(name); found != nil || depth == deepestInheritance {
		return found
	}
	for _, base := range c.bases {
		if base.class != nil {
			if found := base.class.find(name, depth+1); found != nil {
				return found
			}
		}
	}
	return nil
}

func (f *frame) classMember(of *value, name string) *value {
	found := of.class.find(name, 0)
	switch {
	case found == nil && name == "prototype":
		return of
	case found == nil:
		return unknown
	case found.function == nil:
		return found
	case of.is(inherited):
		return bound(found, of.receiver)
	}
	if parameters := found.function.node.Parameters; found.function.node.TakesSelf && len(parameters) > 0 && dotted(parameters[0].Target) == "self" {
		return found
	}
	return bound(found, of)
}

func (f *frame) instanceMember(of *value, name string) *value {
	c := of.object.class
	found := c.find(name, 0)
	switch {
	case found != nil && found.function != nil && found.function.isProperty:
		return f.callWith(bound(found, of))
	case found != nil || len(c.bases) == 0:
		return found
	case strings.HasSuffix(c.bases[0].name, "RequestHandler") && (name == "path" || name == "rfile" || name == "headers"):
		return scalar(record.Sourced(fact.ToolInput, "the request", f.span(f.node)))
	}
	return nil
}

func (c *class) constructor() *value {
	for _, name := range []string{"__init__", "constructor"} {
		if found := c.find(name, 0); found != nil && found.function != nil {
			return found
		}
	}
	return nil
}

// construct makes an instance, or with super() goes on with the current one.
func (f *frame) construct(of *value, c *call) *value {
	if of.is(inherited) && f.unit.isPython() {
		return of
	}
	instance := of.receiver
	if !of.is(inherited) {
		instance = f.newMapping()
		instance.object.class = of.class
		if of.class.sample == nil {
			of.class.sample = instance
		}
	}
	if constructor := of.class.constructor(); constructor != nil {
		f.invoke(bound(constructor, instance), c)
		// A call that was not followed again has set no fields.
		if o := instance.object; o != nil && len(o.keys) == 0 && of.class.sample != nil {
			o.merge(of.class.sample)
		}
		return instance
	}
	if instance.object == nil {
		return instance
	}
	// A data class takes its fields in the order of its body.
	args := c.args
	for _, node := range of.class.node.Body {
		if field, ok := node.(*ir.Assign); ok && len(args) > 0 {
			instance.object.put(dotted(field.Target), f.placed(args[0], c.node, dotted(field.Target)))
			args = args[1:]
		}
	}
	for _, keyword := range c.keywords {
		instance.object.put(keyword.name, f.placed(keyword.value, c.node, keyword.name))
	}
	instance.object.base = c.others
	return instance
}

func (f *frame) sampleOf(c *class) *value {
	if c.sample == nil {
		f.construct(&value{Value: record.Unknown, class: c}, &call{frame: f, supplies: fact.Parameter})
	}
	return c.sample
}
