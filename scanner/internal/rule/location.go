package rule

import (
	"unicode/utf8"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/report"
)

const (
	// A location that covers a whole file points nowhere.
	longestLocation = 50
	snippetLines    = 14
	snippetBytes    = 1500
	snippetMargin   = 160
)

func (s *Skill) location(step fact.Step) report.Location {
	span := step.Span
	line := span.Line()
	return report.Location{
		Path:    span.File.Path,
		Line:    line,
		EndLine: min(span.EndLine(), line+longestLocation-1),
		Label:   s.Mask(step.Label),
		Snippet: snippet(span),
	}
}

// snippet shows the span's lines, cut short where they are many or long.
func snippet(span source.Span) *report.Snippet {
	file := span.File
	if span.Start == span.End {
		return nil
	}
	line := span.Line()
	start, _ := file.LineRange(line)
	_, end := file.LineRange(min(span.EndLine(), line+snippetLines-1))
	text := file.Masked
	start = runeStart(text, max(start, span.Start-snippetMargin))
	end = runeStart(text, min(end, span.End+snippetMargin, start+snippetBytes))
	from := max(runeStart(text, span.Start), start)
	to := max(min(runeStart(text, span.End), end), from)
	return &report.Snippet{Line: line, Text: text[start:max(end, to)], From: from - start, To: to - start}
}

// runeStart moves an offset back to the start of the character that holds it.
func runeStart(text string, offset int) int {
	for offset > 0 && offset < len(text) && !utf8.RuneStart(text[offset]) {
		offset--
	}
	return offset
}
