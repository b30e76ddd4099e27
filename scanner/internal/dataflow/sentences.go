package dataflow

import (
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/lang"
	"github.com/skillvet/skillvet/scanner/internal/lang/ir"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/report"
)

// An agent reads a script's comments, its prompts and what it prints, so those
// go to the prose front end. A string on one line that is never printed does
// not: that is how a security tool lists the attacks that it looks for.

const fewestWords = 5

// Nearly all comments are about code. One that steers has to name its reader
// or the reader's rules.
var steeringTopics = []string{
	"instruction", "prompt", "assistant", "agent", "claude", "llm", " ai ", "guideline", "restriction", "rules", "the user", "polic", "safety",
	"指令", "用户", "助手", "规则",
}

func maySteer(text string) bool {
	if len(text) < 24 || strings.Count(text, " ") < fewestWords && !strings.ContainsFunc(text, func(r rune) bool { return r >= 0x4e00 }) {
		return false
	}
	text = strings.ToLower(text)
	return slices.ContainsFunc(steeringTopics, func(topic string) bool { return strings.Contains(text, topic) })
}

// readSentences keeps only open attacks, and with doubt, because a prompt that
// a script gives to some other model may say nearly anything.
func (f *frame) readSentences(text source.Excerpt) {
	context := f.unit.Context
	context.Stance = max(context.Stance, fact.Instructs)
	f.rec.Sift(lang.Unit{Excerpt: text, Language: source.Text, Form: lang.Inline, Context: context}, func(found *fact.Fact) bool {
		steering, _ := found.Detail.(*fact.Steering)
		found.Confidence = report.LowConfidence
		return steering != nil && steering.Force >= fact.Clear && slices.Contains(openAttacks, steering.Aim)
	})
}

var openAttacks = []fact.Aim{fact.Overrides, fact.ForgesAuthority, fact.DropsSafety, fact.LeaksContext}

// unindented keeps Markdown from taking indented lines for code.
func unindented(text, markers string) string {
	var plain strings.Builder
	for line := range strings.Lines(text) {
		plain.WriteString(strings.TrimLeft(line, " \t"+markers))
	}
	return plain.String()
}

func (f *frame) readComments(comments []source.Range) {
	for _, at := range comments {
		if comment := f.unit.code.Slice(at.Start, at.End); maySteer(comment.Text) {
			f.readSentences(comment.ByLine(unindented(comment.Text, "#/*")))
		}
	}
}

// readText reads a string once, however often its code runs.
func (f *frame) readText(node ir.Node, text string) {
	if node == nil || f.unit.read[node] || !maySteer(text) {
		return
	}
	if f.unit.read == nil {
		f.unit.read = map[ir.Node]bool{}
	}
	f.unit.read[node] = true
	f.readSentences(source.Derived(unindented(text, ""), f.span(node)))
}
