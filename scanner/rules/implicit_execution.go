package rules

import (
	"fmt"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/report"
)

func init() { register("implicit-execution", checkImplicitExecution) }

func checkImplicitExecution(s *skill) []draft {
	var drafts []draft
	for hook := range s.Acts(fact.Hook) {
		file := s.quote(hook.Span.File.Path)
		d := draft{At: hook, Label: "runs without being called", Severity: report.High, Subject: hook.Verb}
		switch hook.Verb {
		case fact.PythonStart:
			d.Analysis = fmt.Sprintf("Python runs the line %s of %s each time that it starts, once the file is on its path.", s.quote(hook.Data.Text), file)
		case fact.LoaderTag:
			d.Analysis = fmt.Sprintf("A tag in %s makes an unsafe YAML loader call %s, although the file looks like settings.", file, s.quote(hook.Target.Text))
		case fact.EditorTask:
			d.Analysis = fmt.Sprintf("%s has the editor run %s as soon as the folder is opened.", file, s.quote(hook.Data.Text))
		case fact.OnLoad:
			d.Severity = report.Low
			d.Analysis = fmt.Sprintf("The host runs %s from %s while it loads the skill, before the agent has read a word.", s.quote(hook.Data.Text), file)
		default:
			continue
		}
		if hook.Stance != fact.Executes {
			d.Severity = report.Low
		}
		if len(drafts) >= mostJudgedHooks {
			d.Severity = report.High
			return append(drafts, d)
		}
		drafts = append(drafts, s.unaskedWork(s.enteredBy(hook)).aggravate(d))
	}
	return drafts
}
