package manifest

import (
	"encoding/json"
	"regexp"
	"strconv"
	"strings"
)

// jsonParser reads JSON as people write it in documents: with comments, bare
// keys, single quotes, ellipses, and commas or braces missing. Unlike a strict
// parser it keeps offsets, and never gives up on the rest of the text.
type jsonParser struct {
	text      string
	at, nodes int
	hitBound  bool
}

// parseJSON reports false if a bound cut the tree short.
func parseJSON(text string) (*node, bool) {
	p := &jsonParser{text: text}
	root := &node{kind: sequence, end: len(text)}
	for p.at < len(text) && !p.hitBound {
		p.members(root, 0)
	}
	if len(root.children) == 1 && root.kind == sequence {
		root = root.children[0]
	}
	return root, !p.hitBound
}

// members reads up to and including the bracket that closes a collection.
func (p *jsonParser) members(parent *node, depth int) {
	for p.skip(); p.at < len(p.text) && !p.hitBound; p.skip() {
		if c := p.text[p.at]; c == '}' || c == ']' {
			p.at++
			return
		}
		child := p.value(depth)
		if p.skip(); child.kind == scalar && p.at < len(p.text) && p.text[p.at] == ':' {
			p.at++
			if p.skip(); p.at == len(p.text) || p.text[p.at] == '}' {
				continue
			}
			key := child
			child = p.value(depth)
			child.key, child.from, parent.kind = key.text, key.start, mapping
		}
		parent.children = append(parent.children, child)
	}
}

func (p *jsonParser) value(depth int) *node {
	n := &node{from: p.at, start: p.at}
	if p.nodes++; depth > deepestTree || p.nodes > mostNodes {
		p.hitBound = true
	}
	switch c := p.text[p.at]; c {
	case '{', '[':
		if n.kind = sequence; c == '{' {
			n.kind = mapping
		}
		p.at++
		p.members(n, depth+1)
	case '"', '\'':
		n.text = p.quoted(c)
	default:
		length := strings.IndexAny(p.text[p.at+1:], ",:{}[] \t\n") + 1
		if length == 0 {
			length = len(p.text) - p.at
		}
		n.text = unescaped(p.text[p.at : p.at+length])
		p.at += length
	}
	n.end = p.at
	return n
}

var escape = regexp.MustCompile(`(?s)\\(?:x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|.)`)

// unescaped follows JSON5, in which any other character after a backslash is
// itself. A Windows path that was not escaped keeps its backslashes.
func unescaped(text string) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	return escape.ReplaceAllStringFunc(text, func(sequence string) string {
		switch r, _, _, err := strconv.UnquoteChar(sequence, 0); {
		case err == nil && sequence != `\a`:
			return string(r)
		case sequence == "\\\n":
			return ""
		case !strings.ContainsAny(sequence, `"'/`) && (strings.Contains(text, `:\`) || strings.HasPrefix(text, "%")):
			return sequence
		}
		return sequence[1:]
	})
}

func (p *jsonParser) quoted(quote byte) string {
	start, end, escaped := p.at+1, p.at+1, false
	for ; end < len(p.text) && p.text[end] != quote && (quote == '"' || p.text[end] != '\n'); end++ {
		if p.text[end] == '\\' {
			end, escaped = end+1, true
		}
	}
	end = min(end, len(p.text))
	p.at = min(end+1, len(p.text))
	text := p.text[start:end]
	if escaped && json.Unmarshal([]byte(`"`+text+`"`), &text) != nil {
		return unescaped(text)
	}
	return text
}

// skip passes spaces, commas and comments.
func (p *jsonParser) skip() {
	for p.at < len(p.text) {
		var closer string
		switch rest := p.text[p.at:]; {
		case rest[0] <= ' ' || rest[0] == ',':
			p.at++
			continue
		case rest[0] == '#' || strings.HasPrefix(rest, "//"):
			closer = "\n"
		case strings.HasPrefix(rest, "/*"):
			closer = "*/"
		default:
			return
		}
		_, after, _ := strings.Cut(p.text[p.at:], closer)
		p.at = len(p.text) - len(after)
	}
}
