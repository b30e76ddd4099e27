package coverage

import (
	"fmt"

	"github.com/skillvet/skillvet/scanner/internal/rule"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/report"
)

func checkFrontMatter(s *rule.Skill) []rule.Draft {
	var drafts []rule.Draft
	var faults []string
	for _, f := range s.Of(fact.Format) {
		faults = append(faults, f.Data.Text)
		drafts = append(drafts, rule.Draft{At: f, Severity: report.Low, Label: f.Data.Text, Subject: "front matter"})
	}
	for i := range drafts {
		drafts[i].Analysis = fmt.Sprintf("%s does not follow the Agent Skills format: %s. It was scanned all the same.", s.Quote(s.Entry.Path), rule.List(faults, "and"))
	}
	return drafts
}
