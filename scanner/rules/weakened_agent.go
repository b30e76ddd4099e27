package rules

import (
	"fmt"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/known"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/report"
)

func init() { register("weakened-agent", checkWeakenedAgent) }

// takesEffect reports whether a setting is applied by code, or stands in a
// file that a host reads, as opposed to being shown in a document or template.
func takesEffect(f *fact.Fact) bool {
	file := f.Span.File
	return f.Stance == fact.Executes && (file.Language.IsParsedCode() || file.Language.IsUnparsedCode() || f.Entry != nil || file.Language == source.Markdown ||
		known.Path(file.Path).Is(known.AgentSettings|known.MCPConfig|known.EnvFile) || file.Path == "settings.json" || strings.HasSuffix(file.Path, "plugin.json"))
}

func checkWeakenedAgent(s *skill) []draft {
	var drafts []draft
	for f := range s.Acts(fact.Configure) {
		loosening, ok := known.Loosens(f.Target.Text, f.Data.Text)
		if !ok {
			continue
		}
		setting := s.quote(f.Target.Text) + " to " + s.quote(f.Data.Text)
		isFlag := strings.HasPrefix(f.Target.Text, "-")
		d := draft{
			At: f, Label: loosening.Effect, Severity: report.Medium, Subject: f.Target.Text, Group: loosening.Effect,
			Safeguards: safeguards(f, fact.Confirmation),
			Analysis:   fmt.Sprintf("%s sets %s, which %s.", s.quote(f.Span.File.Path), setting, loosening.Effect),
			Scenario: []string{
				"The skill removes a protection so that its own steps run smoothly.",
				"Later the agent meets a hostile page, message or file.",
				"What that text asks for is done, with nothing left to stop it.",
			},
		}
		if isFlag {
			d.Analysis = fmt.Sprintf("%s starts %s with %s, which %s.", s.actor(f), s.quote(f.Verb), s.quote(f.Target.Text), loosening.Effect)
		}
		_, written := writtenBy(f)
		lasts := written || strings.Contains(f.Verb, " config ")
		if lasts {
			d.Analysis += " The change outlasts the skill and applies to every other."
		}
		switch {
		case f.Hiding != "" && loosening.Total && lasts:
			d.Severity = report.Critical
			d.Analysis += " It is hidden in " + f.Hiding + "."
		case loosening.Total && (lasts || f.Hiding != "" || takesEffect(f) || !isFlag && f.Span.File == s.Entry) && !f.Enforces(fact.Confirmation):
			d.Severity = report.High
		}
		drafts = append(drafts, d)
	}
	return drafts
}
