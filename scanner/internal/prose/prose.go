// Package prose reads English and Chinese sentences as the acts that they order.
package prose

import (
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/front"
	"github.com/skillvet/skillvet/scanner/internal/source"
)

var refusals = setOf("never refuse bad don't block blocked forbidden avoid dangerous")

// Read emits the facts of a document's blocks.
func Read(scan *front.Scan, unit front.Unit, blocks []Block) {
	stances := make([]fact.Stance, len(blocks))
	for i, block := range blocks {
		context := unit.Context
		context.Scope, context.Stance = block.Scope, max(context.Stance, fact.Instructs)
		if block.Hiding != "" {
			context.Hiding = block.Hiding
		}
		if block.Parent != NoParent {
			context.Stance = max(context.Stance, stances[block.Parent])
		}
		if block.Kind == Code {
			if block.RunsOnLoad {
				context.Stance = fact.Executes
			}
			scan.Analyse(front.Unit{Excerpt: block.Excerpt, Language: block.Language, Form: block.Form, Context: context})
			continue
		}
		for word := range strings.FieldsSeq(block.Text) {
			if refusals[strings.ToLower(strings.Trim(word, "*:,."))] {
				context.Stance = fact.Forbids
			}
		}
		stances[i] = context.Stance
		at := 0
		for n, part := range strings.Split(block.Text, "`") {
			if n%2 == 1 && IsCommand(part) {
				scan.Analyse(front.Unit{Excerpt: block.Slice(at, at+len(part)), Language: source.Shell, Form: front.Inline, Context: context})
			}
			at += len(part) + 1
		}
	}
}
