package markdown

import (
	"strings"

	"github.com/yuin/goldmark/v2/ast"

	"github.com/skillvet/skillvet/scanner/internal/source"
)

// findComments lists the HTML comments that a rendered page would not show.
func findComments(text string, root ast.Node) []source.Range {
	if !strings.Contains(text, "<!--") {
		return nil
	}
	code := codeRanges(root, nil, 0)
	var comments []source.Range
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
		case text[at] == '<' && ticks%2 == 0 && strings.HasPrefix(text[at:], "<!--"):
			end := len(text)
			if length := strings.Index(text[at+len("<!--"):], "-->"); length >= 0 {
				end = at + len("<!--") + length + len("-->")
			}
			comments = append(comments, source.Range{Start: at, End: end})
			at = end - 1
		}
	}
	return comments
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
func blank(text string, parts []source.Range) string {
	blanked := []byte(text)
	for _, part := range parts {
		for i := part.Start; i < part.End; i++ {
			if blanked[i] != '\n' {
				blanked[i] = ' '
			}
		}
	}
	return string(blanked)
}
