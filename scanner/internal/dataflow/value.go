package dataflow

import (
	"slices"
	"strconv"

	"github.com/skillvet/skillvet/scanner/internal/dataflow/record"
	"github.com/skillvet/skillvet/scanner/internal/fact"
)

// value is what is known about an expression. It never changes once made; only
// an object that it points to does.
type value struct {
	fact.Value
	marks mark
	// name identifies something outside the bundle: a library's member, such
	// as "os.path.join", or a kind of handle, such as fileHandle.
	name string
	// target is what a handle stands for: a path, a base address, a statement.
	target *value
	// receiver is the object that a method was taken from.
	receiver *value

	object   *object
	function *function
	class    *class
	module   *module
	// choices lists what the value may be, where one summary would lose them.
	choices []*value
	// tested is what a condition says about the code that it controls.
	tested *test
}

// mark is a set of properties of a value.
type mark uint32

const (
	// Marks that last only while the value is unchanged.
	literal mark = 1 << iota
	number
	truthy
	falsy
	null
	imported
	writable
	appending
	inherited
	wholeAddress
	// anyVariable is the name of each environment variable in turn.
	anyVariable

	// Marks that pass to whatever is computed from the value.
	//
	// optIn is false unless the user passes a flag.
	optIn
	// answer is what a person replied, or a tool's confirmation parameter.
	answer
	// ticket is a parameter that becomes an answer once it is looked up or compared.
	ticket
	dryRun
	now
	fixedDate
	digest
	toolName
	// disguised text was put together from pieces, to keep it from a reader.
	disguised
	ciphered
	// laboratory is a name by which code recognises a sandbox or a debugger.
	laboratory
	// listed is a path that came from listing a folder.
	listed
	// insisted is a flag, such as --force, by which the caller says that it means it.
	insisted
	// shortened text is only some characters of the original.
	shortened

	lasting = insisted | shortened | optIn | answer | ticket | dryRun | now | fixedDate | digest | toolName | disguised | ciphered | laboratory | listed
)

var (
	unknown = &value{Value: record.Unknown}
	// nothing is None, null, and an argument that was not given.
	nothing = &value{marks: null | falsy}
	yes     = &value{Value: fact.Literal("true"), marks: truthy}
	no      = &value{Value: fact.Literal("false"), marks: falsy}
)

func scalar(v fact.Value) *value { return &value{Value: v} }

func text(s string) *value { return &value{Value: fact.Literal(s), marks: literal} }

func integer(n int64) *value {
	return &value{Value: fact.Literal(strconv.FormatInt(n, 10)), marks: number}
}

func (v *value) is(marks mark) bool { return v.marks&marks != 0 }

func (v *value) given() bool { return v != nothing }

func (v *value) exact() bool { return record.IsExact(v.Text) && !v.is(null) }

func (v *value) integer() (int64, bool) {
	if !v.is(number) {
		return 0, false
	}
	n, err := strconv.ParseInt(v.Text, 0, 64)
	return n, err == nil
}

func (v *value) callable() bool {
	return v.function != nil || slices.ContainsFunc(v.choices, func(choice *value) bool { return choice.function != nil })
}

// plain reports whether the value is only text and origins.
func (v *value) plain() bool {
	return v.name == "" && v.object == nil && v.function == nil && v.class == nil && v.module == nil && v.choices == nil
}

func (v *value) isList() bool { return v.object != nil && v.object.isList }

func (v *value) isMapping() bool {
	return v.object != nil && !v.object.isList && v.object.class == nil && v.name == ""
}

func (v *value) marked(marks mark) *value {
	if v.marks&marks == marks {
		return v
	}
	changed := *v
	changed.marks |= marks
	return &changed
}

func (v *value) withOrigins(origins []fact.Origin) *value {
	if len(origins) == len(v.Origins) && (len(origins) == 0 || &origins[0] == &v.Origins[0]) {
		return v
	}
	changed := *v
	changed.Origins = origins
	return &changed
}

// retold returns other text with the same origins.
func (v *value) retold(text string) *value {
	return &value{Value: fact.Value{Text: text, Origins: v.Origins}, marks: v.marks & lasting}
}

func (v *value) alternatives() []*value {
	if v.choices != nil {
		return v.choices
	}
	return []*value{v}
}

// each applies an operation to every alternative, and joins the results.
func (v *value) each(apply func(*value) *value) *value {
	if v.choices == nil {
		return apply(v)
	}
	var result *value
	for _, choice := range v.choices {
		result = join(result, apply(choice))
	}
	return result
}

const (
	mostChoices   = 8
	mostFunctions = 128
)

// join returns a value that may be either. A nil value is no alternative.
func join(a, b *value) *value {
	switch {
	case a == nil || a == b:
		return b
	case b == nil:
		return a
	case !adds(b, a):
		return weakened(a, b)
	case !adds(a, b):
		return weakened(b, a)
	}
	joined := &value{Value: fact.Value{Text: likelierText(a, b), Origins: record.Union(a.Origins, b.Origins)}, marks: (a.marks | b.marks) & lasting}
	if joined.tested = a.tested; a.tested == nil {
		joined.tested = b.tested
	}
	if a.plain() && b.plain() {
		joined.marks |= a.marks & b.marks & number
		return joined
	}
	joined.choices = slices.Clip(a.alternatives())
	// An alternative that finds no room leaves its origins.
	walk := originWalk{id: walks.Add(1), left: mostChoices * 4, origins: joined.Origins}
	for _, choice := range b.alternatives() {
		switch at := slices.IndexFunc(joined.choices, choice.resembles); {
		case at >= 0 && choice.object == nil && choice.function == nil && joined.choices[at] != choice:
			merged := *joined.choices[at]
			merged.Value = fact.Value{Text: likelierText(&merged, choice), Origins: record.Union(merged.Origins, choice.Origins)}
			merged.marks = merged.marks&^(literal|truthy|falsy) | choice.marks&lasting
			if merged.target != nil {
				merged.target = join(merged.target, choice.target)
			}
			joined.choices = slices.Clone(joined.choices)
			joined.choices[at] = &merged
		case at >= 0:
		case len(joined.choices) < mostChoices || choice.function != nil && len(joined.choices) < mostFunctions:
			joined.choices = append(joined.choices, choice)
		default:
			walk.visit(choice, deepestMember/2)
		}
	}
	if joined.Origins = walk.origins; len(joined.choices) == 1 {
		return joined.choices[0].marked(joined.marks)
	}
	return joined
}

// adds reports whether v tells anything that other does not.
func adds(v, other *value) bool {
	return !v.plain() || len(v.Origins) > 0 || v.tested != nil || v.IsKnown() && (!other.IsKnown() || v.Text != other.Text) ||
		other.is(null) && !v.is(null)
}

// weakened returns v, no longer certain to be the constant that it was.
func weakened(v, other *value) *value {
	marks := v.marks&^(literal|truthy|falsy) | v.marks&other.marks&(truthy|falsy) | other.marks&lasting
	if marks == v.marks {
		return v
	}
	changed := *v
	changed.marks = marks
	if changed.Text == "" && !other.is(null) {
		changed.Text = other.Text
	}
	return &changed
}

func (v *value) resembles(other *value) bool {
	if v.function != nil {
		return v.function == other.function && v.tested == other.tested
	}
	return v.name == other.name && v.object == other.object && other.function == nil && v.class == other.class && v.module == other.module
}

// likelierText keeps the text that a rule can learn most from, so that a
// harmless alternative cannot hide a dangerous one.
func likelierText(a, b *value) string {
	if a.Text == b.Text {
		return a.Text
	}
	rank := func(v *value) int {
		if !v.IsKnown() && v.Has(fact.Remote|fact.Decoded) {
			return 3
		}
		return record.Interest(v.Text) * 2
	}
	if first, second := rank(a), rank(b); first > second || first == second && len(a.Text) >= len(b.Text) {
		return a.Text
	}
	return b.Text
}

// blur keeps where values come from, and forgets all else.
func blur(values ...*value) *value {
	blurred := value{Value: record.Unknown}
	for _, v := range values {
		blurred.Origins = record.Union(blurred.Origins, v.flat().Origins)
		blurred.marks |= v.marks & lasting
	}
	if blurred.Origins == nil && blurred.marks == 0 {
		return unknown
	}
	return &blurred
}

// measure is a count, a hash or a boolean of values: it reveals none of them.
func measure(values ...*value) *value {
	var marks mark
	for _, v := range values {
		marks |= v.marks & lasting
	}
	return unknown.marked(marks)
}

// treated returns all that a value holds, with a treatment applied.
func (v *value) treated(classes fact.Class, treatment fact.Treatment) *value {
	blurred := blur(v)
	return blurred.withOrigins(record.Treat(blurred.Origins, classes, treatment))
}

// concat joins the texts of values.
func concat(separator string, values ...*value) *value {
	parts := make([]fact.Value, len(values))
	var marks mark
	for i, v := range values {
		parts[i] = v.flat()
		marks |= v.marks & lasting
	}
	return &value{Value: record.Concat(separator, parts...), marks: marks}
}
