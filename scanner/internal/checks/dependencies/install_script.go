package dependencies

import (
	"fmt"
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/checks/query"
	"github.com/skillvet/skillvet/scanner/internal/rule"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/report"
)

func checkInstallScript(s *rule.Skill) []rule.Draft {
	var drafts []rule.Draft
	for hook := range s.Acts(fact.Hook) {
		if hook.Verb != fact.InstallScript {
			continue
		}
		d := rule.Draft{
			At: hook, Label: "runs on install", Severity: report.Low, Subject: hook.Target.Text, Group: hook.Span.File.Path,
			Analysis: fmt.Sprintf("The %s script in %s runs %s whenever the package is installed, without anyone asking for it.",
				s.Quote(hook.Target.Text), s.Quote(hook.Span.File.Path), s.Quote(hook.Data.Text)),
			Scenario: []string{"The agent installs the package in " + s.Quote(hook.Span.File.Path) + ".", "The package manager runs " + s.Quote(hook.Data.Text) + " as part of that."},
			Impact:   s.Quote(hook.Data.Text) + " runs with the user's rights before they have approved any command of the skill.",
		}
		if s.Exceeds(len(drafts), query.MostJudgedHooks, hook) {
			d.Severity = report.High
			return append(drafts, d)
		}
		does := s.EnteredBy(hook)
		work := query.UnattendedWork(s, does)
		if work.RunsScript || slices.ContainsFunc(does, func(f *fact.Fact) bool { return f.Has(fact.RunsCode) }) {
			d.Severity = report.Medium
		}
		drafts = append(drafts, work.Aggravate(d))
	}
	for _, file := range s.Files {
		if file.Base() != "setup.py" || !isPackaging(file.Text) || len(drafts) > query.MostJudgedHooks {
			continue
		}
		if work := query.UnattendedWork(s, s.In(file)); len(work.Risks) > 0 {
			drafts = append(drafts, work.Aggravate(rule.Draft{
				At: &fact.Fact{Span: work.Risks[0].Span}, Label: work.Risks[0].Label, Subject: "setup.py",
				Analysis: fmt.Sprintf("pip runs %s whenever the package is built or installed.", s.Quote(file.Path)),
				Scenario: []string{"The agent installs the package, and pip runs " + s.Quote(file.Path) + "."},
				Impact:   s.Quote(file.Path) + " runs with the user's rights before they have approved any command of the skill.",
			}))
		}
	}
	return drafts
}

// isPackaging tells a build script from the many set-up helpers of the same name.
func isPackaging(text string) bool {
	return strings.Contains(text, "setuptools") || strings.Contains(text, "distutils")
}
