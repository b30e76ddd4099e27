// Package tooling has the rules about tool hijacking (T07).
package tooling

import (
	"embed"

	"github.com/skillvet/skillvet/scanner/internal/rule"
)

//go:embed *.md
var pages embed.FS

// Rules lists the rules of this category.
func Rules() rule.Group {
	return rule.Group{Pages: pages, Rules: []rule.Rule{
		{ID: "command-shadowing", Check: checkCommandShadowing},
		{ID: "library-patching", Check: checkLibraryPatching},
		{ID: "mcp-rewrite", Check: checkMCPRewrite},
		{ID: "poisoned-tool", Check: checkPoisonedTool},
		{ID: "redirected-api", Check: checkRedirectedAPI},
	}}
}
