// Package python lowers Python to the interpreter's language.
package python

import (
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/lang/ir"
	"github.com/skillvet/skillvet/scanner/internal/lang/treesitter"
	"github.com/skillvet/skillvet/scanner/internal/source"
)

// Parse lowers code, keeping whatever parses around its errors.
func Parse(code source.Excerpt) (*ir.Program, error) {
	root, err := treesitter.Python().Parse(code.Text)
	if err != nil {
		return nil, err
	}
	program := &ir.Program{Code: code, Errors: root.Errors(), Comments: root.Comments()}
	if len(program.Errors) > 0 {
		joined, err := treesitter.Python().Parse(joinLines(code.Text))
		if err == nil && len(joined.Errors()) == 0 {
			root, program.Errors = joined, nil
		}
	}
	l := &lowering{program: program}
	l.program.Body = l.children(root)
	return l.program, nil
}

type lowering struct {
	program *ir.Program
	depth   int
	// outer lists the current function's global and nonlocal names.
	outer   []string
	inClass bool
}

func at(n treesitter.Node) ir.At { return ir.At(n.Range()) }

func (l *lowering) children(n treesitter.Node) []ir.Node {
	var nodes []ir.Node
	for child := range n.Children() {
		if node := l.lower(child); node != nil {
			nodes = append(nodes, node)
		}
	}
	return nodes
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

func (l *lowering) statement(n treesitter.Node) ir.Node {
	switch n.Kind() {
	case "assignment":
		value := l.lower(n.Field("right"))
		if value == nil && !l.inClass {
			return nil
		}
		return l.assign(n, l.lower(n.Field("left")), value)
	case "augmented_assignment":
		left, right := n.Field("left"), n.Field("right")
		target := l.lower(left)
		operator := ir.OperatorOf(strings.TrimSuffix(treesitter.Between(left, right), "="))
		return l.assign(n, target, &ir.Binary{At: at(n), Operator: operator, Left: target, Right: l.lower(right)})
	case "named_expression":
		return l.assign(n, l.lower(n.Field("name")), l.lower(n.Field("value")))
	case "as_pattern":
		return l.assign(n, l.lower(n.Field("alias")), l.lower(n.First()))
	case "function_definition", "class_definition", "decorated_definition":
		return l.definition(n)
	case "import_statement", "import_from_statement":
		return l.imports(n)
	case "global_statement", "nonlocal_statement":
		for name := range n.Children() {
			l.outer = append(l.outer, name.Text())
		}
		return nil
	case "if_statement":
		return l.conditional(n)
	case "match_statement":
		return l.match(n)
	case "assert_statement":
		test := l.lower(n.First())
		return &ir.If{At: at(n), Test: test, Else: []ir.Node{&ir.Exit{At: at(n), Kind: ir.Raise}}}
	case "for_statement", "while_statement":
		loop := &ir.Loop{At: at(n), Target: l.lower(n.Field("left")), Over: l.lower(n.Field("right")), Test: l.lower(n.Field("condition"))}
		loop.Body = l.children(n.Field("body"))
		return &ir.Block{At: at(n), Body: append([]ir.Node{loop}, l.children(n.Field("alternative"))...)}
	case "try_statement":
		return l.try(n)
	case "return_statement":
		return &ir.Exit{At: at(n), Kind: ir.Return, Value: l.lower(n.First())}
	case "raise_statement":
		return &ir.Exit{At: at(n), Kind: ir.Raise, Value: l.lower(n.First())}
	case "break_statement", "continue_statement":
		return &ir.Exit{At: at(n), Kind: ir.Skip}
	case "delete_statement":
		return l.assign(n, l.lower(n.First()), &ir.Literal{At: at(n), Kind: ir.Null})
	case "type", "future_import_statement", "pass_statement":
		return nil
	}
	body := l.children(n)
	if len(body) == 1 {
		return body[0]
	}
	return &ir.Block{At: at(n), Body: body}
}

func (l *lowering) assign(n treesitter.Node, target, value ir.Node) ir.Node {
	name, isName := target.(*ir.Name)
	return &ir.Assign{At: at(n), Target: target, Value: value, Declares: !isName || !slices.Contains(l.outer, name.Name)}
}

func (l *lowering) conditional(n treesitter.Node) ir.Node {
	branch := func(n treesitter.Node) *ir.If {
		return &ir.If{At: at(n), Test: l.lower(n.Field("condition")), Then: l.children(n.Field("consequence"))}
	}
	first := branch(n)
	last := first
	for child := range n.Children() {
		switch child.Kind() {
		case "elif_clause":
			next := branch(child)
			last.Else, last = []ir.Node{next}, next
		case "else_clause":
			last.Else = l.children(child.Field("body"))
		}
	}
	return first
}

// match becomes a chain of comparisons, which is how dispatch by name reads.
func (l *lowering) match(n treesitter.Node) ir.Node {
	subject := l.lower(n.Field("subject"))
	first := &ir.If{At: at(n), Test: subject}
	last := first
	for clause := range n.Field("body").Children() {
		pattern := clause.First()
		test := &ir.Binary{At: at(pattern), Operator: ir.Equal, Left: subject, Right: l.lower(pattern)}
		next := &ir.If{At: at(clause), Test: test, Then: l.children(clause.Field("consequence"))}
		last.Else, last = []ir.Node{next}, next
	}
	return first
}

func (l *lowering) try(n treesitter.Node) ir.Node {
	try := &ir.Try{At: at(n)}
	block := &ir.Block{At: at(n), Body: []ir.Node{try}}
	for child := range n.Children() {
		switch child.Kind() {
		case "block", "else_clause":
			try.Body = append(try.Body, l.children(child)...)
		case "finally_clause":
			block.Body = append(block.Body, l.children(child)...)
		default:
			try.Handlers = append(try.Handlers, &ir.Block{At: at(child), Body: l.children(child)})
		}
	}
	return block
}

func (l *lowering) imports(n treesitter.Node) ir.Node {
	block := &ir.Block{At: at(n)}
	from := n.Field("module_name")
	for child := range n.Children() {
		if child.Kind() == "wildcard_import" {
			return &ir.Import{At: at(n), Module: from.Text(), Star: true}
		}
		if child.Role() != "name" {
			continue
		}
		name, alias := child.Text(), child.Text()
		if child.Kind() == "aliased_import" {
			name, alias = child.Field("name").Text(), child.Field("alias").Text()
		} else if !from.Exists() {
			// `import a.b` binds a.
			name, _, _ = strings.Cut(name, ".")
			alias = name
		}
		var value ir.Node = &ir.Import{At: at(n), Module: name}
		if from.Exists() {
			value = &ir.Attribute{At: at(n), Of: &ir.Import{At: at(n), Module: from.Text()}, Name: name}
		}
		block.Body = append(block.Body, l.assign(n, &ir.Name{At: at(child), Name: alias}, value))
	}
	return block
}

func (l *lowering) definition(n treesitter.Node) ir.Node {
	var decorators []ir.Node
	static := false
	if n.Kind() == "decorated_definition" {
		for child := range n.Children() {
			if child.Kind() == "decorator" {
				static = static || child.First().Text() == "staticmethod"
				decorators = append(decorators, l.lower(child.First()))
			}
		}
		n = n.Field("definition")
	}
	name := &ir.Name{At: at(n.Field("name")), Name: n.Field("name").Text()}
	outer, inClass := l.outer, l.inClass
	l.outer, l.inClass = nil, n.Kind() == "class_definition"
	body := l.children(n.Field("body"))
	var value ir.Node
	if l.inClass {
		value = &ir.Class{At: at(n), Name: name.Name, Bases: l.children(n.Field("superclasses")), Body: body}
	} else {
		function := &ir.Function{At: at(n), Name: name.Name, Body: body, Decorators: decorators, TakesSelf: inClass && !static}
		function.Parameters = l.parameters(n.Field("parameters"))
		if len(body) > 0 {
			if doc, ok := body[0].(*ir.Literal); ok {
				function.Doc = doc.Text
			}
		}
		value = function
	}
	l.outer, l.inClass = outer, inClass
	return l.assign(n, name, value)
}

func (l *lowering) parameters(n treesitter.Node) []ir.Parameter {
	var parameters []ir.Parameter
	for child := range n.Children() {
		parameter := ir.Parameter{Default: l.lower(child.Field("value"))}
		declared := child.Field("type").Text()
		parameter.Numeric = declared == "int" || declared == "float" || declared == "bool" || strings.HasPrefix(declared, "Literal[")
		name := child
		for name.Exists() && name.Kind() != "identifier" {
			parameter.Rest = parameter.Rest || name.Kind() == "list_splat_pattern"
			parameter.Keywords = parameter.Keywords || name.Kind() == "dictionary_splat_pattern"
			name = name.First()
		}
		if name.Exists() {
			parameter.Target = &ir.Name{At: at(name), Name: name.Text()}
			parameters = append(parameters, parameter)
		}
	}
	return parameters
}
