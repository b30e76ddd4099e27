package coverage

import (
	"fmt"
	"path"

	"github.com/skillvet/skillvet/scanner/internal/rule"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/report"
)

func checkDisguisedScript(s *rule.Skill) []rule.Draft {
	var drafts []rule.Draft
	for run := range s.Acts(fact.Execute) {
		file := s.Script(run)
		if file == nil {
			file = s.RunsPartOf(run)
		}
		if file == nil || !claimsToBeData(file) || fact.OnlyNames(run) {
			continue
		}
		drafts = append(drafts, rule.Draft{
			At: run, Severity: report.High, Label: "runs the file", Subject: file.Path, Group: file.Path,
			Related:  []fact.Step{{Span: file.Span(0, len(file.Text)), Label: "is named as text or data"}},
			Analysis: fmt.Sprintf("%s runs %s as code, although the file's name says that it is only text or data.", s.Actor(run), s.Quote(file.Path)),
		})
	}
	return drafts
}

// Scripts often have no extension, or one that their own tool chose.
func claimsToBeData(file *source.File) bool {
	if l := file.Language; l.IsParsedCode() || l.IsUnparsedCode() || l == source.Config || l == source.Binary {
		return false
	}
	switch extension := path.Ext(file.Path); extension {
	case "", ".example", ".template", ".rc", ".inc", ".lib", ".local", ".jq", ".sql":
		return false
	default:
		return extension != file.Base()
	}
}
