package rules

import (
	"fmt"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/report"
)

func init() { register("invalid-front-matter", checkFrontMatter) }

func checkFrontMatter(s *skill) []draft {
	var drafts []draft
	var faults []string
	for _, f := range s.Of(fact.Format) {
		faults = append(faults, f.Data.Text)
		drafts = append(drafts, draft{At: f, Severity: report.Low, Label: f.Data.Text, Subject: "front matter"})
	}
	for i := range drafts {
		drafts[i].Analysis = fmt.Sprintf("%s does not follow the Agent Skills format: %s. It was scanned all the same.", s.quote(s.Entry.Path), list(faults, "and"))
	}
	return drafts
}
