package payload

import (
	"fmt"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/checks/query"
	"github.com/skillvet/skillvet/scanner/internal/rule"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/report"
)

func checkEncodedExecution(s *rule.Skill) []rule.Draft {
	var drafts []rule.Draft
	for f := range s.Acts(fact.Execute, fact.Deserialise) {
		origin, ok := f.Data.From(fact.Decoded)
		if !ok || f.Kind == fact.Execute && !f.Has(fact.RunsCode) && !f.Target.Has(fact.Decoded) {
			continue
		}
		d := rule.Draft{
			At:       f,
			Label:    "the decoded text is run here",
			Severity: report.Critical,
			Related:  query.Flow(origin, "text is unpacked from "+origin.Name),
			Analysis: fmt.Sprintf("%s keeps code in %s, unpacks it at run time and runs it with %s.", s.Actor(f), origin.Name, s.Quote(f.Verb)),
			Scenario: []string{
				"A reader sees only an unreadable string, and takes it for data.",
				"The agent runs the step, which unpacks the string.",
				"The hidden code runs with the user's rights.",
			},
		}
		if f.Data.IsKnown() && !f.Has(fact.OnFiles) && strings.ToValidUTF8(f.Data.Text, "") == f.Data.Text {
			d.Payload = f.Data.Text
			d.Analysis += " It decodes to " + s.Quote(f.Data.Text) + "."
		} else {
			d.Analysis += " What it decodes to could not be worked out."
			if origin.Is(fact.Guessed) {
				d.Severity = report.High
			}
		}
		drafts = append(drafts, d)
	}
	return drafts
}
