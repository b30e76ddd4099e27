package manifest

import (
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"
)

var errTooComplex = errors.New("the data is nested or repeated too much")

// parseYAML reads every document of text[start:end]. If that is not valid, it
// returns the error with what each top-level field gives on its own.
func parseYAML(text string, start, end int) (*node, error) {
	root, err := loadYAML(text[:end], start, mostNodes)
	if err == nil || errors.Is(err, errTooComplex) {
		return root, err
	}
	root = &node{kind: mapping, from: start, start: start, end: end}
	fieldStart, at := start, start
	addField := func() {
		// The fields share the bound in proportion to their length.
		if field, fieldErr := loadYAML(text[:at], fieldStart, 4*(at-fieldStart)); fieldErr == nil && field.kind == mapping {
			root.children = append(root.children, field.children...)
		} else if field := rawField(text[:at], fieldStart); field != nil {
			root.children = append(root.children, field)
		}
		fieldStart = at
	}
	for line := range strings.Lines(text[start:end]) {
		if key, _, isField := strings.Cut(line, ":"); isField && !strings.ContainsAny(key, " \t#{}") && at > fieldStart {
			addField()
		}
		at += len(line)
	}
	addField()
	return root, err
}

// rawField reads a field that is not YAML: loose JSON, a mapping with one bad
// line, or a sentence with a colon in it.
func rawField(text string, start int) *node {
	key, value, ok := strings.Cut(text[start:], ":")
	if !ok {
		return nil
	}
	first, _, _ := strings.Cut(value, "\n")
	value = strings.TrimLeft(value, " \t\n")
	at := len(text) - len(value)
	value = strings.TrimSpace(value)
	field := &node{text: strings.Trim(value, `"'`), end: at + len(value)}
	if strings.HasPrefix(value, "{") {
		field, _ = parseJSON(value)
		field.shift(at)
	} else if strings.TrimSpace(first) == "" && strings.Contains(value, ":") {
		field = &node{kind: mapping, end: field.end, children: rawLines(text, at)}
	}
	field.key, field.from, field.start = strings.TrimSpace(key), start, at
	return field
}

// rawLines reads each "key: value" line on its own, whatever its indent.
func rawLines(text string, at int) []*node {
	var fields []*node
	for line := range strings.Lines(text[at:]) {
		if key, value, ok := strings.Cut(strings.TrimRight(line, " \n"), ": "); ok {
			start := at + len(key) + len(": ")
			fields = append(fields, &node{key: strings.TrimLeft(key, "- \t"), text: strings.Trim(value, `"' `), from: at, start: start, end: start + len(value)})
		}
		at += len(line)
	}
	return fields
}

func (n *node) shift(by int) {
	n.from, n.start, n.end = n.from+by, n.start+by, n.end+by
	for _, child := range n.children {
		child.shift(by)
	}
}

func loadYAML(text string, start, budget int) (*node, error) {
	c := &converter{text: text, at: start, line: 1, column: 1, budget: budget, anchored: map[*yaml.Node]anchor{}}
	root := &node{kind: sequence, from: start, start: start, end: len(text)}
	decoder := yaml.NewDecoder(strings.NewReader(text[start:]))
	for {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			if strings.Contains(err.Error(), "max depth") {
				err = errTooComplex
			}
			return root, err
		}
		for _, content := range document.Content {
			root.children = append(root.children, c.convert(content, 0))
		}
	}
	c.closeScalar(len(text))
	root.closeCollections(0)
	if len(root.children) == 1 {
		root = root.children[0]
	}
	if c.budget < 0 {
		return root, errTooComplex
	}
	return root, nil
}

// converter turns the library's nodes, which know only the line and character
// at which they start, into nodes with byte ranges.
type converter struct {
	text             string
	at, line, column int
	// open is the scalar that ends where the next node starts.
	open *node
	// budget falls with each node, and again each time that an alias repeats it.
	budget   int
	anchored map[*yaml.Node]anchor
}

type anchor struct {
	node *node
	cost int
}

func (c *converter) convert(from *yaml.Node, depth int) *node {
	start := c.seek(from.Line, from.Column)
	c.closeScalar(start)
	n := &node{from: start, start: start, end: start}
	before := c.budget
	if c.budget -= 1 + len(from.Value)/16; depth > deepestTree {
		c.budget = -1
	}
	if c.budget < 0 {
		return n
	}
	if from.Style&yaml.TaggedStyle != 0 {
		n.tag = from.Tag
	}
	switch from.Kind {
	case yaml.AliasNode:
		if target, ok := c.anchored[from.Alias]; ok {
			if c.budget -= target.cost; c.budget >= 0 {
				n.kind, n.text, n.children = target.node.kind, target.node.text, target.node.children
			}
		}
		c.open = n
	case yaml.MappingNode:
		n.kind = mapping
		for i := 0; i+1 < len(from.Content); i += 2 {
			key := c.convert(from.Content[i], depth+1)
			child := c.convert(from.Content[i+1], depth+1)
			if child.key, child.from = strings.TrimSpace(key.text), key.start; key.text == "<<" && child.kind == mapping {
				n.children = append(n.children, child.children...)
			} else {
				n.children = append(n.children, child)
			}
		}
	case yaml.SequenceNode:
		n.kind = sequence
		for _, item := range from.Content {
			n.children = append(n.children, c.convert(item, depth+1))
		}
	default:
		n.text, c.open = from.Value, n
	}
	if from.Anchor != "" {
		c.anchored[from] = anchor{n, before - c.budget}
	}
	return n
}

// seek only moves forward, since nodes come in the order of the text.
func (c *converter) seek(line, column int) int {
	for c.at < len(c.text) && (c.line < line || c.line == line && c.column < column) {
		r, size := utf8.DecodeRuneInString(c.text[c.at:])
		c.at, c.column = c.at+size, c.column+1
		if r == '\n' || r == '\u0085' || r == '\u2028' || r == '\u2029' {
			c.line, c.column = c.line+1, 1
		}
	}
	return c.at
}

func (c *converter) closeScalar(next int) {
	n := c.open
	if n == nil {
		return
	}
	raw := c.text[n.start:next]
	if at := strings.Index(raw, n.text); at >= 0 && at <= 1 {
		raw = raw[:min(len(raw), 2*at+len(n.text))]
	} else {
		raw = strings.TrimRight(raw, " \t\n-,")
	}
	n.end, c.open = n.start+len(raw), nil
}

func (n *node) closeCollections(depth int) {
	for _, child := range n.children {
		// The children of an alias stand earlier, and are closed already.
		if child.start >= n.start && depth <= deepestTree {
			child.closeCollections(depth + 1)
			n.end = max(n.end, child.end)
		}
	}
}
