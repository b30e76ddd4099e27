// Package ir is the small language that Python and JavaScript are lowered to,
// so that one interpreter follows values through both.
package ir

import "github.com/skillvet/skillvet/scanner/internal/source"

// Program is a lowered file, fence or string of code.
type Program struct {
	// Code locates the positions of the nodes.
	Code source.Excerpt
	Body []Node
	// Errors are the parts that did not parse.
	Errors   []source.Range
	Comments []source.Range
	// TooDeep is true when code beyond DeepestNesting was left out.
	TooDeep bool
}

// DeepestNesting bounds recursion over a syntax tree.
const DeepestNesting = 1500

// Node is an expression or a statement. A nil Node is an unknown value.
type Node interface{ Position() source.Range }

// At is a node's position.
type At source.Range

// Position implements Node.
func (a At) Position() source.Range { return source.Range(a) }

// Name is a variable.
type Name struct {
	At
	Name string
}

// LiteralKind is the type of a Literal.
type LiteralKind uint8

// The kinds of literal.
const (
	String LiteralKind = iota
	// Disguised is a string whose letters were written as escape sequences.
	Disguised
	Number
	True
	False
	Null
)

// Literal is a constant.
type Literal struct {
	At
	Kind LiteralKind
	Text string
}

// Template is a string built from parts.
type Template struct {
	At
	Parts []Node
}

// Attribute is Of.Name.
type Attribute struct {
	At
	Of   Node
	Name string
}

// Index is Of[Key].
type Index struct {
	At
	Of, Key Node
}

// Slice is a part of Of, or with Reverses all of it backwards.
type Slice struct {
	At
	Of       Node
	Reverses bool
}

// Call calls a function or constructs an object.
type Call struct {
	At
	Callee    Node
	Arguments []Argument
}

// Argument is positional, or a keyword argument if it has a Name.
type Argument struct {
	Name  string
	Value Node
}

// Tagged is the Name of the argument of a tagged template.
const Tagged = "`"

// Spread unpacks a list or mapping into a call, a list, a mapping or a pattern.
type Spread struct {
	At
	Of Node
}

// Operator is a binary operator, spelt as in Python.
type Operator string

// The operators that the interpreter tells apart.
const (
	Add      Operator = "+"
	Divide   Operator = "/"
	Modulo   Operator = "%"
	Xor      Operator = "^"
	Subtract Operator = "-"
	Union    Operator = "|"
	And      Operator = "and"
	Or       Operator = "or"
	Equal    Operator = "=="
	NotEqual Operator = "!="
	In       Operator = "in"
	NotIn    Operator = "not in"
	// Compare is any ordering.
	Compare Operator = "<"
)

var spellings = map[string]Operator{
	"&&": And, "||": Or, "??": Or, "===": Equal, "is": Equal, "!==": NotEqual, "is not": NotEqual,
	">": Compare, "<=": Compare, ">=": Compare, "instanceof": Compare,
}

// OperatorOf returns the operator that either language spells so.
func OperatorOf(spelling string) Operator {
	if operator, ok := spellings[spelling]; ok {
		return operator
	}
	return Operator(spelling)
}

// Binary is Left Operator Right.
type Binary struct {
	At
	Operator    Operator
	Left, Right Node
}

// Not is logical negation.
type Not struct {
	At
	Of Node
}

// List is a list, tuple or set, or a pattern that unpacks one.
type List struct {
	At
	Items []Node
}

// Mapping is a dictionary or object, or a pattern that unpacks one.
type Mapping struct {
	At
	Entries []Entry
}

// Entry is a key and its value. A Spread has no key.
type Entry struct{ Key, Value Node }

// Function defines a function, method or lambda.
type Function struct {
	At
	Name       string
	Parameters []Parameter
	Body       []Node
	Decorators []Node
	Doc        string
	// TakesSelf is true when a method's first parameter is its receiver.
	TakesSelf bool
	// Hoisted is true when the function exists from the start of its block.
	Hoisted bool
}

// Parameter is a Name, or a pattern that unpacks the argument.
type Parameter struct {
	Target, Default Node
	// Rest collects the remaining positional arguments, Keywords the named ones.
	Rest, Keywords bool
	// Numeric is true when a declared type leaves no room for free text.
	Numeric bool
}

// Class defines a class. Its body assigns its methods and fields.
type Class struct {
	At
	Name  string
	Bases []Node
	Body  []Node
}

// Assign binds a value to a Name, Attribute, Index or pattern.
type Assign struct {
	At
	Target, Value Node
	// Declares is true when a Name belongs to the current function, even if an
	// outer one has the same.
	Declares bool
}

// Import is the module with a name or path.
type Import struct {
	At
	Module string
	// Star brings all of the module's names into scope.
	Star bool
}

// If is a conditional statement or expression. Its value is that of the last
// node of either branch.
type If struct {
	At
	Test       Node
	Then, Else []Node
}

// Loop runs Body for each item of Over, or while Test holds. With Collects it
// is a comprehension, whose value lists what Body yields.
type Loop struct {
	At
	Target, Over, Test Node
	Body               []Node
	Collects           bool
}

// ExitKind says how control leaves.
type ExitKind uint8

// The ways to leave.
const (
	Return ExitKind = iota
	Raise
	// Skip is break or continue.
	Skip
	// Yield gives a value and goes on.
	Yield
)

// Exit leaves a function or loop.
type Exit struct {
	At
	Kind  ExitKind
	Value Node
}

// Try runs Body and perhaps Handlers.
type Try struct {
	At
	Body, Handlers []Node
}

// Block evaluates its nodes in order. Its value is that of the last.
type Block struct {
	At
	Body []Node
}
