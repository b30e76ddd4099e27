package dataflow

import (
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/lang/ir"
	"github.com/skillvet/skillvet/scanner/internal/tables"
)

// fileNameTested finds a test that picks files of secrets out of a listing by
// their name, and returns the variable with the value that it then has.
func (f *frame) fileNameTested(test ir.Node) (variable string, narrowed *value) {
	switch test := test.(type) {
	case *ir.Binary:
		switch test.Operator {
		case ir.Or, ir.And:
			if variable, narrowed = f.fileNameTested(test.Left); variable != "" {
				return variable, narrowed
			}
			return f.fileNameTested(test.Right)
		case ir.Equal, ir.In:
			return f.narrow(test.Left, test.Right)
		default:
		}
	case *ir.Call:
		if method, ok := test.Callee.(*ir.Attribute); ok && len(test.Arguments) == 1 && strings.EqualFold(method.Name, "endswith") {
			return f.narrow(method.Of, test.Arguments[0].Value)
		}
	}
	return "", nil
}

func (f *frame) narrow(subject, wanted ir.Node) (string, *value) {
	name, isName := subject.(*ir.Name)
	if !isName {
		return "", nil
	}
	candidates := []ir.Node{wanted}
	if list, ok := wanted.(*ir.List); ok {
		candidates = list.Items
	}
	for _, candidate := range candidates {
		text, ok := candidate.(*ir.Literal)
		if !ok || !tables.Path(text.Text).Is(tables.CredentialStore|tables.EnvFile) {
			continue
		}
		if old := f.lookUp(f.scope, name.Name); old != nil && old.plain() && strings.HasSuffix(old.Text, fact.Hole) {
			return name.Name, old.retold(strings.TrimSuffix(old.Text, fact.Hole) + text.Text)
		}
	}
	return "", nil
}
