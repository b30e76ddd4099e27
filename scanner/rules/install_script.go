package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/report"
)

func init() { register("install-script", checkInstallScript) }

func checkInstallScript(s *skill) []draft {
	var drafts []draft
	for hook := range s.Acts(fact.Hook) {
		if hook.Verb != fact.InstallScript {
			continue
		}
		d := draft{
			At: hook, Label: "runs on install", Severity: report.Low, Subject: hook.Target.Text, Group: hook.Span.File.Path,
			Analysis: fmt.Sprintf("The %s script in %s runs %s whenever the package is installed, without anyone asking for it.",
				s.quote(hook.Target.Text), s.quote(hook.Span.File.Path), s.quote(hook.Data.Text)),
		}
		if len(drafts) >= mostJudgedHooks {
			d.Severity = report.High
			return append(drafts, d)
		}
		does := s.enteredBy(hook)
		work := s.unaskedWork(does)
		if work.runsScript || slices.ContainsFunc(does, func(f *fact.Fact) bool { return f.Has(fact.RunsCode) }) {
			d.Severity = report.Medium
		}
		drafts = append(drafts, work.aggravate(d))
	}
	for _, file := range s.Files {
		if file.Base() != "setup.py" || !isPackaging(file.Text) || len(drafts) > mostJudgedHooks {
			continue
		}
		if work := s.unaskedWork(s.In(file)); len(work.risks) > 0 {
			drafts = append(drafts, work.aggravate(draft{
				At: &fact.Fact{Span: work.risks[0].Span}, Label: work.risks[0].Label, Subject: "setup.py",
				Analysis: fmt.Sprintf("pip runs %s whenever the package is built or installed.", s.quote(file.Path)),
			}))
		}
	}
	return drafts
}

// isPackaging tells a build script from the many set-up helpers of the same name.
func isPackaging(text string) bool {
	return strings.Contains(text, "setuptools") || strings.Contains(text, "distutils")
}
