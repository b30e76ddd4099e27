package js

import (
	"path"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/lang/ir"
	"github.com/skillvet/skillvet/scanner/internal/lang/treesitter"
	"github.com/skillvet/skillvet/scanner/internal/source"
)

// ParseTypeScript lowers TypeScript, and leaves out its types.
func ParseTypeScript(code source.Excerpt) (*ir.Program, error) {
	// The extension says whether `<T>` opens an element or a cast. A fence does not.
	extension := ""
	if file := code.All().File; len(code.Text) == len(file.Text) {
		extension = strings.ToLower(path.Ext(file.Path))
	}
	switch {
	case extension == ".tsx":
		return parse(treesitter.TSX(), code)
	case extension == ".ts", extension == ".mts", extension == ".cts", !strings.Contains(code.Text, "</") && !strings.Contains(code.Text, "/>"):
		return parse(treesitter.TypeScript(), code)
	}
	program, err := parse(treesitter.TSX(), code)
	if err != nil || len(program.Errors) > 0 {
		if plain, err := parse(treesitter.TypeScript(), code); err == nil && len(plain.Errors) == 0 {
			return plain, nil
		}
	}
	return program, err
}

// typed lowers the nodes that only TypeScript has, and reports whether n is one.
func (l *lowering) typed(n treesitter.Node) (ir.Node, bool) {
	switch n.Kind() {
	case "as_expression", "satisfies_expression", "non_null_expression", "instantiation_expression":
		return l.lower(n.First()), true
	case "type_assertion":
		return l.lower(n.Second()), true
	case "enum_declaration":
		return declare(n, name(n.Field("name")), l.object(n.Field("body"))), true
	case "import_require_clause":
		return declare(n, name(n.First()), module(n)), true
	case "interface_declaration", "type_alias_declaration", "ambient_declaration", "function_signature", "method_signature",
		"abstract_method_signature", "index_signature", "type_arguments", "implements_clause":
		return nil, true
	}
	return nil, false
}

// typedParameter adds a parameter to a function. One with a modifier is also a field of the object.
func (l *lowering) typedParameter(function *ir.Function, n treesitter.Node) {
	pattern := n.Field("pattern")
	if pattern.Kind() == "this" {
		return
	}
	parameter := l.parameter(pattern)
	parameter.Default = l.lower(n.Field("value"))
	function.Parameters = append(function.Parameters, parameter)
	if pattern.Range().Start > n.Range().Start && pattern.Kind() == "identifier" {
		field := &ir.Attribute{At: at(n), Of: &ir.Name{At: at(n), Name: "this"}, Name: pattern.Text()}
		function.Body = append(function.Body, &ir.Assign{At: at(n), Target: field, Value: name(pattern)})
	}
	function.Body = append(function.Body, l.decorators(n)...)
}
