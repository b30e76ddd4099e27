package format

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/skillvet/skillvet/scanner/report"
)

// Terminal describes where text goes.
type Terminal struct {
	Colour bool
	// Width is in columns; 100 if zero.
	Width int
}

type style string

const (
	plain  style = ""
	bold   style = "1"
	dim    style = "2"
	red    style = "1;31"
	green  style = "1;32"
	yellow style = "1;33"
	cyan   style = "1;36"
)

var (
	levelStyles     = map[report.Level]style{report.Error: red, report.Warning: yellow, report.Note: cyan}
	verdictStyles   = map[report.Verdict]style{report.Pass: green, report.Review: yellow, report.Block: red}
	safeguardStyles = map[report.SafeguardState]style{report.Enforced: green, report.Documented: yellow, report.Absent: red}
)

// page collects terminal text.
type page struct {
	Terminal
	text bytes.Buffer
}

func (p *page) width() int { return min(max(cmp.Or(p.Width, 100), 40), 120) }

// paint makes text safe, then styles it.
func (p *page) paint(s style, text string) string {
	if text = Safe(text); !p.Colour || s == plain || text == "" {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[0m"
}

// line joins parts that are already safe.
func (p *page) line(parts ...string) {
	p.text.WriteString(strings.TrimRight(strings.Join(parts, ""), " ") + "\n")
}

// hang wraps text after a prefix, and indents the later lines to match.
func (p *page) hang(prefix, text string) {
	indent := columns(prefix)
	for _, line := range wrap(text, p.width()-indent) {
		p.line(prefix, line)
		prefix = strings.Repeat(" ", indent)
	}
}

func (p *page) heading(title string) {
	p.line()
	p.line("  ", p.paint(bold, title))
}

func (p *page) section(title, text string) {
	if text != "" {
		p.heading(title)
		p.hang("    ", text)
	}
}

func (p *page) steps(title string, steps []string) {
	if len(steps) > 0 {
		p.heading(title)
	}
	for i, step := range steps {
		p.hang(fmt.Sprintf("    %d. ", i+1), step)
	}
}

func (p *page) example(title string, e *report.Example) {
	if e == nil {
		return
	}
	p.heading(title)
	for line := range strings.SplitSeq(strings.TrimRight(e.Text, "\n"), "\n") {
		p.line("    ", p.paint(dim, "| "), Safe(line))
	}
}

func (p *page) flush(w io.Writer) error {
	_, err := p.text.WriteTo(w)
	return err
}
