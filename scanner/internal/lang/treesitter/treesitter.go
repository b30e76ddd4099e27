// Package treesitter parses with tree-sitter and copies the tree to Go in one cgo
// call. The binding's own calls per node, per read and per allocation would
// cost several times the parse. Valid code takes a shorter way to the same tree,
// in valid.c.
package treesitter

// #include <stdlib.h>
// #include "parse.h"
import "C"

import (
	"errors"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"
	"unsafe"

	"github.com/skillvet/skillvet/scanner/internal/source"
)

// ErrTooComplex means that parsing was given up as out of all proportion.
var ErrTooComplex = errors.New("the code is too complex to parse")

const (
	// The parser asks for memory at every step, and for ever more of it while it
	// recovers from errors. Counting that, freed or not, bounds its time the same
	// way on every machine.
	freeAllowance    = 64 << 20
	allowancePerByte = 2000
	errorKind        = "ERROR"
)

// Parse returns the root of the text's syntax tree.
func (g *Grammar) Parse(text string) (Node, error) {
	nodes := g.parseValid(text)
	if nodes == nil {
		nodes = g.parseAny(text)
	}
	if nodes == nil {
		return Node{}, ErrTooComplex
	}
	return Node{tree: &tree{grammar: g, text: text, nodes: nodes}}, nil
}

// parseValid is the fast way, for code that has no errors.
func (g *Grammar) parseValid(text string) []node {
	if !utf8.ValidString(text) || strings.HasPrefix(text, "\ufeff") {
		return nil
	}
	return takeNodes(C.parse_valid(g.language, characters(text), C.uint32_t(len(text))))
}

func (g *Grammar) parseAny(text string) []node {
	allowance := freeAllowance + int64(len(text))*allowancePerByte
	return takeNodes(C.parse(g.language, characters(text), C.uint32_t(len(text)), C.int64_t(allowance)))
}

func characters(text string) *C.char { return (*C.char)(unsafe.Pointer(unsafe.StringData(text))) }

func takeNodes(parsed C.Tree) []node {
	defer C.free(unsafe.Pointer(parsed.nodes))
	return slices.Clone(unsafe.Slice((*node)(unsafe.Pointer(parsed.nodes)), parsed.count))
}

type node struct {
	start, end, next uint32
	symbol, field    uint16
}

type tree struct {
	grammar *Grammar
	text    string
	nodes   []node
}

// Node is a named node of a syntax tree. The zero Node is a missing one, which
// has no kind, text or children.
type Node struct {
	tree  *tree
	index uint32
}

// Exists reports whether the node is there.
func (n Node) Exists() bool { return n.tree != nil }

// Kind is the node's name in the grammar, or "ERROR".
func (n Node) Kind() string {
	if n.tree == nil {
		return ""
	}
	if symbol := int(n.tree.nodes[n.index].symbol); symbol < len(n.tree.grammar.kinds) {
		return n.tree.grammar.kinds[symbol]
	}
	return errorKind
}

// Range is the node's place in the text.
func (n Node) Range() source.Range {
	if n.tree == nil {
		return source.Range{}
	}
	return source.Range{Start: int(n.tree.nodes[n.index].start), End: int(n.tree.nodes[n.index].end)}
}

// Text is the node's source. A name is spelled as its language compares it.
func (n Node) Text() string {
	if n.tree == nil {
		return ""
	}
	text := n.tree.text[n.tree.nodes[n.index].start:n.tree.nodes[n.index].end]
	if kind := n.Kind(); strings.HasSuffix(kind, "identifier") || strings.HasSuffix(kind, "identifier_pattern") || kind == "dotted_name" {
		return n.tree.grammar.spell(text)
	}
	return text
}

// Role is the name of the field that holds the node in its parent.
func (n Node) Role() string { return n.tree.grammar.fields[n.tree.nodes[n.index].field] }

// Children yields the named children, without comments.
func (n Node) Children() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for child := n.First(); child.Exists(); child = n.after(child) {
			if !yield(child) {
				return
			}
		}
	}
}

// First is the first child.
func (n Node) First() Node { return n.from(n.index + 1) }

// Second is the second child.
func (n Node) Second() Node {
	if first := n.First(); first.Exists() {
		return n.after(first)
	}
	return Node{}
}

func (n Node) after(child Node) Node { return n.from(n.tree.nodes[child.index].next) }

func (n Node) from(index uint32) Node {
	for ; n.tree != nil && index < n.tree.nodes[n.index].next; index = n.tree.nodes[index].next {
		if child := (Node{n.tree, index}); child.Kind() != "comment" {
			return child
		}
	}
	return Node{}
}

// Field is the first child with a role.
func (n Node) Field(role string) Node {
	for child := n.First(); child.Exists(); child = n.after(child) {
		if child.Role() == role {
			return child
		}
	}
	return Node{}
}

// Between returns the operator that stands between two nodes.
func Between(left, right Node) string {
	if !left.Exists() || !right.Exists() || left.Range().End > right.Range().Start {
		return ""
	}
	return strings.Trim(left.tree.text[left.Range().End:right.Range().Start], " \t\n\\")
}

// Errors lists the outermost parts of the tree that did not parse.
func (n Node) Errors() []source.Range {
	var ranges []source.Range
	for index := uint32(0); int(index) < len(n.tree.nodes); index++ {
		if each := (Node{n.tree, index}); each.Kind() == errorKind {
			ranges = append(ranges, each.Range())
			index = n.tree.nodes[index].next - 1
		}
	}
	return ranges
}

// Comments lists the comments, taking those on consecutive lines as one.
func (n Node) Comments() []source.Range {
	var ranges []source.Range
	for index := range n.tree.nodes {
		each := Node{n.tree, uint32(index)}
		if each.Kind() != "comment" {
			continue
		}
		at := each.Range()
		if last := len(ranges) - 1; last >= 0 && strings.TrimSpace(n.tree.text[ranges[last].End:at.Start]) == "" {
			ranges[last].End = at.End
		} else {
			ranges = append(ranges, at)
		}
	}
	return ranges
}
