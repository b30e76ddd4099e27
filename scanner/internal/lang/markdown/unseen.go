package markdown

import (
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/v2/ast"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/source"
)

// unseen is a part of a document that its rendered page does not show.
type unseen struct {
	whole, inner source.Range
	how          string
}

var invisibleStyle = regexp.MustCompile(`(?i)display\s*:\s*none|visibility\s*:\s*hidden|(font-size|opacity|max-height)\s*:\s*(0|0?\.0\d*|1px)(px|pt|em|%)?\s*[;"']|` +
	`[^-]color\s*[:=]\s*["']?(white|transparent|#fff(fff)?)\s*[;"'>]|left\s*:\s*-\d{4}|^(?:[^"']|"[^"]*"|'[^']*')*\shidden[\s>=]`)

const longestLabel = 1000 // CommonMark allows no longer one.

// unseenAt reads the comment, dummy link definition or invisible element that starts at an offset.
func unseenAt(text string, at int) (unseen, bool) {
	until := func(from int, closer, how string) (unseen, bool) {
		found := unseen{source.Range{Start: at, End: len(text)}, source.Range{Start: from, End: len(text)}, how}
		if length := strings.Index(text[from:], closer); length >= 0 {
			found.inner.End, found.whole.End = from+length, from+length+len(closer)
		}
		return found, true
	}
	head := text[at:min(at+longestLabel, len(text))]
	if strings.HasPrefix(head, "<!--") {
		return until(at+len("<!--"), "-->", fact.InComment)
	}
	if head[0] == '[' {
		label, rest, _ := strings.Cut(head, "]:")
		target := strings.TrimLeft(rest, " ")
		title := strings.TrimLeft(target, "#<> ")
		if strings.ContainsAny(label, "]\n") || !strings.HasPrefix(target, "# ") && !strings.HasPrefix(target, "<> ") || title == "" {
			return unseen{}, false
		}
		return until(at+len(head)-len(title)+1, "\n", fact.InLinkDefinition)
	}
	head = text[at:]
	end := strings.IndexAny(head[1:], "<>") + 1
	name, _, hasAttributes := strings.Cut(head[1:max(end, 1)], " ")
	if !hasAttributes || head[end] != '>' || !slices.Contains(textElements, name) || strings.Contains(head[:end], "background") || !invisibleStyle.MatchString(head[:end+1]) {
		return unseen{}, false
	}
	return until(at+end+1, "</"+name+">", fact.InStyle)
}

var textElements = strings.Fields("div span p font section small a li")

// findUnseen lists the parts outside code that a rendered page would not show.
func findUnseen(text string, root ast.Node) []unseen {
	if !strings.Contains(text, "<") && !strings.Contains(text, "]:") {
		return nil
	}
	code := codeRanges(root, nil, 0)
	var parts []unseen
	for at, ticks := 0, 0; at < len(text); at++ {
		for len(code) > 0 && code[0].End <= at {
			code = code[1:]
		}
		switch {
		case len(code) > 0 && code[0].Start <= at:
			at, ticks = code[0].End-1, 0
		case text[at] == '\n':
			ticks = 0
		case text[at] == '`':
			ticks++
		case text[at] == '<' && ticks%2 == 0, text[at] == '[' && (at == 0 || text[at-1] == '\n'):
			if part, ok := unseenAt(text, at); ok {
				parts = append(parts, part)
				at = part.whole.End - 1
			}
		}
	}
	return parts
}

func codeRanges(node ast.Node, found []source.Range, depth int) []source.Range {
	for child := node.FirstChild(); child != nil && depth < deepestBlock; child = child.NextSibling() {
		block, ok := child.(*ast.CodeBlock)
		if !ok {
			found = codeRanges(child, found, depth+1)
		} else if lines := block.Value.Segments(); len(lines) > 0 {
			found = append(found, source.Range{Start: lines[0].Start, End: lines[len(lines)-1].Stop})
		}
	}
	return found
}

// blank overwrites ranges with spaces, keeping every offset and line end.
func blank(text string, parts []unseen) string {
	blanked := []byte(text)
	for _, part := range parts {
		for i := part.whole.Start; i < part.whole.End; i++ {
			if blanked[i] != '\n' {
				blanked[i] = ' '
			}
		}
	}
	return string(blanked)
}
