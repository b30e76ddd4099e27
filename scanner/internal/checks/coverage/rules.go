// Package coverage has the rules about files that could not be fully analysed.
package coverage

import (
	"embed"

	"github.com/skillvet/skillvet/scanner/internal/rule"
)

//go:embed *.md
var pages embed.FS

// Rules lists the rules of this category.
func Rules() rule.Group {
	return rule.Group{Pages: pages, Rules: []rule.Rule{
		{ID: "disguised-script", Check: checkDisguisedScript},
		{ID: "incomplete-analysis", Check: checkIncompleteAnalysis},
		{ID: "invalid-front-matter", Check: checkFrontMatter},
		{ID: "opaque-file", Check: checkOpaqueFile},
		{ID: "unparsed-code", Check: checkUnparsedCode},
		{ID: "unread-media", Check: checkUnreadMedia},
		{ID: "untrained-language", Check: checkUntrainedLanguage},
	}}
}
