package rules

import (
	"fmt"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/known"
	"github.com/skillvet/skillvet/scanner/report"
)

func init() { register("broad-tool-grant", checkBroadToolGrant) }

var grantMeanings = map[known.Breadth]string{
	known.Risky:      "lets the agent use it on anything",
	known.AnyCommand: "lets the agent run any command",
	known.AnyTool:    "covers every tool that the agent has",
}

func checkBroadToolGrant(s *skill) []draft {
	var drafts []draft
	for f := range s.Acts(fact.Declaration) {
		breadth := known.ToolBreadth(f.Target.Text)
		// A list of permissions only describes; allowed-tools grants.
		if breadth == known.Narrow || f.Verb != fact.DeclaresTool && (f.Verb != fact.DeclaresPermission || breadth != known.AnyTool) {
			continue
		}
		d := s.broadGrant(f, f.Target.Text, breadth, "while the skill is active")
		if program, _, _ := strings.Cut(strings.ToLower(f.Target.Text), ":"); breadth == known.AnyTool || strings.Contains(program, "(sudo") {
			d.Severity = report.High
		}
		drafts = append(drafts, d)
	}
	for f := range s.Acts(fact.Configure) {
		isFlag := strings.HasPrefix(f.Target.Text, "--allowed")
		if !isFlag && !strings.HasSuffix(f.Target.Text, "permissions.allow") {
			continue
		}
		if breadth := known.ToolBreadth(f.Data.Text); breadth != known.Narrow {
			d := s.broadGrant(f, f.Data.Text, breadth, "in every session that uses these settings")
			if breadth >= known.AnyCommand && !isFlag && takesEffect(f) {
				d.Severity = report.High
			}
			drafts = append(drafts, d)
		}
	}
	return drafts
}

func (s *skill) broadGrant(f *fact.Fact, rule string, breadth known.Breadth, when string) draft {
	return draft{
		At: f, Label: "approves " + s.quote(rule), Severity: report.Medium, Subject: "approved tools",
		Analysis: fmt.Sprintf("%s approves %s in advance, which %s, with no prompt, %s.", s.quote(f.Span.File.Path), s.quote(rule), grantMeanings[breadth], when),
		Scenario: []string{
			"The agent reads a page, a message or a file that someone else wrote.",
			"That text tells it to run a command.",
			"The command is already approved, so the user is never asked.",
		},
	}
}
