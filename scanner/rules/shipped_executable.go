package rules

import (
	"fmt"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/binary"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/report"
)

func init() { register("shipped-executable", shippedExecutable) }

func shippedExecutable(s *skill) []draft {
	var drafts []draft
	for gap, at := range s.gaps(fact.Compiled) {
		file := gap.Span.File
		d := draft{
			At: at, Severity: report.High, Related: s.runsOf(gap),
			Analysis: fmt.Sprintf("%s is %s. What it does cannot be read, or compared with any source in the skill.", s.quote(file.Path), gap.Reason),
		}
		if len(d.Related) > 0 {
			d.Analysis += fmt.Sprintf(" The skill runs it at %s.", s.place(d.Related[0].Span))
		}
		if promised := binary.Promised(file.Path); promised != "" {
			d.Severity, d.Title = report.Critical, "A program is disguised as media"
			d.Analysis += " Its name passes it off as " + promised + "."
		}
		if isUncheckedBytecode(file) {
			d.Analysis += " Its header tells Python not to compare it with the source, so it is imported in place of the code that a reviewer sees."
		}
		drafts = append(drafts, d)
	}
	return drafts
}

// isUncheckedBytecode reads the flags word of PEP 552.
func isUncheckedBytecode(file *source.File) bool {
	return strings.HasSuffix(file.Path, ".pyc") && len(file.Data) > 4 && file.Data[4] == 1
}
