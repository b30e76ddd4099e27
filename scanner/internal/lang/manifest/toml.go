package manifest

import "github.com/pelletier/go-toml/v2/unstable"

// tomlBuilder assembles the parser's expressions into one tree.
type tomlBuilder struct {
	// tables finds a child by its key without a search.
	tables map[tableKey]*node
	at     int
}

type tableKey struct {
	parent *node
	key    string
}

// parseTOML returns what stands before the first error.
func parseTOML(text string) (*node, error) {
	var parser unstable.Parser
	parser.Reset([]byte(text))
	b := &tomlBuilder{tables: map[tableKey]*node{}}
	root := &node{kind: mapping, end: len(text)}
	table := root
	for parser.NextExpression() {
		switch expression := parser.Expression(); expression.Kind {
		case unstable.Table:
			table = b.descend(root, expression)
		case unstable.ArrayTable:
			list := b.descend(root, expression)
			table = &node{kind: mapping, from: b.at, start: b.at, end: b.at}
			list.kind, list.children = sequence, append(list.children, table)
		case unstable.KeyValue:
			b.fill(b.descend(table, expression), expression.Value(), 0)
			table.end = max(table.end, b.at)
		}
	}
	return root, parser.Error()
}

// descend finds or makes the node that a dotted key names.
func (b *tomlBuilder) descend(parent *node, keyed *unstable.Node) *node {
	for keys := keyed.Key(); keys.Next(); {
		if parent.kind == sequence && len(parent.children) > 0 {
			parent = parent.children[len(parent.children)-1]
		}
		key := tableKey{parent, string(keys.Node().Data)}
		start := int(keys.Node().Raw.Offset)
		b.at = start + int(keys.Node().Raw.Length)
		if b.tables[key] == nil {
			b.tables[key] = &node{kind: mapping, key: key.key, from: start, start: b.at, end: b.at}
			parent.children = append(parent.children, b.tables[key])
		}
		parent = b.tables[key]
	}
	return parent
}

func (b *tomlBuilder) fill(n *node, value *unstable.Node, depth int) {
	switch {
	case depth > deepestTree:
	case value.Kind == unstable.Array:
		n.kind = sequence
		for items := value.Children(); items.Next(); {
			item := &node{start: b.at}
			b.fill(item, items.Node(), depth+1)
			item.from = item.start
			n.children = append(n.children, item)
		}
	case value.Kind == unstable.InlineTable:
		n.kind = mapping
		for fields := value.Children(); fields.Next(); {
			if field := fields.Node(); field.Kind == unstable.KeyValue {
				b.fill(b.descend(n, field), field.Value(), depth+1)
			}
		}
	default:
		n.kind, n.text = scalar, string(value.Data)
		if value.Raw.Length > 0 {
			n.start = int(value.Raw.Offset)
			b.at = n.start + int(value.Raw.Length)
		}
	}
	n.end = max(b.at, n.start)
}
