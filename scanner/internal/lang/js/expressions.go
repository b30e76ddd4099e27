package js

import (
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/lang/ir"
	"github.com/skillvet/skillvet/scanner/internal/lang/treesitter"
)

func (l *lowering) expression(n treesitter.Node) ir.Node {
	switch n.Kind() {
	case "identifier", "this", "super", "import", "shorthand_property_identifier_pattern":
		return name(n)
	case "string":
		text := n.Text()
		return ir.Quoted(at(n), text[min(1, len(text)):max(len(text)-1, min(1, len(text)))])
	case "template_string":
		return l.template(n)
	case "number":
		return &ir.Literal{At: at(n), Kind: ir.Number, Text: n.Text()}
	case "true":
		return &ir.Literal{At: at(n), Kind: ir.True}
	case "false":
		return &ir.Literal{At: at(n), Kind: ir.False}
	case "null", "undefined":
		return &ir.Literal{At: at(n), Kind: ir.Null}
	case "regex":
		return &ir.Call{At: at(n), Callee: &ir.Name{At: at(n), Name: "RegExp"}, Arguments: []ir.Argument{{Value: &ir.Literal{At: at(n), Text: n.First().Text()}}}}
	case "member_expression":
		return &ir.Attribute{At: at(n), Of: l.lower(n.First()), Name: n.Field("property").Text()}
	case "subscript_expression":
		return &ir.Index{At: at(n), Of: l.lower(n.First()), Key: l.lower(n.Field("index"))}
	case "call_expression", "new_expression":
		return l.call(n)
	case "spread_element", "rest_pattern":
		return &ir.Spread{At: at(n), Of: l.lower(n.First())}
	case "assignment_expression":
		return &ir.Assign{At: at(n), Target: l.lower(n.First()), Value: l.lower(n.Second())}
	case "assignment_pattern", "object_assignment_pattern":
		return &ir.Binary{At: at(n), Operator: ir.Or, Left: l.lower(n.First()), Right: l.lower(n.Second())}
	case "augmented_assignment_expression":
		target := l.lower(n.First())
		operator := ir.OperatorOf(strings.TrimSuffix(treesitter.Between(n.First(), n.Second()), "="))
		return &ir.Assign{At: at(n), Target: target, Value: &ir.Binary{At: at(n), Operator: operator, Left: target, Right: l.lower(n.Second())}}
	case "update_expression":
		return &ir.Assign{At: at(n), Target: l.lower(n.First())}
	case "binary_expression":
		if treesitter.Between(n.First(), n.Second()) == "<" && strings.HasPrefix(n.Second().Text(), "!--") {
			// In a script, this starts a comment, so the rest is not what the tree says.
			l.program.Errors = append(l.program.Errors, n.Range())
		}
		return &ir.Binary{At: at(n), Operator: ir.OperatorOf(treesitter.Between(n.First(), n.Second())), Left: l.lower(n.First()), Right: l.lower(n.Second())}
	case "unary_expression":
		return l.unary(n)
	case "ternary_expression":
		return &ir.If{At: at(n), Test: l.lower(n.First()), Then: l.body(n.Field("consequence")), Else: l.body(n.Field("alternative"))}
	case "array", "array_pattern":
		return l.array(n)
	case "object", "object_pattern":
		return l.object(n)
	case "arrow_function", "function_expression", "function", "generator_function":
		return l.function(n)
	case "class":
		return l.class(n)
	case "yield_expression":
		return &ir.Exit{At: at(n), Kind: ir.Yield, Value: l.lower(n.First())}
	}
	return l.statement(n)
}

func (l *lowering) unary(n treesitter.Node) ir.Node {
	operand := l.lower(n.First())
	switch text := n.Text(); {
	case strings.HasPrefix(text, "!"):
		return &ir.Not{At: at(n), Of: operand}
	case strings.HasPrefix(text, "delete"):
		return &ir.Assign{At: at(n), Target: operand, Value: &ir.Literal{At: at(n), Kind: ir.Null}}
	}
	return &ir.Binary{At: at(n), Operator: ir.Subtract, Right: operand}
}

func (l *lowering) array(n treesitter.Node) ir.Node {
	list := &ir.List{At: at(n), Items: l.children(n)}
	// Holes, as in `[, , first]`, have no node of their own.
	if first := n.First(); first.Exists() && n.Kind() == "array_pattern" {
		holes := strings.Count(n.Text()[:first.Range().Start-n.Range().Start], ",")
		list.Items = append(make([]ir.Node, holes), list.Items...)
	}
	return list
}

func (l *lowering) call(n treesitter.Node) ir.Node {
	call := &ir.Call{At: at(n), Callee: l.lower(n.First())}
	if stray := n.Second(); stray.Kind() == "ERROR" {
		// In another language's `import url(…)`, the arguments are not the first word's.
		call.Callee = l.lower(stray)
	}
	arguments := n.Field("arguments")
	if arguments.Kind() == "template_string" {
		call.Arguments = []ir.Argument{{Name: ir.Tagged, Value: l.lower(arguments)}}
		return call
	}
	for child := range arguments.Children() {
		call.Arguments = append(call.Arguments, ir.Argument{Value: l.lower(child)})
	}
	return call
}

func (l *lowering) template(n treesitter.Node) ir.Node {
	template := &ir.Template{At: at(n)}
	text, offset := n.Text(), n.Range().Start
	done := min(1, len(text))
	literal := func(end int) {
		if end > done {
			template.Parts = append(template.Parts, ir.Quoted(at(n), text[done:end]))
		}
	}
	for child := range n.Children() {
		if child.Kind() == "template_substitution" {
			literal(child.Range().Start - offset)
			template.Parts = append(template.Parts, l.lower(child.First()))
			done = child.Range().End - offset
		}
	}
	literal(len(text) - 1)
	return template
}

func (l *lowering) object(n treesitter.Node) ir.Node {
	mapping := &ir.Mapping{At: at(n)}
	key := func(n treesitter.Node) ir.Node {
		if kind := n.Kind(); kind == "string" || kind == "computed_property_name" {
			return l.lower(n)
		}
		return &ir.Literal{At: at(n), Text: n.Text()}
	}
	for child := range n.Children() {
		var entry ir.Entry
		switch child.Kind() {
		case "pair", "pair_pattern", "enum_assignment":
			entry = ir.Entry{Key: key(child.First()), Value: l.lower(child.Second())}
		case "shorthand_property_identifier", "shorthand_property_identifier_pattern":
			entry = ir.Entry{Key: key(child), Value: name(child)}
		case "object_assignment_pattern":
			entry = ir.Entry{Key: key(child.First()), Value: l.lower(child)}
		case "method_definition":
			entry = ir.Entry{Key: key(child.Field("name")), Value: l.function(child)}
		default:
			entry = ir.Entry{Value: l.lower(child)}
		}
		mapping.Entries = append(mapping.Entries, entry)
	}
	return mapping
}
