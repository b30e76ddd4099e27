// Package steps has the pages of the rules that need more than the skill. A
// step after the scan applies each, so none has a check here.
package steps

import (
	"embed"

	"github.com/skillvet/skillvet/scanner/internal/rule"
)

//go:embed *.md
var pages embed.FS

// Rules lists the rules of all steps.
func Rules() rule.Group {
	return rule.Group{Pages: pages, Rules: []rule.Rule{
		{ID: "altered-copy"},
		{ID: "blocked-indicator"},
		{ID: "download-burst"},
		{ID: "malicious-package"},
		{ID: "malicious-release"},
		{ID: "unchecked-packages"},
		{ID: "vulnerable-package"},
		{ID: "watched-indicator"},
	}}
}
