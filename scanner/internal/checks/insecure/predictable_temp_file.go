package insecure

import (
	"fmt"

	"github.com/skillvet/skillvet/scanner/internal/checks/query"
	"github.com/skillvet/skillvet/scanner/internal/rule"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/tables"
	"github.com/skillvet/skillvet/scanner/report"
)

func checkPredictableTempFile(s *rule.Skill) []rule.Draft {
	var drafts []rule.Draft
	run := map[string]bool{}
	for f := range s.Acts(fact.Execute) {
		if f.Has(fact.OnFiles) {
			run[f.Data.Text] = true
		}
	}
	for f := range s.Acts(fact.Store) {
		if f.Stance != fact.Executes || f.Has(fact.Database) || !tables.Path(f.Target.Text).Is(tables.Temporary) {
			continue
		}
		d := rule.Draft{
			At: f, Label: "a name in the shared folder is written", Severity: report.Low, Group: f.Span.File.Path, Related: f.Via,
			Analysis: fmt.Sprintf("%s writes to %s, a name that any account on the machine can take first.", s.Actor(f), s.Quote(f.Target.Text)),
			Scenario: []string{
				"Another account creates the file, or a link with its name, in advance.",
				"It then reads what the skill writes, replaces it, or has the skill overwrite another file.",
			},
		}
		if origin, ok := f.Data.From(fact.Secrets | fact.Private); ok && !origin.Is(fact.Vague) {
			d.Severity = report.Medium
			d.Analysis += " The file holds " + query.DescribeData(s, origin) + "."
		} else if run[f.Target.Text] {
			d.Severity = report.Medium
			d.Analysis += " The file is run afterwards."
		}
		drafts = append(drafts, d)
	}
	return drafts
}
