package manifest

import (
	"slices"
	"strings"
)

// node is a value of JSON, YAML, TOML or a property list, with its place.
type node struct {
	kind nodeKind
	// key is the name under which a mapping holds the node.
	key string
	// text is a scalar's value, and tag a YAML node's explicit tag.
	text, tag string
	// from is where the key starts, and start where the value does.
	from, start, end int
	children         []*node
}

type nodeKind uint8

const (
	scalar nodeKind = iota
	mapping
	sequence
)

const (
	deepestTree = 100
	mostNodes   = 400_000
)

// get returns the first child under any of the keys, or nil. Where a key is
// repeated, the last counts, as in most loaders.
func (n *node) get(keys ...string) *node {
	if n == nil || n.kind != mapping {
		return nil
	}
	for _, key := range keys {
		for _, child := range slices.Backward(n.children) {
			if child.key == key {
				return child
			}
		}
	}
	return nil
}

// value is the text of a scalar, and empty for anything else.
func (n *node) value() string {
	if n == nil {
		return ""
	}
	return n.text
}

// items lists a collection's children. A scalar is a list of itself.
func (n *node) items() []*node {
	switch {
	case n == nil:
		return nil
	case n.kind == scalar:
		return []*node{n}
	}
	return n.children
}

// words lists the scalars among the items.
func (n *node) words() []string {
	var words []string
	for _, item := range n.items() {
		if item.kind == scalar && item.text != "" {
			words = append(words, item.text)
		}
	}
	return words
}

func (n *node) isTrue() bool {
	return slices.Contains([]string{"true", "yes", "on"}, strings.ToLower(n.value()))
}

func (n *node) is(kind nodeKind) bool { return n != nil && n.kind == kind }
