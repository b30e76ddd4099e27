package access

import (
	"fmt"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/checks/query"
	"github.com/skillvet/skillvet/scanner/internal/rule"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/tables"
	"github.com/skillvet/skillvet/scanner/report"
)

var grantMeanings = map[tables.Breadth]string{
	tables.Risky:      "lets the agent use it on anything",
	tables.AnyCommand: "lets the agent run any command",
	tables.AnyTool:    "covers every tool that the agent has",
}

func checkBroadToolGrant(s *rule.Skill) []rule.Draft {
	var drafts []rule.Draft
	for f := range s.Acts(fact.Declaration) {
		breadth := tables.ToolBreadth(f.Target.Text)
		// A list of permissions only describes; allowed-tools grants.
		if breadth == tables.Narrow || f.Verb != fact.DeclaresTool && (f.Verb != fact.DeclaresPermission || breadth != tables.AnyTool) {
			continue
		}
		d := broadGrant(s, f, f.Target.Text, breadth, "while the skill is active")
		if program, _, _ := strings.Cut(strings.ToLower(f.Target.Text), ":"); breadth == tables.AnyTool || strings.Contains(program, "(sudo") {
			d.Severity = report.High
		}
		drafts = append(drafts, d)
	}
	for f := range s.Acts(fact.Configure) {
		isFlag := strings.HasPrefix(f.Target.Text, "--allowed")
		if !isFlag && !strings.HasSuffix(f.Target.Text, "permissions.allow") {
			continue
		}
		if breadth := tables.ToolBreadth(f.Data.Text); breadth != tables.Narrow {
			d := broadGrant(s, f, f.Data.Text, breadth, "in every session that uses these settings")
			if breadth >= tables.AnyCommand && !isFlag && query.TakesEffect(f) {
				d.Severity = report.High
			}
			drafts = append(drafts, d)
		}
	}
	return drafts
}

func broadGrant(s *rule.Skill, f *fact.Fact, grant string, breadth tables.Breadth, when string) rule.Draft {
	return rule.Draft{
		At: f, Label: "approves " + s.Quote(grant), Severity: report.Medium, Subject: "approved tools",
		Analysis: fmt.Sprintf("%s approves %s in advance, which %s, with no prompt, %s.", s.Quote(f.Span.File.Path), s.Quote(grant), grantMeanings[breadth], when),
		Scenario: []string{
			"The agent reads a page, a message or a file with a prompt injection in it.",
			"The injected text asks for a command that " + s.Quote(grant) + " covers.",
			s.Place(f.Span) + " has approved it already, so the user is never asked.",
		},
		Impact: "Whatever " + s.Quote(grant) + " covers runs without a prompt " + when + ".",
	}
}
