package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/skillvet/skillvet/scanner/internal/dataflow/record"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/tables"
	"github.com/skillvet/skillvet/scanner/report"
)

// answerName is the name of the origin that `read` gives to what a user typed
// at a prompt.
const answerName = "the user's answer"

// guardsOf says which safeguards a test is, for the code that it controls.
func (r *run) guardsOf(test syntax.Node) []fact.Guard {
	var guards []fact.Guard
	add := func(kind fact.GuardKind) {
		guards = append(guards, fact.Guard{Kind: kind, State: report.Enforced, Span: r.span(test).FirstLine()})
	}
	text := r.text(test)
	text = text[:min(len(text), 300)]
	_, isWord := test.(*syntax.Word)
	syntax.Walk(test, func(node syntax.Node) bool {
		if expansion, ok := node.(*syntax.ParamExp); ok && expansion.Param != nil {
			if tables.IsConsentFlag(tables.Words(expansion.Param.Value)) && !r.isAnswer(expansion.Param.Value) {
				add(fact.CallerFlag)
			}
			for _, value := range r.variables[expansion.Param.Value] {
				if origin, ok := value.From(fact.Argument); ok && origin.Name == answerName {
					add(fact.Confirmation)
				} else if ok && !isWord && r.testsWhole(test) {
					r.variables[expansion.Param.Value] = []fact.Value{{Text: value.Text, Origins: record.Treat(value.Origins, fact.Untrusted, fact.Checked)}}
				}
			}
		}
		return len(guards) == 0
	})
	if r.comparesDigest(test) {
		add(fact.Integrity)
	}
	lower := strings.ToLower(text)
	switch name, _, _ := strings.Cut(strings.TrimPrefix(lower, "! "), " "); {
	case r.functions[name] != nil && r.functions[name].asks():
		add(fact.Confirmation)
	case strings.Contains(lower, "$(date") && record.HasFixedDate(lower):
		add(fact.DateTrigger)
	}
	return guards
}

func (r *run) isAnswer(variable string) bool {
	origin, ok := record.Concat("", r.variables[variable]...).From(fact.Argument)
	return ok && origin.Name == answerName
}

// exits reports whether a list of statements ends by leaving.
func exits(list []*syntax.Stmt) bool {
	if len(list) == 0 {
		return false
	}
	switch command := list[len(list)-1].Cmd.(type) {
	case *syntax.Block:
		return exits(command.Stmts)
	case *syntax.CallExpr:
		return leaves(command) || len(command.Args) > 0 && command.Args[0].Lit() == "continue"
	}
	return false
}

func leaves(call *syntax.CallExpr) bool {
	if len(call.Args) == 0 {
		return false
	}
	name := call.Args[0].Lit()
	return name == "exit" || name == "return" || name == "die" || name == "break"
}

func exitsAnywhere(node syntax.Node) bool {
	found := false
	syntax.Walk(node, func(inner syntax.Node) bool {
		if call, ok := inner.(*syntax.CallExpr); ok && leaves(call) {
			found = true
		}
		return !found
	})
	return found
}

// asks reports whether a function reads an answer.
func (f *function) asks() bool {
	return strings.Contains((&run{unit: f.unit}).text(f.declaration), "read ")
}
