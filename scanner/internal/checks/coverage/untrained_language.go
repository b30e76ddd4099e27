package coverage

import (
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/rule"
	"github.com/skillvet/skillvet/scanner/report"
)

func checkUntrainedLanguage(s *rule.Skill) []rule.Draft {
	var drafts []rule.Draft
	for _, span := range s.Untrained {
		drafts = append(drafts, rule.Draft{
			At: &fact.Fact{Span: span}, Severity: report.Info, Group: "notes", Label: "the prose model does not know this language",
			Analysis: "Most of " + s.Quote(span.File.Path) + " is not English or Chinese prose. Its commands, addresses and hidden characters were analysed, but a prompt injection in its sentences may be missed.",
		})
	}
	return drafts
}
