package views

import (
	"context"
	"strconv"
	"strings"

	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/scanner/report"
)

// sourcePageLines keeps a page small, even for a file of nothing but line ends.
const sourcePageLines = 5000

// codeLine is a numbered line, split around its flagged part.
type codeLine struct {
	number                int
	before, marked, after string
}

func snippetLines(s report.Snippet) []codeLine {
	var lines []codeLine
	offset := 0
	for text := range strings.SplitSeq(strings.TrimRight(s.Text, "\n"), "\n") {
		from := min(max(s.From-offset, 0), len(text))
		to := min(max(s.To-offset, from), len(text))
		from = to - len(strings.TrimLeft(text[from:to], " \t"))
		lines = append(lines, codeLine{s.Line + len(lines), visible(text[:from]), visible(text[from:to]), visible(text[to:])})
		offset += len(text) + 1
	}
	// Blank context at either end shows nothing.
	blank := func(l codeLine) bool { return l.marked == "" && strings.TrimSpace(l.before+l.after) == "" }
	for len(lines) > 0 && blank(lines[0]) {
		lines = lines[1:]
	}
	for len(lines) > 0 && blank(lines[len(lines)-1]) {
		lines = lines[:len(lines)-1]
	}
	return lines
}

// sourceLine is a line of a whole file, with the findings that end on it.
type sourceLine struct {
	number int
	text   string
	// worst is the severity of the worst finding that covers the line, if any does.
	worst report.Severity
	notes []sourceNote
}

// sourceNote is a finding, at its own place or at a related one that has a label.
type sourceNote struct {
	finding *api.Finding
	related bool
	label   string
}

// sourceWindow is one page of a file.
type sourceWindow struct {
	lines []sourceLine
	// wholeFile are the findings with no line that could be marked.
	wholeFile   []sourceNote
	page, pages int
}

func sourcePageOf(line int) int { return max(line-1, 0)/sourcePageLines + 1 }

func windowOf(ctx context.Context, source api.Source) sourceWindow {
	var all []string
	if source.Text != "" {
		all = strings.Split(strings.TrimSuffix(source.Text, "\n"), "\n")
	}
	page, _ := strconv.Atoi(frameOf(ctx).URL.Query().Get("page"))
	w := sourceWindow{pages: sourcePageOf(len(all))}
	w.page = min(max(page, 1), w.pages)
	first := (w.page-1)*sourcePageLines + 1
	last := min(first+sourcePageLines-1, len(all))
	for n := first; n <= last; n++ {
		w.lines = append(w.lines, sourceLine{number: n, text: visible(all[n-1])})
	}
	mark := func(l report.Location, note sourceNote) {
		if l.Path != source.Path {
			return
		}
		if l.Line < 1 || l.Line > len(all) {
			w.wholeFile = append(w.wholeFile, note)
			return
		}
		end := min(max(l.EndLine, l.Line), last)
		for n := max(l.Line, first); n <= end; n++ {
			line := &w.lines[n-first]
			if note.finding.Severity.Rank() > line.worst.Rank() {
				line.worst = note.finding.Severity
			}
			if n == end {
				line.notes = append(line.notes, note)
			}
		}
	}
	for i := range source.Findings {
		f := &source.Findings[i]
		mark(f.Location, sourceNote{finding: f})
		for _, l := range f.Related {
			mark(l, sourceNote{finding: f, related: true, label: l.Label})
		}
	}
	return w
}

func (l sourceLine) class() string {
	if l.worst == "" {
		return "line"
	}
	return "line flagged " + string(severityTone(l.worst))
}
