package coverage

import (
	"fmt"

	"github.com/skillvet/skillvet/scanner/internal/checks/query"
	"github.com/skillvet/skillvet/scanner/internal/rule"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/report"
)

func checkOpaqueFile(s *rule.Skill) []rule.Draft {
	var drafts []rule.Draft
	if s.Entry.Language == source.Binary {
		drafts = append(drafts, rule.Draft{
			At: &fact.Fact{Span: s.Entry.Span(0, 0), Verb: "file"}, Severity: report.High, Title: "SKILL.md is not text",
			Analysis: s.Quote(s.Entry.Path) + " is not text in any known encoding, so the skill's instructions could not be read.",
			Scenario: query.Unread(s, s.Entry, nil),
			Impact:   "An agent that can decode " + s.Quote(s.Entry.Path) + " follows instructions that nobody reviewed.",
		})
	}
	for gap, at := range query.Gaps(s, fact.Opaque, fact.Mislabelled) {
		if gap.Span.File == s.Entry {
			continue
		}
		d := rule.Draft{
			At: at, Severity: report.High, Related: query.RunsOf(s, gap),
			Analysis: fmt.Sprintf("%s (%d bytes) is %s.", s.Quote(gap.Span.File.Path), len(gap.Span.File.Data), gap.Reason),
		}
		d.Scenario = query.Unread(s, gap.Span.File, d.Related)
		d.Impact = s.Quote(gap.Span.File.Path) + " can be an encrypted payload that a few lines of code unpack and run."
		if gap.Kind == fact.Mislabelled {
			d.Title = "A file is not what its name says"
		}
		drafts = append(drafts, d)
	}
	return drafts
}
