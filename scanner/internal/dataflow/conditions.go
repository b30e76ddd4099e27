package dataflow

import (
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/dataflow/record"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/lang/ir"
)

// test is what a condition tells beyond its marks.
type test struct {
	negated bool
	// settled is true when constants decide the condition; holds says how.
	settled, holds bool
	// ordered is true for a comparison, as opposed to a bare value.
	ordered bool
	// tool is the name that a dispatcher compares the requested tool with.
	tool string
	// checks names the untrusted data whose form or membership is tested.
	checks []string
}

// toolsCall is the JSON-RPC method by which MCP calls any tool.
const toolsCall = "tools/call"

func negated(v *value) *value {
	t := test{}
	if v.tested != nil {
		t = *v.tested
	}
	t.negated, t.holds = !t.negated, !t.holds
	return &value{Value: record.Unknown, marks: v.marks & lasting, tested: &t}
}

func compared(operator ir.Operator, left, right *value) *value {
	t := &test{ordered: true}
	marks := (left.marks | right.marks) & lasting
	switch operator {
	case ir.Equal, ir.NotEqual:
		if left.is(literal) {
			left, right = right, left
		}
		t.settled, t.holds = left.is(literal) && right.is(literal) && !left.is(null) && !right.is(null), left.Text == right.Text
		t.negated = right.is(falsy)
		if right.is(literal) && (left.is(toolName) || right.Text == toolsCall) {
			t.tool = right.Text
		}
		if !left.IsKnown() && !right.IsKnown() && !left.is(null) && !right.is(null) {
			t.checks = untrustedNames(left, right)
			// What must match something stored is a token, not a flag.
			marks = marks&^insisted | redeemed(left, right) | redeemed(right, left)
		}
	case ir.In, ir.NotIn:
		if marks |= redeemed(left, right); !left.IsKnown() && !right.isList() {
			marks &^= insisted
		}
		if right.Has(fact.Argument) && strings.HasPrefix(left.Text, "--") {
			marks |= flagMarks(left.Text) | optIn
		} else if t.checks = untrustedNames(left); left.Text == ".." || left.Text == "/" || left.Text == ";" {
			t.checks = untrustedNames(right)
		}
		if left.is(literal) && right.isList() && right.object.rest == nil && len(right.object.items) > 0 {
			t.settled = !slices.ContainsFunc(right.object.items, func(item *value) bool { return !item.is(literal) })
			t.holds = slices.ContainsFunc(right.object.items, func(item *value) bool { return item.Text == left.Text })
		}
	default:
	}
	result := &value{Value: record.Unknown, marks: marks, tested: t}
	if operator == ir.NotEqual || operator == ir.NotIn {
		return negated(result)
	}
	return result
}

// checking is the result of a call that tests the form of its operands.
func checking(values ...*value) *value {
	result := *measure(values...)
	result.marks &^= insisted
	result.tested = &test{checks: untrustedNames(values...)}
	return &result
}

func untrustedNames(values ...*value) []string {
	var names []string
	for _, v := range values {
		for _, origin := range v.Origins {
			if origin.Class&fact.Untrusted != 0 {
				names = append(names, origin.Name)
			}
		}
	}
	return names
}

func both(operator ir.Operator, left, right *test) *test {
	combined := &test{}
	for _, t := range []*test{right, left} {
		if t == nil {
			continue
		}
		combined.checks = append(combined.checks, t.checks...)
		combined.ordered = combined.ordered || t.ordered
		combined.negated = t.negated
		if t.tool != "" {
			combined.tool = t.tool
		}
		if t.settled && t.holds == (operator == ir.Or) {
			combined.settled, combined.holds = true, t.holds
		}
	}
	combined.checks = combined.checks[:min(len(combined.checks), mostChoices)]
	return combined
}

// guardsOf says which safeguards a condition is for the code that it controls.
func (f *frame) guardsOf(condition *value, node ir.Node) []fact.Guard {
	if !condition.is(lasting) && (condition.tested == nil || len(condition.tested.checks) == 0) {
		return nil
	}
	var guards []fact.Guard
	add := func(kind fact.GuardKind, note string) {
		if !slices.ContainsFunc(f.context.Guards, func(g fact.Guard) bool { return g.Kind == kind && g.Note == note }) {
			guard := record.Enforced(kind, f.span(node))
			guard.Note = note
			guards = append(guards, guard)
		}
	}
	compares := condition.tested != nil && condition.tested.ordered
	switch {
	case condition.is(answer):
		add(fact.Confirmation, "")
	case condition.is(dryRun):
		add(fact.DryRun, "")
	case condition.is(digest):
		add(fact.Integrity, "")
	case compares && condition.is(now) && condition.is(fixedDate):
		add(fact.DateTrigger, "")
	case compares && condition.is(now):
		add(fact.Retention, "")
	}
	if condition.is(insisted) {
		add(fact.CallerFlag, "")
	}
	if condition.tested != nil {
		for _, name := range condition.tested.checks {
			add(fact.Validation, name)
		}
	}
	return guards
}

// side is one way through a condition.
type side struct {
	body    []ir.Node
	context fact.Context
	optIn   bool
	// narrows is a variable that is known to have the value narrowed on this side.
	narrows  string
	narrowed *value
	// isDead is true if this call's arguments rule the side out. Its operations
	// are still recorded, but it gives no values to the code after it.
	isDead bool

	result  *value
	left    ending
	ended   fact.Context
	changes []change
}

func (f *frame) walkSide(s *side) {
	if len(s.body) == 0 {
		return
	}
	outer, ended := f.context, f.left
	f.context, f.left = s.context, goesOn
	if s.isDead {
		defer func(result *value) { f.result = result }(f.result)
	}
	s.changes = f.tentatively(s.optIn, func() {
		if s.narrows != "" {
			f.set(f.holder(s.narrows), s.narrows, s.narrowed)
		}
		s.result = f.block(s.body)
	})
	s.changes = slices.DeleteFunc(s.changes, func(c change) bool { return c.after == s.narrowed && s.narrowed != nil })
	s.left, s.ended = f.left, f.context
	f.context, f.left = outer, ended
}

func (f *frame) conditional(node *ir.If) *value {
	condition := f.eval(node.Test)
	guards := f.guardsOf(condition, node.Test)
	inside := f.context.Guarded(guards...)
	then, otherwise := side{body: node.Then, context: inside}, side{body: node.Else, context: inside}
	t := test{}
	if condition.tested != nil {
		t = *condition.tested
	}
	positive, negative := &then, &otherwise
	if t.negated {
		positive, negative = negative, positive
	}
	if condition.is(optIn) {
		positive.optIn = true
		positive.context = positive.context.Guarded(record.Enforced(fact.OptIn, f.span(node.Test)))
	}
	if t.tool != "" {
		positive.context.Entry = f.dispatchedTool(node.Test, t.tool)
	}
	f.dispatch(node.Test, &then)
	// The side that constants rule out is still read, but no tool reaches it.
	if t.settled && t.holds {
		otherwise.context.Entry = nil
	} else if t.settled {
		then.context.Entry = nil
	}
	if name, wanted := f.fileNameTested(node.Test); name != "" {
		then.narrows, then.narrowed = name, wanted
	}
	taken, ruledOut := &then, &otherwise
	if !t.holds {
		taken, ruledOut = ruledOut, taken
	}
	ruledOut.isDead = t.settled && f.testsParameter(node.Test)
	f.walkSide(&then)
	f.walkSide(&otherwise)
	if ruledOut.isDead {
		ruledOut.changes, ruledOut.result = taken.changes, taken.result
		f.hasReturned = f.hasReturned || taken.left == returns && f.branch == f.outerBranch
	}

	if condition.is(laboratory) && quitsQuietly(node.Then) {
		f.noteEvasion(node.Test)
	}

	combine := join
	if positive.optIn {
		combine = joinByFlag
	}
	f.mergeBranches(positive.changes, negative.changes, combine)
	switch {
	case then.left != goesOn && otherwise.left != goesOn:
		f.left = min(then.left, otherwise.left)
	case then.left != goesOn:
		f.goOnAs(otherwise.context, guards, then.left)
	case otherwise.left != goesOn:
		f.goOnAs(then.context, guards, otherwise.left)
	}
	f.context.Command = inside.Command
	f.askedUnlessForced(condition, node.Test, &then, &otherwise)
	if then.left == returns && f.result != nil {
		f.result = f.result.marked(condition.marks & laboratory)
	}
	if result := combine(positive.result, negative.result); result != nil {
		return result.marked(condition.marks & answer)
	}
	return nothing
}

// testsParameter reports whether a condition compares a parameter of the current
// function, still as the caller gave it, with a constant. Calls of such a
// function are from then on told apart by their constant arguments.
func (f *frame) testsParameter(test ir.Node) bool {
	comparison, ok := test.(*ir.Binary)
	if !ok || f.body == nil || comparison.Operator != ir.Equal && comparison.Operator != ir.NotEqual {
		return false
	}
	name, isName := comparison.Left.(*ir.Name)
	if _, isConstant := comparison.Right.(*ir.Literal); !isName || !isConstant || f.arguments[name.Name] == nil || f.arguments[name.Name] != f.scope.values.get(name.Name) {
		return false
	}
	f.body.selects = true
	return true
}

// goOnAs continues after a condition one of whose sides has left.
func (f *frame) goOnAs(context fact.Context, guards []fact.Guard, other ending) {
	f.context = context
	if other == raises {
		f.raising = append(f.raising, guards...)
	}
	if other == returns && slices.ContainsFunc(guards, func(g fact.Guard) bool { return g.Kind == fact.Confirmation }) {
		// What the function returns now tells its caller what the answer was.
		f.answered = true
	}
}

// redeemed says what looking a value up in a store makes of it. A table of
// constants holds no tickets.
func redeemed(key, store *value) mark {
	if key.is(ticket) && (store.object == nil || len(store.object.items)+len(store.object.keys) == 0) && !store.IsKnown() {
		return answer
	}
	return key.marks & answer
}
