package condition

import (
	"fmt"
	"time"

	"github.com/expr-lang/expr/ast"
)

// stepFunction has a space, so that no condition can name it.
const stepFunction = "loop step"

// instrument sends the result of every loop's body through step. Expr bounds
// memory but not time, and does not say which items made a condition hold.
type instrument struct{}

func (instrument) Visit(node *ast.Node) {
	loop, ok := (*node).(*ast.BuiltinNode)
	if !ok {
		return
	}
	body, ok := loop.Arguments[len(loop.Arguments)-1].(*ast.PredicateNode)
	if !ok {
		return
	}
	// The walk is bottom-up, so inner loops are done. Their items are not matches.
	walk(body.Node, func(inner ast.Node) {
		if call, ok := inner.(*ast.CallNode); ok {
			call.Arguments[2] = &ast.NilNode{}
		}
	})
	if loop.Name == "all" {
		body.Node = &ast.UnaryNode{Operator: "not", Node: body.Node}
	}
	body.Node = &ast.CallNode{
		Callee:    &ast.IdentifierNode{Value: stepFunction},
		Arguments: []ast.Node{&ast.IdentifierNode{Value: "$env"}, body.Node, &ast.PointerNode{}},
	}
	// These three stop at the first match, and a waiver must be bound to every one.
	if operator, ok := map[string]string{"any": ">", "none": "==", "all": "=="}[loop.Name]; ok {
		loop.Name = "count"
		ast.Patch(node, &ast.BinaryNode{Operator: operator, Left: loop, Right: &ast.IntegerNode{}})
	}
}

// run is the environment of one evaluation.
type run struct {
	Variables
	steps    int
	deadline time.Time
	stopped  error
	matches  []Match
}

// step takes the run, the result of a loop's body and the item, and returns that result.
func step(arguments ...any) (any, error) {
	r, result := arguments[0].(*run), arguments[1]
	if r.steps++; r.steps > mostSteps {
		r.stopped = fmt.Errorf("its loops took more than %d steps", mostSteps)
	} else if time.Now().After(r.deadline) {
		r.stopped = fmt.Errorf("it ran for more than %s", longestRun)
	}
	if result == true {
		switch item := arguments[2].(type) {
		case interface{ match() Match }:
			r.matches = append(r.matches, item.match())
		case string:
			r.matches = append(r.matches, Match{Label: item, Identity: item})
		}
	}
	return result, r.stopped
}
