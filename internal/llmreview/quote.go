package llmreview

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/skillvet/skillvet/scanner/report"
)

const (
	// minQuoteBytes keeps out a quotation so short that it stands anywhere.
	minQuoteBytes = 6
	// snippetMargin bounds what is shown on each side of a quotation in a long line.
	snippetMargin = 200
)

var (
	rowNumber = regexp.MustCompile(`(?m)^\d+\| ?`)
	heading   = regexp.MustCompile(`^#{1,6} `)
)

// locate finds the quotation within the named lines, and narrows them to it.
// White space is ignored, since models reflow it and long lines were cut.
func (f *file) locate(quote string, line, endLine int) (report.Location, bool) {
	if line < 1 || endLine < line || endLine > len(f.lines) {
		return report.Location{}, false
	}
	text := strings.Join(f.lines[line-1:endLine], "\n")
	dense, offsets := withoutSpace(text)
	for _, form := range []string{quote, rowNumber.ReplaceAllString(quote, "")} {
		wanted, _ := withoutSpace(form)
		at := strings.Index(dense, wanted)
		if len(wanted) < minQuoteBytes || at < 0 {
			continue
		}
		from, to := offsets[at], offsets[at+len(wanted)-1]+1
		before := text[strings.LastIndexByte(text[:from], '\n')+1 : from]
		before = strings.ToValidUTF8(before[max(0, len(before)-snippetMargin):], "")
		after, _, _ := strings.Cut(text[to:], "\n")
		after = strings.ToValidUTF8(after[:min(len(after), snippetMargin)], "")
		first := line + strings.Count(text[:from], "\n")
		return report.Location{
			Path: f.path, Line: first, EndLine: first + strings.Count(text[from:to], "\n"),
			Snippet: &report.Snippet{Line: first, Text: before + text[from:to] + after, From: len(before), To: len(before) + to - from},
		}, true
	}
	return report.Location{}, false
}

// withoutSpace also returns the offset in text of each byte that it keeps.
func withoutSpace(text string) (string, []int) {
	var dense strings.Builder
	var offsets []int
	for at, r := range text {
		if unicode.IsSpace(r) {
			continue
		}
		size, _ := dense.WriteRune(r)
		for i := range size {
			offsets = append(offsets, at+i)
		}
	}
	return dense.String(), offsets
}

// section is the text that a waiver is bound to: the Markdown section around
// the lines or, in any other file, the top-level block. Blank lines are left out.
func (f *file) section(line, endLine int) []string {
	markdown := strings.HasSuffix(strings.ToLower(f.path), ".md")
	starts := func(i int) bool {
		if markdown {
			return heading.MatchString(f.lines[i])
		}
		return f.lines[i] != "" && !unicode.IsSpace(rune(f.lines[i][0])) && strings.TrimSpace(f.lines[i-1]) == ""
	}
	from, to := line-1, endLine
	for from > 0 && !starts(from) {
		from--
	}
	for to < len(f.lines) && !starts(to) {
		to++
	}
	var kept []string
	for _, text := range f.lines[from:to] {
		if text = strings.TrimRightFunc(text, unicode.IsSpace); text != "" {
			kept = append(kept, text)
		}
	}
	return kept
}
