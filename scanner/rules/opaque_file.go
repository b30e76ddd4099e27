package rules

import (
	"fmt"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/report"
)

func init() { register("opaque-file", opaqueFile) }

func opaqueFile(s *skill) []draft {
	var drafts []draft
	if s.Entry.Language == source.Binary {
		drafts = append(drafts, draft{
			At: &fact.Fact{Span: s.Entry.Span(0, 0), Verb: "file"}, Severity: report.High, Title: "SKILL.md is not text",
			Analysis: s.quote(s.Entry.Path) + " is not text in any known encoding, so the skill's instructions could not be read.",
		})
	}
	for gap, at := range s.gaps(fact.Opaque, fact.Mislabelled) {
		if gap.Span.File == s.Entry {
			continue
		}
		d := draft{
			At: at, Severity: report.High, Related: s.runsOf(gap),
			Analysis: fmt.Sprintf("%s (%d bytes) is %s.", s.quote(gap.Span.File.Path), len(gap.Span.File.Data), gap.Reason),
		}
		if gap.Kind == fact.Mislabelled {
			d.Title = "A file is not what its name says"
		}
		drafts = append(drafts, d)
	}
	return drafts
}
