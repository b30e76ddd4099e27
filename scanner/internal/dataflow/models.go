package dataflow

import (
	"strings"
	"sync"

	"github.com/skillvet/skillvet/scanner/internal/fact"
)

// model records what a call does and returns its value, or nil if the call
// turns out to be something else.
type model func(*call) *value

// rows maps names to a model. Names are separated by spaces, and a{b,c}
// stands for ab and ac. "kind.*" is every other method of a handle.
type rows map[string]model

// modelGroup is the part of the tables that covers one subject.
type modelGroup struct {
	python, script, both rows
	// methods apply to any receiver.
	methods rows
	values  map[string]supplier
}

// supplier returns a library's variable, such as sys.argv.
type supplier func(f *frame, name string) *value

type modelIndex struct {
	python, script, methods rows
	values                  map[string]supplier
	roots                   map[string]bool
}

// Models call back into the tables, so those are built on first use.
var (
	built     modelIndex
	buildOnce sync.Once
)

func allModels() *modelIndex {
	buildOnce.Do(func() {
		built = modelIndex{python: rows{}, script: rows{}, methods: rows{}, values: map[string]supplier{}, roots: map[string]bool{}}
		for _, c := range []modelGroup{entryRows(), commandRows(), serviceRows(), fileRows(), httpRows(), socketRows(), processRows(), textRows(), collectionRows(), systemRows()} {
			built.python.add(c.python, c.both)
			built.script.add(c.script, c.both)
			built.methods.add(c.methods)
			for names, supply := range c.values {
				for _, name := range expand(names) {
					built.values[name] = supply
				}
			}
		}
		for name := range built.python {
			if root, _, dotted := strings.Cut(name, "."); dotted {
				built.roots[root] = true
			}
		}
	})
	return &built
}

// add chains the models of a name that several rows have.
func (r rows) add(more ...rows) {
	for _, table := range more {
		for names, apply := range table {
			for _, name := range expand(names) {
				first := r[name]
				if r[name] = apply; first != nil {
					r[name] = func(c *call) *value {
						if result := first(c); result != nil {
							return result
						}
						return apply(c)
					}
				}
			}
		}
	}
}

func expand(names string) []string {
	var all []string
	for name := range strings.FieldsSeq(names) {
		before, rest, found := strings.Cut(name, "{")
		if !found {
			all = append(all, name)
			continue
		}
		choices, after, _ := strings.Cut(rest, "}")
		for choice := range strings.SplitSeq(choices, ",") {
			all = append(all, expand(before+choice+after)...)
		}
	}
	return all
}

func (f *frame) library() rows {
	if f.unit.isPython() {
		return allModels().python
	}
	return allModels().script
}

func methods() rows                      { return allModels().methods }
func libraryValues() map[string]supplier { return allModels().values }
func libraryRoots() map[string]bool      { return allModels().roots }

func first(c *call) *value    { return c.arg(0) }
func itself(c *call) *value   { return c.receiver }
func measures(c *call) *value { return measure(append(c.all(), c.receiver)...) }
func blurs(c *call) *value    { return blur(append(c.all(), c.receiver)...) }

func gives(v *value) model { return func(*call) *value { return v } }

func yields(class fact.Class) model {
	return func(c *call) *value {
		data := scalar(fact.Value{Text: fact.Hole, Origins: []fact.Origin{{Class: class, Name: c.verb(), Span: c.span(c.node)}}})
		c.runCallbacks(data)
		return data
	}
}

func entryRows() modelGroup {
	return modelGroup{
		both: rows{toolDecorator: applyToolDecorator},
		python: rows{
			"{,mcp.,mcp.types.,types.,langchain.tools.,langchain.agents.,langchain_core.tools.}Tool": describeTool,
			"{,pydantic.}Field": describeParameter,
		},
		script: rows{
			"{,ai.,@anthropic-ai/claude-agent-sdk.,@openai/agents.,@langchain/core/tools.}tool": registerTool,
			"{http,https}.createServer": serve,
		},
		methods: rows{
			"tool add_tool addTool registerTool register_tool": registerTool,
			"setRequestHandler":             setRequestHandler,
			"get post put patch delete all": route,
			"describe":                      describeParameter,
			"action":                        commandAction,
		},
	}
}
