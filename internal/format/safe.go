package format

import (
	"fmt"
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

// CI runners obey these markers anywhere in a line of a log.
var logCommands = strings.NewReplacer("##[", `##\[`, "##vso[", `##vso\[`)

// isHidden is true for what a terminal would obey or not show: controls,
// direction overrides, zero-width and tag characters, and variation selectors.
func isHidden(r rune) bool {
	if r < 0x7f {
		return r < ' '
	}
	return unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp) || r >= 0xe0000 && r <= 0xe01ef
}

// Safe makes text one visible line, by spelling out its hidden characters.
func Safe(text string) string {
	var b strings.Builder
	for _, r := range text {
		switch {
		case r == '\t':
			b.WriteString("    ")
		case isHidden(r):
			fmt.Fprintf(&b, "<U+%04X>", r)
		default:
			b.WriteRune(r)
		}
	}
	safe := logCommands.Replace(b.String())
	if strings.HasPrefix(strings.TrimSpace(safe), "::") {
		return strings.Replace(safe, "::", `\::`, 1)
	}
	return safe
}

func columns(text string) int {
	n := 0
	for _, r := range text {
		n += runeColumns(r)
	}
	return n
}

func runeColumns(r rune) int {
	if r < 0x300 {
		return 1
	}
	if unicode.In(r, unicode.Mn, unicode.Me) {
		return 0
	}
	if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
		return 2
	}
	return 1
}

// wrap breaks text into safe lines of about the given width.
func wrap(text string, limit int) []string {
	var lines []string
	for paragraph := range strings.SplitSeq(text, "\n") {
		line, used := "", 0
		for word := range strings.FieldsSeq(paragraph) {
			size := columns(word)
			if used > 0 && used+1+size > limit {
				lines, line, used = append(lines, Safe(line)), "", 0
			}
			if used > 0 {
				line, used = line+" ", used+1
			}
			line, used = line+word, used+size
		}
		lines = append(lines, Safe(line))
	}
	return lines
}
