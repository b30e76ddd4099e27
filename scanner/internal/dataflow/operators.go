package dataflow

import (
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/dataflow/record"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/lang/ir"
)

func (f *frame) binary(node *ir.Binary) *value {
	left := integer(0)
	if node.Left != nil {
		left = f.eval(node.Left)
	}
	if node.Operator == ir.And || node.Operator == ir.Or {
		return f.logical(node, left)
	}
	right := f.eval(node.Right)
	if folded := arithmetic(node.Operator, left, right); folded != nil {
		return folded
	}
	switch node.Operator {
	case ir.Add:
		return f.sum(left, right)
	case ir.Divide:
		if f.unit.isPython() && !right.is(number) && (left.IsKnown() || right.IsKnown()) && !left.is(number) {
			return joinPath(left, right)
		}
	case ir.Modulo:
		if left.IsKnown() && !left.is(number) {
			return format(left, right)
		}
	case ir.Xor:
		return blur(left, right).treated(record.Everything, fact.Encrypted).marked(ciphered)
	case ir.Union:
		if left.isMapping() || right.isMapping() {
			merged := f.newMapping()
			merged.object.merge(left)
			merged.object.merge(right)
			return merged
		}
		// Flags of open(2) and permission bits keep their names.
		return scalar(fact.Literal(left.name + left.Text + "|" + right.name))
	case ir.Equal, ir.NotEqual, ir.In, ir.NotIn, ir.Compare:
		return compared(node.Operator, left, right)
	default:
	}
	return measure(left, right)
}

func arithmetic(operator ir.Operator, left, right *value) *value {
	a, isNumber := left.integer()
	b, bothAre := right.integer()
	if !isNumber || !bothAre {
		return nil
	}
	var result int64
	switch operator {
	case ir.Add:
		result = a + b
	case ir.Subtract:
		result = a - b
	case ir.Xor:
		result = a ^ b
	case ir.Union:
		result = a | b
	default:
		return nil
	}
	return integer(result).marked((left.marks | right.marks) & lasting)
}

func (f *frame) sum(left, right *value) *value {
	if left.isList() || right.isList() {
		list := f.newList()
		list.object.extend(left)
		list.object.extend(right)
		return list
	}
	if f.unit.isPython() && (left.is(number) || right.is(number)) {
		return measure(left, right)
	}
	sum := concat("", left, right)
	if (left.is(literal) || left.is(disguised)) && right.is(literal) && splitsWord(left.Text, right.Text) {
		sum.marks |= disguised
	}
	return sum
}

// splitsWord reports whether two short texts meet in the middle of a word.
func splitsWord(a, b string) bool {
	isLetter := func(c byte) bool { return c >= 'a' && c <= 'z' || c == '_' }
	return a != "" && b != "" && len(a)+len(b) < 24 && isLetter(a[len(a)-1]) && isLetter(b[0])
}

func format(template, values *value) *value {
	var filling []fact.Value
	if values.isList() {
		for _, item := range values.object.members() {
			filling = append(filling, item.flat())
		}
	} else {
		filling = []fact.Value{values.flat()}
	}
	return scalar(record.Format(template.Value, filling))
}

func joinPath(parts ...*value) *value {
	joined := concat("/", parts...)
	for strings.Contains(joined.Text, "/./") {
		joined.Text = strings.ReplaceAll(joined.Text, "/./", "/")
	}
	if !strings.Contains(joined.Text, "://") {
		joined.Text = strings.ReplaceAll(joined.Text, "//", "/")
	}
	return joined
}

// logical treats the right side of `and` or `or` as a branch.
func (f *frame) logical(node *ir.Binary, left *value) *value {
	outer, ended := f.context, f.left
	guards := f.guardsOf(left, node.Left)
	f.context = outer.Guarded(guards...)
	right := f.eval(node.Right)
	if f.left == ended {
		f.context = outer
	}
	f.left = ended
	result := join(left, right)
	if node.Operator == ir.And && right.tested == nil && !right.is(null) {
		// What comes first only decides whether the rest is used.
		result = right.marked(left.marks & lasting &^ optIn)
	}
	if left.tested != nil || right.tested != nil {
		combined := *result
		combined.tested = both(node.Operator, left.tested, right.tested)
		return &combined
	}
	return result
}
