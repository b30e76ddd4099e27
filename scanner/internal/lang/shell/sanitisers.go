package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/skillvet/skillvet/scanner/internal/dataflow/record"
	"github.com/skillvet/skillvet/scanner/internal/fact"
)

// An edit makes input safe only if it can reach quotes: by naming one, by a class that has them, by escaping
// what it matches, or by keeping only a part.
var quoteMatchers = []string{"'", `"`, "`", `\$`, "[^", "[!", "[:punct:]", `\W`, `\1`, `\&`, fact.Hole}

// edited returns the origins of text that sed or `${name//from/to}` has changed.
func edited(origins []fact.Origin, edits ...fact.Value) []fact.Origin {
	for _, edit := range edits {
		if slices.ContainsFunc(quoteMatchers, func(matcher string) bool { return strings.Contains(edit.Text, matcher) }) {
			return record.Treat(origins, fact.Untrusted, fact.Quoted)
		}
	}
	return origins
}

// testsWhole reports whether a test has a pattern that looks at every character.
// One that only looks at the start, such as `=~ ^/`, says nothing of the rest.
func (r *run) testsWhole(test syntax.Node) (whole bool) {
	syntax.Walk(test, func(node syntax.Node) bool {
		if match, ok := node.(*syntax.BinaryTest); ok && match.Op == syntax.TsReMatch {
			pattern := r.text(match.Y)
			whole = whole || !strings.HasPrefix(pattern, "^") || strings.Contains(pattern, "$")
		}
		return !whole
	})
	return whole
}
