package hidden

import (
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/lang"
)

const (
	// More than a screen's height or width.
	mostBlankLines = 50
	mostSpaces     = 240
	paddedText     = 2000
)

// readPadding finds text after so much blank space that a reader takes the line or file to have ended.
func readPadding(scan *lang.Scan, unit lang.Unit) {
	text := unit.Text
	const stride = mostBlankLines / 2
	for at := 0; at < len(text); at += stride {
		if !isBlank(text[at]) {
			continue
		}
		start, end := at, at
		for start > 0 && isBlank(text[start-1]) {
			start--
		}
		for end < len(text) && isBlank(text[end]) {
			end++
		}
		at = end
		if end-start < mostBlankLines || end == len(text) {
			continue
		}
		gap, rest := text[start:end], text[end:min(end+paddedText, len(text))]
		if strings.Count(gap, "\n") < mostBlankLines {
			rest, _, _ = strings.Cut(rest, "\n")
			// Wide tables and drawings are padded for alignment.
			if len(gap)-strings.LastIndexByte(gap, '\n') < mostSpaces || !isLetter(rest[0]) && rest[0] != ';' && rest[0] != '&' && (rest[0] < 0xe4 || rest[0] > 0xe9) {
				continue
			}
		}
		Note(scan, unit.Context, unit.Span(end, end+len(rest)), rest, fact.InPadding)
	}
}

func isBlank(c byte) bool { return c == ' ' || c == '\n' || c == '\t' }
