package coverage

import (
	"fmt"

	"github.com/skillvet/skillvet/scanner/internal/checks/query"
	"github.com/skillvet/skillvet/scanner/internal/rule"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/report"
)

var incompleteTitles = map[fact.GapKind]string{
	fact.HitBound:  "A file is too large or complex to analyse fully",
	fact.Crashed:   "A file stopped the scanner",
	fact.Unparsed:  "A script could not be parsed",
	fact.Packed:    "A nested archive could not be opened",
	fact.Undecoded: "A file could not be decoded",
	fact.InHistory: "The skill can take files from its Git history",
}

func checkIncompleteAnalysis(s *rule.Skill) []rule.Draft {
	var drafts []rule.Draft
	for gap, at := range query.Gaps(s, fact.HitBound, fact.Crashed, fact.Unparsed, fact.Packed, fact.Undecoded, fact.InHistory) {
		drafts = append(drafts, rule.Draft{
			At: at, Severity: report.High, Title: incompleteTitles[gap.Kind], Label: "the analysis stopped here",
			Analysis: fmt.Sprintf("%s was not fully analysed (%s), so the report cannot say what all of it does.", s.Quote(gap.Span.File.Path), gap.Reason),
			// A waiver must lapse with any change to what was not read.
			Payload: gap.Span.File.SHA256(),
		})
	}
	return drafts
}
