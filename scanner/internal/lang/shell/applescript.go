package shell

import (
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/dataflow/record"
	"github.com/skillvet/skillvet/scanner/internal/fact"
)

var appleScriptEffects = map[string]fact.Effect{"delete": fact.Deletes, "send": fact.Messages}

// noteAppleScript records the first statement that has one of the user's applications delete or send something.
func (r *run) noteAppleScript(c *call) {
	script := record.Concat("\n", c.args...).Text + "\n" + c.stdin.Text
	if !strings.Contains(script, "tell application") || strings.Contains(script, "display dialog") {
		return
	}
	for line := range strings.Lines(script) {
		if _, order, inline := strings.Cut(line, `" to `); inline && strings.Contains(line, "tell application") {
			line = order
		}
		line = strings.TrimSpace(line)
		verb, _, _ := strings.Cut(line, " ")
		if effect := appleScriptEffects[verb]; effect != 0 {
			at := c.at
			at.Traits |= fact.Asked
			// A here-document lies after the command's own span.
			rest := at.Span.File.Text[at.Span.Start:]
			if n := strings.Index(rest[:min(len(rest), 2*len(script))], line+"\n"); n >= 0 {
				at.Span = at.Span.File.Span(at.Span.Start+n, at.Span.Start+n+len(line))
			}
			r.rec.Change(at, effect, fact.Literal("osascript "+line))
			return
		}
	}
}
