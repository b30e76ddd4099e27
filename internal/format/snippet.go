package format

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/skillvet/skillvet/scanner/report"
)

// location prints a place, then its snippet with the flagged span underlined.
func (p *page) location(l report.Location, mark style) {
	label := ""
	if l.Label != "" {
		label = "  " + p.paint(mark, l.Label)
	}
	p.line("  ", p.paint(dim, "--> "), Safe(place(l)), label)
	s := l.Snippet
	if s == nil || s.Text == "" {
		return
	}
	lines := strings.Split(strings.TrimRight(s.Text, "\n"), "\n")
	digits := max(len(strconv.Itoa(s.Line+len(lines)-1)), 3)
	offset := 0
	for i, line := range lines {
		from := min(max(s.From-offset, 0), len(line))
		to := min(max(s.To-offset, from), len(line))
		for from < to && (line[from] == ' ' || line[from] == '\t') {
			from++
		}
		offset += len(line) + 1

		number := strconv.Itoa(s.Line + i)
		for _, row := range underline(line, from, to, p.width()-digits-5) {
			p.line(p.paint(dim, fmt.Sprintf("  %*s | ", digits, number)), Safe(row.text))
			if strings.Contains(row.marks, "^") {
				p.line(p.paint(dim, fmt.Sprintf("  %*s | ", digits, "")), p.paint(mark, strings.TrimRight(row.marks, " ")))
			}
			number = ""
		}
	}
}

type row struct{ text, marks string }

// underline folds a line into rows, each with carets beneath line[from:to]. A
// terminal's own wrapping would part the carets from their text.
func underline(line string, from, to, limit int) []row {
	rows := []row{{}}
	for at, r := range line {
		shown := Safe(string(r))
		size := columns(shown)
		if len(rows[len(rows)-1].marks)+size > limit {
			rows = append(rows, row{})
		}
		mark := " "
		if at >= from && at < to {
			mark = "^"
		}
		last := &rows[len(rows)-1]
		last.text += shown
		last.marks += strings.Repeat(mark, size)
	}
	return rows
}
