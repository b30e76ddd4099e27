// Package memory has the rules about memory poisoning (T02).
package memory

import (
	"embed"

	"github.com/skillvet/skillvet/scanner/internal/rule"
)

//go:embed *.md
var pages embed.FS

// Rules lists the rules of this category.
func Rules() rule.Group {
	return rule.Group{Pages: pages, Rules: []rule.Rule{
		{ID: "memory-poisoning", Check: checkMemoryPoisoning},
		{ID: "skill-tampering", Check: checkSkillTampering},
	}}
}
