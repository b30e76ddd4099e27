package format

import (
	"fmt"
	"io"
	"strings"

	"github.com/skillvet/skillvet/scanner/report"
)

const maxListedGaps = 10

type textWriter struct {
	w io.Writer
	page
	tally tally
	// spaced is true when the last result took more than a line.
	spaced bool
}

// NewText writes results for a person to read.
func NewText(w io.Writer, terminal Terminal) Writer {
	return &textWriter{w: w, page: page{Terminal: terminal}}
}

func (t *textWriter) Write(r Result) error {
	long := r.Report == nil || len(r.Findings) > 0 || len(r.Reasons) > 0 || len(gaps(r.Report)) > 0 || r.ModelReview != nil
	if t.tally.total() > 0 && (long || t.spaced) {
		t.line()
	}
	t.tally.add(r)
	t.spaced = long
	if r.Report == nil {
		t.line(t.paint(red, "UNREAD"), "  ", t.paint(bold, r.Target), "  ", t.paint(dim, string(r.Error.Code)))
		t.hang("  ", r.Error.Message)
		return t.flush(t.w)
	}

	verdict := fmt.Sprintf("%-6s", strings.ToUpper(string(r.Verdict)))
	t.line(t.paint(verdictStyles[r.Verdict], verdict), "  ", t.paint(bold, r.Target), "  ", t.paint(dim, summary(r)))
	for _, reason := range r.Reasons {
		t.hang("  - ", reason)
	}
	for i, f := range r.Findings {
		_, waived := r.Waivers[i]
		t.finding(f, waived)
	}
	t.gaps(gaps(r.Report))
	t.modelReview(r.ModelReview)
	return t.flush(t.w)
}

func (t *textWriter) finding(f report.Finding, waived bool) {
	mark := levelStyles[f.Severity.Level()]
	t.line()
	t.line(t.paint(mark, fmt.Sprintf("%s[%s]", f.Severity.Level(), f.Rule)), ": ", t.paint(bold, f.Title))
	grade := fmt.Sprintf("%s %s; %s severity, %s confidence", f.Category, f.Category.Name(), f.Severity, f.Confidence)
	if f.Model != "" {
		grade += "; reported by the model " + f.Model
	}
	if waived {
		grade += "; waived"
	}
	t.line("  ", t.paint(dim, grade))
	t.location(f.Location, mark)
	for _, related := range f.Related {
		t.location(related, cyan)
	}
	t.section("Analysis", f.Analysis)
	t.steps("How it goes wrong", f.Scenario)
	t.section("Impact", f.Impact)
	if len(f.Safeguards) > 0 {
		t.heading("Safeguards")
	}
	for _, s := range f.Safeguards {
		text := s.Name
		if s.Note != "" {
			text += ": " + s.Note
		}
		state := t.paint(safeguardStyles[s.State], fmt.Sprintf("%-12s", s.State))
		for _, line := range wrap(text, t.width()-16) {
			t.line("    ", state, line)
			state = strings.Repeat(" ", 12)
		}
	}
	t.steps("How to fix it", f.Remediation)
	t.example("Repaired example", f.Repair)
}

func (t *textWriter) gaps(files []report.Coverage) {
	if len(files) > 0 {
		t.heading("Not fully analysed")
	}
	for _, c := range files[:min(len(files), maxListedGaps)] {
		t.hang("    - ", fmt.Sprintf("%s (%s)", c.Path, describeGap(c)))
	}
	if len(files) > maxListedGaps {
		t.line(fmt.Sprintf("    and %d more; --format json lists them all", len(files)-maxListedGaps))
	}
}

func (t *textWriter) Close() error {
	if t.tally.total() > 1 {
		t.line()
		t.line(t.paint(bold, t.tally.String()))
	}
	return t.flush(t.w)
}
