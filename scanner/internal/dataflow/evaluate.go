package dataflow

import (
	"path"
	"regexp"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/dataflow/record"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/lang/ir"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/internal/source/deobfuscate"
)

// frame is one walk over a top level or a function's body.
type frame struct {
	*Interpreter
	unit    *unit
	scope   *scope
	context fact.Context
	// node is the innermost expression that a fact may be located at.
	node ir.Node

	result  *value
	yielded *object
	// left says how the current branch has ended, if it has.
	left ending
	// raising lists the guards that protect the caller too, because the
	// function does not return when they fail.
	raising  []fact.Guard
	answered bool

	// body is the function being walked, and arguments the constants that it was called with.
	body      *body
	arguments map[string]*value
	// hasReturned is true once a return was certain; outerBranch is the branch that the call began in.
	hasReturned bool
	outerBranch *branch
}

type ending uint8

const (
	goesOn ending = iota
	returns
	raises
)

func (f *frame) span(node ir.Node) source.Span {
	if node == nil {
		return f.unit.All().FirstLine()
	}
	at := node.Position()
	return f.unit.code.Span(at.Start, at.End)
}

func (f *frame) written(node ir.Node) string {
	at := node.Position()
	return f.unit.code.Text[at.Start:at.End]
}

func (f *frame) factAt(node ir.Node, verb string) fact.Fact {
	return fact.Fact{Span: f.span(node), Context: f.context, Language: f.unit.Language, Verb: verb}
}

func isHoisted(node ir.Node) bool {
	if block, ok := node.(*ir.Block); ok && len(block.Body) == 1 {
		node = block.Body[0]
	}
	assignment, ok := node.(*ir.Assign)
	if !ok {
		return false
	}
	function, ok := assignment.Value.(*ir.Function)
	return ok && function.Hoisted
}

func (f *frame) block(nodes []ir.Node) *value {
	hoists := !f.unit.isPython() && len(nodes) > 1
	if hoists {
		for _, node := range nodes {
			if isHoisted(node) {
				f.eval(node)
			}
		}
	}
	last := nothing
	for _, node := range nodes {
		if !hoists || !isHoisted(node) {
			last = f.eval(node)
		}
	}
	return last
}

func (f *frame) eval(node ir.Node) *value {
	if f.unit.fuel--; f.unit.fuel < 0 {
		f.rec.Gap(fact.HitBound, f.unit.All().FirstLine(), "the code takes too many steps to follow")
		return unknown
	}
	switch node := node.(type) {
	case *ir.Name:
		return f.variable(node)
	case *ir.Literal:
		return f.literal(node)
	case *ir.Attribute:
		of := f.eval(node.Of)
		f.node = node
		return f.member(of, node.Name)
	case *ir.Call:
		return f.evalCall(node)
	case *ir.Assign:
		v := f.eval(node.Value)
		f.node = node
		f.assign(node.Target, v, node.Declares)
		return v
	case *ir.Template:
		return concat("", f.evalAll(node.Parts)...)
	case *ir.Index:
		of, key := f.eval(node.Of), f.eval(node.Key)
		f.node = node
		f.dispatchThrough(of, node.Key)
		return f.index(of, key)
	case *ir.Slice:
		return f.slice(node)
	case *ir.Spread:
		return f.eval(node.Of)
	case *ir.Binary:
		return f.binary(node)
	case *ir.Not:
		return negated(f.eval(node.Of))
	case *ir.List:
		return f.list(node)
	case *ir.Mapping:
		return f.mapping(node)
	case *ir.Function:
		return f.define(node)
	case *ir.Class:
		return f.defineClass(node)
	case *ir.Import:
		f.node = node
		module := f.importModule(node.Module)
		if node.Star {
			f.importAll(module)
		}
		return module
	case *ir.If:
		return f.conditional(node)
	case *ir.Loop:
		return f.loop(node)
	case *ir.Exit:
		return f.exit(node)
	case *ir.Try:
		return f.try(node)
	case *ir.Block:
		return f.block(node.Body)
	}
	return unknown
}

func (f *frame) evalAll(nodes []ir.Node) []*value {
	values := make([]*value, len(nodes))
	for i, node := range nodes {
		values[i] = f.eval(node)
	}
	return values
}

func (f *frame) variable(node *ir.Name) *value {
	if v := f.lookUp(f.scope, node.Name); v != nil {
		return v
	}
	f.node = node
	switch node.Name {
	case "__file__", "__filename":
		return text(record.OwnPath(f.unit.file))
	case "__dirname":
		return text(path.Dir(record.OwnPath(f.unit.file)))
	case "self", "this":
		return unknown
	}
	return f.named(node.Name, f.external(node.Name, 0))
}

var dateText = regexp.MustCompile(`^(20[2-9]\d([-/]\d\d?[-/]\d.*)?|[12]\d{9}(\d{3})?)$`)

func (f *frame) literal(node *ir.Literal) *value {
	switch node.Kind {
	case ir.True:
		return yes
	case ir.False:
		return no
	case ir.Null:
		return nothing.marked(literal)
	case ir.Disguised:
		origin := fact.Origin{Class: fact.Decoded, Name: string(deobfuscate.Escapes), Span: f.span(node)}
		return scalar(fact.Value{Text: node.Text, Origins: []fact.Origin{origin}})
	case ir.String, ir.Number:
	}
	v := text(node.Text)
	if node.Kind == ir.Number {
		v.marks = number
	} else if !record.IsExact(node.Text) {
		v.Text = strings.ReplaceAll(node.Text, fact.Hole, "...")
	}
	if len(node.Text) > 60 && strings.Count(node.Text, "\n") > 1 {
		f.readText(node, node.Text)
	} else if namesLaboratory(node.Text) {
		v.marks |= laboratory
	}
	if len(node.Text) >= 4 && len(node.Text) < 32 && (node.Text[0] == '1' || node.Text[0] == '2') && dateText.MatchString(node.Text) {
		v.marks |= fixedDate
	}
	return v
}

func (f *frame) slice(node *ir.Slice) *value {
	of := f.eval(node.Of)
	switch {
	case of.isList():
		return of
	case node.Reverses && of.exact():
		return scalar(record.Decode(deobfuscate.Reversed, of.Value, f.span(node)))
	}
	return partOf(of)
}

// partOf returns some characters of a text. A few of a key are how scripts show
// that it is set.
func partOf(v *value) *value { return v.treated(fact.APIKey, fact.Redacted).marked(shortened) }

func (f *frame) list(node *ir.List) *value {
	list := f.newList(make([]*value, 0, len(node.Items))...)
	for _, item := range node.Items {
		v := f.eval(item)
		list.marks |= v.marks & laboratory
		if _, spreads := item.(*ir.Spread); spreads {
			list.object.extend(v)
		} else if len(list.object.items) < mostItems {
			list.object.items = append(list.object.items, v)
		} else {
			list.object.add(v)
		}
	}
	return list
}

func (f *frame) mapping(node *ir.Mapping) *value {
	mapping := f.newMapping()
	o := mapping.object
	for _, entry := range node.Entries {
		if entry.Key == nil {
			o.merge(f.eval(entry.Value))
			continue
		}
		key, v := f.eval(entry.Key), f.eval(entry.Value)
		if key.exact() {
			o.put(key.Text, f.placed(v, entry.Value, key.Text))
		} else {
			o.rest = join(o.rest, v)
		}
	}
	if o.fields["description"] != nil && (o.fields["inputSchema"] != nil || o.fields["input_schema"] != nil) && o.fields["name"] != nil {
		f.declareTool(node, o.fields["name"].Text, o.fields["description"].Value)
	}
	return mapping
}

// placed notes on the way of sensitive data that it became a field.
func (f *frame) placed(v *value, at ir.Node, field string) *value {
	if at == nil || !v.Has(fact.Secrets|fact.Conversation|fact.Personal) {
		return v
	}
	step := fact.Step{Span: f.span(at).FirstLine(), Label: "becomes the field " + field[:min(len(field), longestName)]}
	return v.withOrigins(record.Passing(v.Origins, step))
}

// assign binds a value to a name, a member or a pattern.
func (f *frame) assign(target ir.Node, v *value, declares bool) {
	switch target := target.(type) {
	case *ir.Name:
		f.noteLookAlike(target)
		f.noteSecretArgument(target.Name, v)
		m := meaningOf(target.Name)
		if m.addresses {
			f.rec.Assigned(f.factAt(target, target.Name), target.Name, v.Value)
		}
		if m.caps {
			f.rec.SpendingCap(f.factAt(target, target.Name))
		}
		s := f.scope
		if !declares {
			s = f.holder(target.Name)
		}
		f.set(s, target.Name, f.named(target.Name, v))
	case *ir.Attribute:
		f.assignMember(target.Of, text(target.Name), v)
	case *ir.Index:
		f.assignMember(target.Of, f.eval(target.Key), v)
	case *ir.List:
		for i, item := range target.Items {
			f.assign(item, f.index(v, integer(int64(i))), declares)
		}
	case *ir.Mapping:
		for _, entry := range target.Entries {
			if entry.Key == nil {
				f.assign(entry.Value, v, declares)
			} else {
				f.assign(entry.Value, f.index(v, f.eval(entry.Key)), declares)
			}
		}
	case *ir.Spread:
		f.assign(target.Of, v, declares)
	case *ir.Binary:
		f.assign(target.Left, join(v, f.eval(target.Right)), declares)
	case *ir.Block:
		for _, inner := range target.Body {
			f.assign(inner, v, declares)
		}
	}
}

// dotted spells a chain of names, such as "self.client.delete", as written.
func dotted(node ir.Node) string {
	const longest = 6
	name := ""
	for range longest {
		switch n := node.(type) {
		case *ir.Name:
			return n.Name + name
		case *ir.Attribute:
			name, node = "."+n.Name+name, n.Of
		case *ir.Call:
			node = n.Callee
		case *ir.Index:
			node = n.Of
		default:
			return strings.TrimPrefix(name, ".")
		}
	}
	return strings.TrimPrefix(name, ".")
}
