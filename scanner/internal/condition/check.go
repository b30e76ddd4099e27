package condition

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"
)

// functions leaves out those that read the clock, parse documents or can build a huge value.
var functions = strings.Fields(`all any none one count filter map sum len keys values
	lower upper trim trimPrefix trimSuffix hasPrefix hasSuffix split int float string`)

// choices has the fields with few values. A misspelt one would never match.
var choices = map[string][]string{
	"kind":       {"host", "credential", "write", "program", "schedule", "hook"},
	"severity":   {"info", "low", "medium", "high", "critical"},
	"confidence": {"low", "medium", "high"},
	"category":   {"T01", "T02", "T03", "T04", "T05", "T06", "T07", "T08", "T09", "other"},
	"state":      {"analysed", "partial", "not_analysed"},
}

type visitor func(ast.Node)

func (v visitor) Visit(node *ast.Node) { v(*node) }

func walk(root ast.Node, visit visitor) { ast.Walk(&root, visit) }

// check refuses what expr allows and a rule does not, and notes what the condition names.
func (c *Condition) check(root ast.Node) (first error) {
	walk(root, func(node ast.Node) {
		switch n := node.(type) {
		case *ast.IdentifierNode:
			if !slices.Contains(c.variables, n.Value) {
				c.variables = append(c.variables, n.Value)
			}
		case *ast.StringNode:
			c.literals = append(c.literals, n.Value)
		}
		if first == nil {
			first = checkNode(node)
		}
	})
	return first
}

func checkNode(node ast.Node) error {
	switch n := node.(type) {
	case *ast.IdentifierNode:
		if n.Value == "$env" || n.Value == "Variables" {
			return fmt.Errorf("unknown name %s", n.Value)
		}
	case *ast.CallNode:
		return fmt.Errorf("%s is not a function", n.Callee)
	case *ast.MapNode:
		return errors.New("a condition cannot build a map")
	case *ast.ArrayNode:
		return checkItems(n.Nodes...)
	case *ast.BuiltinNode:
		if !slices.Contains(functions, n.Name) {
			return fmt.Errorf("%s cannot be used; the functions are %s", n.Name, strings.Join(functions, ", "))
		}
		if body, ok := n.Arguments[len(n.Arguments)-1].(*ast.PredicateNode); ok && n.Name == "map" {
			return checkItems(body.Node)
		}
	case *ast.BinaryNode:
		if _, literal := n.Right.(*ast.StringNode); n.Operator == "matches" && !literal {
			return errors.New("the pattern after matches must be written out")
		}
		return errors.Join(checkChoice(n.Left, n.Operator, n.Right), checkChoice(n.Right, n.Operator, n.Left))
	}
	return nil
}

// checkItems keeps lists flat, since one comparison of nested lists can take exponential time.
func checkItems(items ...ast.Node) error {
	for _, item := range items {
		if !slices.Contains([]reflect.Kind{reflect.String, reflect.Int, reflect.Float64, reflect.Bool}, item.Type().Kind()) {
			return fmt.Errorf("a new list holds text, numbers or booleans, and %s may be none of those", item)
		}
	}
	return nil
}

func checkChoice(field ast.Node, operator string, other ast.Node) error {
	member, ok := field.(*ast.MemberNode)
	if !ok || member.Node.Type().Kind() != reflect.Struct {
		return nil
	}
	name, ok := member.Property.(*ast.StringNode)
	if !ok || choices[name.Value] == nil {
		return nil
	}
	allowed := choices[name.Value]
	switch operator {
	case "<", "<=", ">", ">=":
		return fmt.Errorf("%s would compare %s by the alphabet; list the values with in", operator, name.Value)
	case "==", "!=", "in":
		values := []ast.Node{other}
		if list, ok := other.(*ast.ArrayNode); ok {
			values = list.Nodes
		}
		for _, value := range values {
			if text, ok := value.(*ast.StringNode); ok && !slices.Contains(allowed, text.Value) {
				return fmt.Errorf("%s is never %q; it is one of %s", name.Value, text.Value, strings.Join(allowed, ", "))
			}
		}
	}
	return nil
}
