package markdown

import (
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/lang"
	"github.com/skillvet/skillvet/scanner/internal/prose"
	"github.com/skillvet/skillvet/scanner/internal/prose/extract"
	"github.com/skillvet/skillvet/scanner/internal/source"
)

// readFrontMatter reads each top-level field as prose, since the agent is
// shown them all. It works on the raw lines, so invalid YAML hides nothing.
func readFrontMatter(scan *lang.Scan, unit lang.Unit, head source.Excerpt) {
	var blocks []extract.Block
	key, start, at := "", 0, 0
	finish := func() {
		if value := head.Slice(start, at); strings.Count(value.Text, " ") > 2 || len(value.Text) > 24 {
			kind := extract.Field
			if key == "description" || key == "when_to_use" {
				kind = extract.Description
			}
			blocks = append(blocks, extract.Block{Kind: kind, Excerpt: value, Parent: extract.NoParent, Scope: fact.Scope{Name: key, Span: value.All()}})
		}
	}
	for line := range strings.Lines(head.Text) {
		name, _, isField := strings.Cut(line, ":")
		if isField && !strings.ContainsAny(name, " \t#") {
			finish()
			key, start = name, at+len(name)+1
		} else if strings.HasPrefix(line, "---") {
			finish()
			key, start = "", at+len(line)
		}
		at += len(line)
	}
	prose.Read(scan, unit, blocks)
}
