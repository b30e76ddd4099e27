package views

import (
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/skillvet/skillvet/scanner/report"
)

// visible spells out the characters that a browser would hide or obey, such as
// direction overrides and tags, so that a reader sees what an agent would read.
func visible(text string) string {
	if !strings.ContainsFunc(text, isHidden) {
		return text
	}
	var b strings.Builder
	for _, r := range text {
		if isHidden(r) {
			fmt.Fprintf(&b, "⟨U+%04X⟩", r)
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

func isHidden(r rune) bool {
	if r < 0x7f {
		return r < ' ' && r != '\n' && r != '\t'
	}
	return unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp, unicode.Other_Default_Ignorable_Code_Point) ||
		r >= 0xe0100 && r <= 0xe01ef
}

// run is a piece of an explanation: words, or a name that stood in backticks.
type run struct {
	text string
	code bool
}

func runsOf(text string) []run {
	var runs []run
	for text != "" {
		words, rest, opened := strings.Cut(text, "`")
		name, after, closed := strings.Cut(rest, "`")
		if !opened || !closed {
			return append(runs, run{text: text})
		}
		runs, text = append(runs, run{text: words}, run{text: name, code: true}), after
	}
	return runs
}

func capital[T ~string](word T) string {
	if word == "" {
		return ""
	}
	runes := []rune(strings.ReplaceAll(string(word), "_", " "))
	runes[0] = unicode.ToUpper(runes[0])
	return string(runes)
}

// number groups digits in threes.
func number(n int) string {
	digits := strconv.Itoa(n)
	for i := len(digits) - 3; i > 0 && digits[i-1] != '-'; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// plural counts a noun whose plural ends in s.
func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return number(n) + " " + noun + "s"
}

func byteSize[T int | int64](size T) string {
	switch {
	case size < 1<<10:
		return fmt.Sprintf("%d B", size)
	case size < 1<<20:
		return fmt.Sprintf("%.4g KiB", float64(size*10>>10)/10)
	default:
		return fmt.Sprintf("%.4g MiB", float64(size*10>>20)/10)
	}
}

func relativeTime(t, now time.Time) string {
	const day = 24 * time.Hour
	format, gap := "%s ago", now.Sub(t)
	if gap < 0 {
		format, gap = "in %s", -gap
	}
	switch {
	case gap < time.Minute:
		return "just now"
	case gap < time.Hour:
		return fmt.Sprintf(format, plural(int(gap/time.Minute), "minute"))
	case gap < 2*day:
		return fmt.Sprintf(format, plural(int(gap/time.Hour), "hour"))
	case gap < 30*day:
		return fmt.Sprintf(format, plural(int(gap.Round(day)/day), "day"))
	default:
		return t.UTC().Format("2 Jan 2006")
	}
}

func place(l report.Location) string {
	switch {
	case l.Line == 0:
		return visible(l.Path)
	case l.EndLine > l.Line:
		return fmt.Sprintf("%s:%d–%d", visible(l.Path), l.Line, l.EndLine)
	default:
		return fmt.Sprintf("%s:%d", visible(l.Path), l.Line)
	}
}

func categoryLabel(category report.Category) string {
	if category == report.Other {
		return category.Name()
	}
	return string(category) + " " + category.Name()
}
