// Package payload has the rules about remote payloads (T03).
package payload

import (
	"embed"

	"github.com/skillvet/skillvet/scanner/internal/rule"
)

//go:embed *.md
var pages embed.FS

// Rules lists the rules of this category.
func Rules() rule.Group {
	return rule.Group{Pages: pages, Rules: []rule.Rule{
		{ID: "encoded-execution", Check: checkEncodedExecution},
		{ID: "fake-prerequisite", Check: checkFakePrerequisite},
		{ID: "remote-execution", Check: checkRemoteExecution},
		{ID: "self-update", Check: checkSelfUpdate},
	}}
}
