// Package format writes scan results for people and programs. Whatever came
// from an upload stays text in every format.
package format

import (
	"fmt"
	"strings"

	"github.com/skillvet/skillvet/scanner/archive"
	"github.com/skillvet/skillvet/scanner/report"
)

// Result is the outcome for one target: a report, or why there is none.
type Result struct {
	Target string `json:"target"`
	*report.Report
	Error *archive.Error `json:"error,omitempty"`
	// Baselined are the findings that a baseline accepts. They are not in the report.
	Baselined []report.Finding `json:"baselined,omitempty"`

	// Root is the folder that the findings' paths are relative to, if the skill is on disk.
	Root string `json:"-"`
	// Packed is true when Root is an archive rather than a folder.
	Packed bool `json:"-"`
	// Waivers maps the index of a waived finding to the moderator's reason.
	Waivers map[int]string `json:"-"`
}

// Writer writes results in one format, in the order given.
type Writer interface {
	Write(Result) error
	// Close writes whatever follows the last result.
	Close() error
}

// tally counts results by verdict.
type tally struct{ pass, review, block, unread int }

func (t *tally) add(r Result) {
	switch {
	case r.Report == nil:
		t.unread++
	case r.Verdict == report.Pass:
		t.pass++
	case r.Verdict == report.Block:
		t.block++
	default:
		t.review++
	}
}

func (t tally) total() int { return t.pass + t.review + t.block + t.unread }

func (t tally) String() string {
	text := fmt.Sprintf("%s: %d pass, %d review, %d block", count(t.total(), "skill"), t.pass, t.review, t.block)
	if t.unread > 0 {
		text += fmt.Sprintf(", %d could not be read", t.unread)
	}
	return text
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// summary is like "1 error, 2 notes in 5 files".
func summary(rep Result) string {
	levels := map[report.Level]int{}
	for _, f := range rep.Findings {
		levels[f.Severity.Level()]++
	}
	var parts []string
	for _, level := range []report.Level{report.Error, report.Warning, report.Note} {
		if levels[level] > 0 {
			parts = append(parts, count(levels[level], string(level)))
		}
	}
	switch {
	case len(parts) == 0 && rep.Failure != "":
		return "the scan did not finish"
	case len(parts) == 0 && len(rep.Baselined) > 0:
		parts = []string{"no new findings"}
	case len(parts) == 0:
		parts = []string{"no findings"}
	}
	text := strings.Join(parts, ", ")
	if len(rep.Coverage) > 0 {
		text += " in " + count(len(rep.Coverage), "file")
	}
	if len(rep.Baselined) > 0 {
		text += fmt.Sprintf("; %d in the baseline", len(rep.Baselined))
	}
	return text
}

func place(l report.Location) string {
	switch {
	case l.Line <= 0:
		return l.Path
	case l.EndLine > l.Line:
		return fmt.Sprintf("%s:%d-%d", l.Path, l.Line, l.EndLine)
	default:
		return fmt.Sprintf("%s:%d", l.Path, l.Line)
	}
}

func gaps(rep *report.Report) []report.Coverage {
	var found []report.Coverage
	for _, c := range rep.Coverage {
		if c.State != report.Analysed {
			found = append(found, c)
		}
	}
	return found
}

func describeGap(c report.Coverage) string {
	state := "not analysed"
	if c.State == report.Partial {
		state = "partly analysed"
	}
	if c.Reason == "" {
		return state
	}
	return state + ": " + c.Reason
}
