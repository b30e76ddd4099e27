package python

import (
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/lang/ir"
	"github.com/skillvet/skillvet/scanner/internal/lang/treesitter"
)

func (l *lowering) expression(n treesitter.Node) ir.Node {
	switch n.Kind() {
	case "identifier":
		return &ir.Name{At: at(n), Name: n.Text()}
	case "string":
		return l.text(n)
	case "concatenated_string":
		return &ir.Template{At: at(n), Parts: l.children(n)}
	case "integer", "float":
		return &ir.Literal{At: at(n), Kind: ir.Number, Text: n.Text()}
	case "true":
		return &ir.Literal{At: at(n), Kind: ir.True}
	case "false":
		return &ir.Literal{At: at(n), Kind: ir.False}
	case "none":
		return &ir.Literal{At: at(n), Kind: ir.Null}
	case "attribute":
		return &ir.Attribute{At: at(n), Of: l.lower(n.First()), Name: n.Field("attribute").Text()}
	case "subscript":
		of, key := l.lower(n.First()), n.Second()
		if key.Kind() == "slice" {
			return &ir.Slice{At: at(n), Of: of, Reverses: strings.ReplaceAll(key.Text(), " ", "") == "::-1"}
		}
		return &ir.Index{At: at(n), Of: of, Key: l.lower(key)}
	case "call":
		return l.call(n)
	case "list_splat", "dictionary_splat", "list_splat_pattern":
		return &ir.Spread{At: at(n), Of: l.lower(n.First())}
	case "binary_operator", "boolean_operator", "comparison_operator":
		left, right := n.First(), n.Second()
		return &ir.Binary{At: at(n), Operator: ir.OperatorOf(treesitter.Between(left, right)), Left: l.lower(left), Right: l.rest(n, right)}
	case "not_operator":
		return &ir.Not{At: at(n), Of: l.lower(n.First())}
	case "unary_operator":
		return &ir.Binary{At: at(n), Operator: ir.Subtract, Right: l.lower(n.First())}
	case "conditional_expression":
		parts := append(l.children(n), nil, nil, nil)
		return &ir.If{At: at(n), Test: parts[1], Then: parts[:1], Else: parts[2:3]}
	case "list", "tuple", "set", "expression_list", "pattern_list", "tuple_pattern", "list_pattern":
		return &ir.List{At: at(n), Items: l.children(n)}
	case "dictionary":
		mapping := &ir.Mapping{At: at(n)}
		for child := range n.Children() {
			mapping.Entries = append(mapping.Entries, l.entry(child))
		}
		return mapping
	case "list_comprehension", "set_comprehension", "generator_expression", "dictionary_comprehension":
		return l.comprehension(n)
	case "lambda":
		body := &ir.Exit{At: at(n), Kind: ir.Return, Value: l.lower(n.Field("body"))}
		return &ir.Function{At: at(n), Parameters: l.parameters(n.Field("parameters")), Body: []ir.Node{body}}
	case "yield":
		value := l.lower(n.First())
		if strings.HasPrefix(n.Text(), "yield from") {
			value = &ir.Spread{At: at(n), Of: value}
		}
		return &ir.Exit{At: at(n), Kind: ir.Yield, Value: value}
	}
	return l.statement(n)
}

// rest lowers an operator's right side. A chained comparison has several.
func (l *lowering) rest(n, right treesitter.Node) ir.Node {
	if right.Range().End == n.Range().End {
		return l.lower(right)
	}
	block := &ir.Block{At: at(n)}
	for child := range n.Children() {
		if child.Range().Start >= right.Range().Start {
			block.Body = append(block.Body, l.lower(child))
		}
	}
	return block
}

func (l *lowering) entry(n treesitter.Node) ir.Entry {
	if n.Kind() == "pair" {
		return ir.Entry{Key: l.lower(n.First()), Value: l.lower(n.Second())}
	}
	return ir.Entry{Value: l.lower(n)}
}

func (l *lowering) call(n treesitter.Node) ir.Node {
	call := &ir.Call{At: at(n), Callee: l.lower(n.First())}
	arguments := n.Field("arguments")
	if arguments.Kind() == "generator_expression" {
		call.Arguments = []ir.Argument{{Value: l.lower(arguments)}}
		return call
	}
	for child := range arguments.Children() {
		if child.Kind() == "keyword_argument" {
			call.Arguments = append(call.Arguments, ir.Argument{Name: child.First().Text(), Value: l.lower(child.Second())})
		} else {
			call.Arguments = append(call.Arguments, ir.Argument{Value: l.lower(child)})
		}
	}
	return call
}

var doubledBraces = strings.NewReplacer("{{", "{", "}}", "}")

func (l *lowering) text(n treesitter.Node) ir.Node {
	prefix := strings.ToLower(strings.TrimRight(n.First().Text(), `"'`))
	var parts []ir.Node
	for child := range n.Children() {
		switch child.Kind() {
		case "string_content":
			written := child.Text()
			if strings.Contains(prefix, "f") {
				written = doubledBraces.Replace(written)
			}
			if strings.Contains(prefix, "r") {
				parts = append(parts, &ir.Literal{At: at(n), Text: written})
			} else {
				parts = append(parts, ir.Quoted(at(n), written))
			}
		case "interpolation":
			parts = append(parts, l.lower(child.First()))
		}
	}
	switch {
	case len(parts) == 0:
		return &ir.Literal{At: at(n)}
	case len(parts) == 1 && !strings.Contains(prefix, "f"):
		return parts[0]
	}
	return &ir.Template{At: at(n), Parts: parts}
}

func (l *lowering) comprehension(n treesitter.Node) ir.Node {
	var item ir.Node
	if body := n.First(); body.Kind() == "pair" {
		item = &ir.List{At: at(body), Items: l.children(body)}
	} else {
		item = l.lower(body)
	}
	var outermost []ir.Node
	innermost := &outermost
	for clause := range n.Children() {
		switch clause.Kind() {
		case "for_in_clause":
			loop := &ir.Loop{At: at(n), Target: l.lower(clause.Field("left")), Over: l.lower(clause.Field("right")), Collects: outermost == nil}
			*innermost, innermost = []ir.Node{loop}, &loop.Body
		case "if_clause":
			filter := &ir.If{At: at(clause), Test: l.lower(clause.First())}
			*innermost, innermost = []ir.Node{filter}, &filter.Then
		}
	}
	*innermost = []ir.Node{&ir.Exit{At: at(n), Kind: ir.Yield, Value: item}}
	if n.Kind() == "dictionary_comprehension" {
		return &ir.Call{At: at(n), Callee: &ir.Name{At: at(n), Name: "dict"}, Arguments: []ir.Argument{{Value: outermost[0]}}}
	}
	return outermost[0]
}
