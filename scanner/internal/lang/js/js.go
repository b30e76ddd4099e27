// Package js lowers JavaScript and TypeScript to the interpreter's language.
package js

import (
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/lang/ir"
	"github.com/skillvet/skillvet/scanner/internal/lang/treesitter"
	"github.com/skillvet/skillvet/scanner/internal/source"
)

// Parse lowers JavaScript, keeping whatever parses around its errors.
func Parse(code source.Excerpt) (*ir.Program, error) { return parse(treesitter.JavaScript(), code) }

func parse(grammar *treesitter.Grammar, code source.Excerpt) (*ir.Program, error) {
	if strings.HasPrefix(code.Text, "#!") {
		// These end a #! line for JavaScript, and not for the grammar.
		line, _, _ := strings.Cut(code.Text, "\n")
		if at := strings.IndexAny(line, "\u2028\u2029"); at >= 0 {
			code = code.Rewritten(line[:at]+"\n  "+code.Text[at+len("\u2028"):], nil)
		}
	}
	root, err := grammar.Parse(code.Text)
	if err != nil {
		return nil, err
	}
	l := &lowering{program: &ir.Program{Code: code, Errors: root.Errors(), Comments: root.Comments()}}
	l.program.Body = l.children(root)
	slices.SortStableFunc(l.program.Errors, func(a, b source.Range) int { return a.Start - b.Start })
	return l.program, nil
}

type lowering struct {
	program *ir.Program
	depth   int
}

func at(n treesitter.Node) ir.At { return ir.At(n.Range()) }

func name(n treesitter.Node) *ir.Name { return &ir.Name{At: at(n), Name: n.Text()} }

func (l *lowering) children(n treesitter.Node) []ir.Node {
	var nodes []ir.Node
	for child := range n.Children() {
		if node := l.lower(child); node != nil {
			nodes = append(nodes, node)
		}
	}
	return nodes
}

// body lowers a block, or the single statement that stands for one.
func (l *lowering) body(n treesitter.Node) []ir.Node {
	if n.Kind() == "statement_block" {
		return l.children(n)
	}
	if node := l.lower(n); node != nil {
		return []ir.Node{node}
	}
	return nil
}

func (l *lowering) lower(n treesitter.Node) ir.Node {
	if !n.Exists() {
		return nil
	}
	if l.depth >= ir.DeepestNesting {
		l.program.TooDeep = true
		return nil
	}
	l.depth++
	node := l.expression(n)
	l.depth--
	return node
}

func declare(n treesitter.Node, target, value ir.Node) ir.Node {
	if function, ok := value.(*ir.Function); ok && function.Name == "" {
		if name, ok := target.(*ir.Name); ok {
			function.Name = name.Name
		}
	}
	return &ir.Assign{At: at(n), Target: target, Value: value, Declares: true}
}

func (l *lowering) statement(n treesitter.Node) ir.Node {
	switch n.Kind() {
	case "variable_declarator":
		if value := n.Field("value"); value.Exists() {
			return declare(n, l.lower(n.First()), l.lower(value))
		}
		return declare(n, l.lower(n.First()), &ir.Literal{At: at(n), Kind: ir.Null})
	case "function_declaration", "generator_function_declaration":
		function := l.function(n)
		function.Hoisted = true
		return declare(n, name(n.Field("name")), function)
	case "class_declaration", "abstract_class_declaration":
		return declare(n, name(n.Field("name")), l.class(n))
	case "import_statement":
		return l.imports(n)
	case "export_statement":
		return l.exports(n)
	case "if_statement":
		return &ir.If{At: at(n), Test: l.lower(n.Field("condition")), Then: l.body(n.Field("consequence")), Else: l.body(n.Field("alternative").First())}
	case "switch_statement":
		return l.cases(n)
	case "for_in_statement":
		return &ir.Loop{At: at(n), Target: l.lower(n.Field("left")), Over: l.lower(n.Field("right")), Body: l.body(n.Field("body"))}
	case "for_statement", "while_statement", "do_statement":
		loop := &ir.Loop{At: at(n), Test: l.lower(n.Field("condition"))}
		loop.Body = append(l.body(n.Field("increment")), l.body(n.Field("body"))...)
		return &ir.Block{At: at(n), Body: append(l.body(n.Field("initializer")), loop)}
	case "try_statement":
		try := &ir.Try{At: at(n), Body: l.body(n.Field("body"))}
		if handler := n.Field("handler"); handler.Exists() {
			caught := declare(handler, l.lower(handler.Field("parameter")), nil)
			try.Handlers = []ir.Node{&ir.Block{At: at(handler), Body: append([]ir.Node{caught}, l.body(handler.Field("body"))...)}}
		}
		return &ir.Block{At: at(n), Body: append([]ir.Node{try}, l.children(n.Field("finalizer"))...)}
	case "return_statement":
		return &ir.Exit{At: at(n), Kind: ir.Return, Value: l.lower(n.First())}
	case "throw_statement":
		return &ir.Exit{At: at(n), Kind: ir.Raise, Value: l.lower(n.First())}
	case "break_statement", "continue_statement":
		return &ir.Exit{At: at(n), Kind: ir.Skip}
	case "hash_bang_line", "empty_statement", "jsx_text", "regex":
		return nil
	}
	if node, ok := l.typed(n); ok {
		return node
	}
	body := l.children(n)
	if len(body) == 1 {
		return body[0]
	}
	return &ir.Block{At: at(n), Body: body}
}

// cases becomes a chain of comparisons, which is how dispatch by name reads.
func (l *lowering) cases(n treesitter.Node) ir.Node {
	subject := l.lower(n.Field("value"))
	first := &ir.If{At: at(n), Test: subject}
	last := first
	for clause := range n.Field("body").Children() {
		next := &ir.If{At: at(clause)}
		for child := range clause.Children() {
			if child.Role() == "value" {
				next.Test = &ir.Binary{At: at(child), Operator: ir.Equal, Left: subject, Right: l.lower(child)}
			} else if child.Kind() != "break_statement" {
				next.Then = append(next.Then, l.body(child)...)
			}
		}
		last.Else, last = []ir.Node{next}, next
	}
	return first
}

func module(n treesitter.Node) *ir.Import {
	return &ir.Import{At: at(n), Module: strings.Trim(n.Field("source").Text(), `"'`)}
}

// renamed returns the two names of `a as b`, or the one name twice.
func renamed(specifier treesitter.Node) (original, alias treesitter.Node) {
	if alias = specifier.Field("alias"); alias.Exists() {
		return specifier.First(), alias
	}
	return specifier.First(), specifier.First()
}

func (l *lowering) imports(n treesitter.Node) ir.Node {
	if n.First().Kind() == "import_require_clause" {
		return l.lower(n.First())
	}
	block := &ir.Block{At: at(n), Body: []ir.Node{module(n)}}
	bind := func(alias treesitter.Node, member string) {
		block.Body = append(block.Body, declare(n, name(alias), &ir.Attribute{At: at(n), Of: module(n), Name: member}))
	}
	for child := range n.First().Children() {
		switch child.Kind() {
		case "identifier":
			bind(child, "default")
		case "namespace_import":
			block.Body = append(block.Body, declare(n, name(child.First()), module(n)))
		case "named_imports":
			for specifier := range child.Children() {
				original, alias := renamed(specifier)
				bind(alias, original.Text())
			}
		}
	}
	return block
}

// exports treats every top-level name as exported, so only other names and
// re-exports need binding.
func (l *lowering) exports(n treesitter.Node) ir.Node {
	reexports := n.Field("source").Exists()
	switch clause := n.First(); {
	case clause.Kind() == "export_clause":
		block := &ir.Block{At: at(n)}
		for specifier := range clause.Children() {
			original, alias := renamed(specifier)
			var value ir.Node = name(original)
			if reexports {
				value = &ir.Attribute{At: at(n), Of: module(n), Name: original.Text()}
			}
			block.Body = append(block.Body, declare(n, name(alias), value))
		}
		return block
	case reexports:
		all := module(n)
		all.Star = true
		return all
	case strings.HasPrefix(n.Text(), "export default"):
		return declare(n, &ir.Name{At: at(n), Name: "default"}, l.lower(clause))
	}
	return &ir.Block{At: at(n), Body: l.children(n)}
}

func (l *lowering) function(n treesitter.Node) *ir.Function {
	function := &ir.Function{At: at(n), Name: n.Field("name").Text()}
	if only := n.Field("parameter"); only.Exists() {
		function.Parameters = []ir.Parameter{{Target: name(only)}}
	}
	for child := range n.Field("parameters").Children() {
		if kind := child.Kind(); kind == "required_parameter" || kind == "optional_parameter" {
			l.typedParameter(function, child)
		} else {
			function.Parameters = append(function.Parameters, l.parameter(child))
		}
	}
	if body := n.Field("body"); body.Kind() == "statement_block" {
		function.Body = append(function.Body, l.children(body)...)
	} else {
		function.Body = []ir.Node{&ir.Exit{At: at(body), Kind: ir.Return, Value: l.lower(body)}}
	}
	return function
}

func (l *lowering) parameter(n treesitter.Node) ir.Parameter {
	switch n.Kind() {
	case "assignment_pattern":
		return ir.Parameter{Target: l.lower(n.First()), Default: l.lower(n.Second())}
	case "rest_pattern":
		return ir.Parameter{Target: l.lower(n.First()), Rest: true}
	}
	return ir.Parameter{Target: l.lower(n)}
}

// decorators are expressions that run when what they decorate is defined.
func (l *lowering) decorators(n treesitter.Node) (nodes []ir.Node) {
	for child := range n.Children() {
		if child.Kind() == "decorator" {
			nodes = append(nodes, l.children(child)...)
		}
	}
	return nodes
}

func (l *lowering) class(n treesitter.Node) ir.Node {
	class := &ir.Class{At: at(n), Name: n.Field("name").Text(), Body: l.decorators(n)}
	for child := range n.Children() {
		if child.Kind() == "class_heritage" {
			class.Bases = l.children(child)
		}
	}
	for member := range n.Field("body").Children() {
		class.Body = append(class.Body, l.decorators(member)...)
		switch member.Kind() {
		case "method_definition":
			class.Body = append(class.Body, declare(member, name(member.Field("name")), l.function(member)))
		case "field_definition":
			class.Body = append(class.Body, declare(member, name(member.Field("property")), l.lower(member.Field("value"))))
		case "public_field_definition":
			class.Body = append(class.Body, declare(member, name(member.Field("name")), l.lower(member.Field("value"))))
		default:
			class.Body = append(class.Body, l.body(member)...)
		}
	}
	return class
}
