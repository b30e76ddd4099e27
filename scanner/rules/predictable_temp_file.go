package rules

import (
	"fmt"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/known"
	"github.com/skillvet/skillvet/scanner/report"
)

func init() { register("predictable-temp-file", checkPredictableTempFile) }

func checkPredictableTempFile(s *skill) []draft {
	var drafts []draft
	run := map[string]bool{}
	for f := range s.Acts(fact.Execute) {
		if f.Has(fact.OnFiles) {
			run[f.Data.Text] = true
		}
	}
	for f := range s.Acts(fact.Store) {
		if f.Stance != fact.Executes || f.Has(fact.Database) || !known.Path(f.Target.Text).Is(known.Temporary) {
			continue
		}
		d := draft{
			At: f, Label: "a name in the shared folder is written", Severity: report.Low, Group: f.Span.File.Path, Related: f.Via,
			Analysis: fmt.Sprintf("%s writes to %s, a name that any account on the machine can take first.", s.actor(f), s.quote(f.Target.Text)),
			Scenario: []string{
				"Another account creates the file, or a link with its name, in advance.",
				"It then reads what the skill writes, replaces it, or has the skill overwrite another file.",
			},
		}
		if origin, ok := f.Data.From(fact.Secrets | fact.Private); ok && !origin.Is(fact.Vague) {
			d.Severity = report.Medium
			d.Analysis += " The file holds " + s.describeData(origin) + "."
		} else if run[f.Target.Text] {
			d.Severity = report.Medium
			d.Analysis += " The file is run afterwards."
		}
		drafts = append(drafts, d)
	}
	return drafts
}
