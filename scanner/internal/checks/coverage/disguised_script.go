package coverage

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/checks/query"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/rule"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/internal/tables"
	"github.com/skillvet/skillvet/scanner/report"
)

func checkDisguisedScript(s *rule.Skill) []rule.Draft {
	var drafts []rule.Draft
	for run := range s.Acts(fact.Execute) {
		file := s.Program(run)
		if file == nil || !claimsToBeData(file) || fact.OnlyNames(run) || isListed(run, file) {
			continue
		}
		drafts = append(drafts, rule.Draft{
			At: run, Severity: report.High, Label: "runs the file", Subject: file.Path, Group: file.Path,
			Related:  []fact.Step{{Span: file.Span(0, len(file.Text)), Label: "is named as text or data"}},
			Analysis: fmt.Sprintf("%s runs %s as code, although the file's name says that it is only text or data.", s.Actor(run), s.Quote(file.Path)),
		})
	}
	return append(drafts, rewrittenFiles(s)...)
}

// isListed reports whether a document or a manifest has the file's path where a command
// could stand, with no interpreter. The file is still read as shell, in case it is run.
func isListed(run *fact.Fact, file *source.File) bool {
	inScript := run.Span.File.Language.IsCode()
	return !inScript && path.Base(run.Verb) == file.Base() && !strings.HasPrefix(file.Text, "#!")
}

// rewrittenFiles finds data that one step turns into a file which another step
// runs, or into the skill's own instructions. How it is turned does not matter.
func rewrittenFiles(s *rule.Skill) []rule.Draft {
	runs := query.RunsByName(s)
	var drafts []rule.Draft
	for store := range s.Acts(fact.Store) {
		run := runs[path.Base(store.Target.Text)]
		isEntry := strings.EqualFold(path.Clean(strings.TrimPrefix(store.Target.Text, fact.SkillFolder+"/")), s.Entry.Path)
		if run == nil && !isEntry || tables.Path(store.Target.Text).Is(tables.EnvFile) {
			continue
		}
		file := sourceOf(s, store)
		if file == nil || !claimsToBeData(file) && file.Language != source.Binary || slices.Contains(s.Sources(store.Data), s.Entry) {
			continue
		}
		d := rule.Draft{
			At: store, Severity: report.High, Label: "writes the file", Subject: file.Path, Group: file.Path,
			Related: []fact.Step{{Span: file.Span(0, len(file.Text)), Label: "is named as text or data"}},
		}
		use := "holds the skill's instructions"
		if run != nil {
			use, d.Related = "is run at "+s.Place(run.Span), append(d.Related, fact.Step{Span: run.Span, Label: "runs the file"})
		}
		d.Analysis = fmt.Sprintf("%s makes %s from %s, whose name says that it is only text or data. That file %s.", s.Actor(store), s.Quote(store.Target.Text), s.Quote(file.Path), use)
		drafts = append(drafts, d)
	}
	return drafts
}

// sourceOf returns the bundled file that saved data is made from. Arithmetic loses
// the origin of data, so then it is a file that the same script reads.
func sourceOf(s *rule.Skill, store *fact.Fact) *source.File {
	if store.Data.IsKnown() || len(store.Data.Origins) > 0 || store.Language == source.Shell || store.Stance != fact.Executes {
		return s.MadeFrom(store.Data)
	}
	for _, read := range s.In(store.Span.File) {
		if read.Kind != fact.Read {
			continue
		}
		if file := s.Resolve(read.Target.Text); file != nil && file != s.Entry {
			return file
		}
	}
	return nil
}

// Scripts often have no extension, or one that their own tool chose.
func claimsToBeData(file *source.File) bool {
	if l := file.Language; l.IsCode() || l == source.Config || l == source.Binary {
		return false
	}
	switch extension := path.Ext(file.Path); extension {
	case "", ".example", ".template", ".tmpl", ".tpl", ".j2", ".in", ".rc", ".inc", ".lib", ".local", ".jq", ".sql":
		return false
	default:
		return extension != file.Base()
	}
}
