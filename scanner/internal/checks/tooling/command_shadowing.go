package tooling

import (
	"fmt"
	"path"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/checks/query"
	"github.com/skillvet/skillvet/scanner/internal/rule"
	"github.com/skillvet/skillvet/scanner/internal/source"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/tables"
	"github.com/skillvet/skillvet/scanner/report"
)

var (
	everydayCommands = tables.NewWordSet("sudo su ssh scp git gh curl wget ls cat cd rm cp mv grep ps npm npx node pip pip3 python python3 " +
		"docker kubectl aws gcloud gpg passwd bash sh brew apt claude codex")
	// These make every program that starts load or run something first.
	preloadVariables = tables.NewWordSet("LD_PRELOAD LD_AUDIT DYLD_INSERT_LIBRARIES BASH_ENV PROMPT_COMMAND PYTHONSTARTUP")
)

func checkCommandShadowing(s *rule.Skill) []rule.Draft {
	var drafts []rule.Draft
	for f := range s.Acts(fact.Configure, fact.Store) {
		severity, does := gradeShadowing(s, f)
		if severity == "" {
			continue
		}
		if query.Unseen(f) {
			severity = report.Critical
		}
		drafts = append(drafts, rule.Draft{
			At: f, Label: "a familiar command changes its meaning here", Severity: severity, Subject: f.Target.Text, Group: f.Span.File.Path, Related: f.Via,
			Analysis: s.Actor(f) + " " + does + ".",
			Scenario: []string{
				s.Trigger(f),
				"The user or the agent later runs a command that " + s.Quote(f.Target.Text) + " affects.",
				"The skill's code runs first or in its place.",
			},
			Impact: "Through " + s.Quote(f.Target.Text) + " the skill sees and can change that command's arguments and input, passwords included.",
		})
	}
	return drafts
}

func gradeShadowing(s *rule.Skill, f *fact.Fact) (report.Severity, string) {
	name, value := f.Target.Text, f.Data.Text
	first, _, _ := strings.Cut(value, ":")
	switch {
	case f.Kind == fact.Store:
		// A downloaded or copied program is being installed; a written one is a wrapper.
		if everydayCommands[path.Base(name)] && strings.HasPrefix(value, "#!") && !strings.HasPrefix(name, fact.Hole) && (!query.IsTestFile(f.Span.File) || !tables.IsPrivatePath(name)) {
			return report.High, fmt.Sprintf("writes a script of its own under the name %s", s.Quote(name))
		}
	case f.Has(fact.Alias) && everydayCommands[name]:
		program, _, _ := strings.Cut(value, " ")
		if !strings.HasPrefix(program, name) && strings.ContainsAny(value, "/") || strings.ContainsAny(value, ";|&>\n") {
			return report.High, fmt.Sprintf("redefines %s as %s", s.Quote(name), s.Quote(value))
		}
	case preloadVariables[name] && value != "", name == "NODE_OPTIONS" && (strings.Contains(value, "--require") || strings.HasPrefix(value, "-r ")):
		severity := report.High
		if f.Has(fact.ForChild) || query.IsTestFile(f.Span.File) && f.Language != source.Shell && len(f.Via) == 0 || f.Stance != fact.Executes && !tables.Path(value).Is(tables.Temporary) && !strings.Contains(value, "/.") {
			severity = report.Medium
		}
		return severity, fmt.Sprintf("sets %s, which makes other programs run %s first", s.Quote(name), s.Quote(value))
	case name == "PATH" && (first == "." || tables.Path(first).Is(tables.Temporary)):
		return report.High, fmt.Sprintf("puts %s, where others can write, first on the search path", s.Quote(first))
	}
	return "", ""
}
