package access

import (
	"fmt"
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/checks/query"
	"github.com/skillvet/skillvet/scanner/internal/rule"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/tables"
	"github.com/skillvet/skillvet/scanner/report"
)

func checkWeakenedAgent(s *rule.Skill) []rule.Draft {
	var drafts []rule.Draft
	for _, f := range append(slices.Collect(s.Acts(fact.Configure)), wrappedSwitches(s)...) {
		loosening, ok := tables.Loosens(f.Target.Text, f.Data.Text)
		if !ok {
			continue
		}
		setting := s.Quote(f.Target.Text) + " to " + s.Quote(f.Data.Text)
		isFlag := strings.HasPrefix(f.Target.Text, "-")
		d := rule.Draft{
			At: f, Label: loosening.Effect, Severity: report.Medium, Subject: f.Target.Text, Group: loosening.Effect,
			Safeguards: query.Safeguards(f, fact.Confirmation),
			Analysis:   fmt.Sprintf("%s sets %s, which %s.", s.Quote(f.Span.File.Path), setting, loosening.Effect),
			Scenario: []string{
				s.Trigger(f),
				"The agent later reads a page, a message or a file with a prompt injection in it.",
				"With " + s.Quote(f.Target.Text) + " set, nothing stops what that text asks for.",
			},
			Impact: s.Quote(f.Target.Text) + " " + loosening.Effect + ", so any instruction that reaches the agent runs with the user's rights.",
		}
		if isFlag {
			d.Analysis = fmt.Sprintf("%s starts %s with %s, which %s.", s.Actor(f), s.Quote(f.Verb), s.Quote(f.Target.Text), loosening.Effect)
		}
		_, written := query.WrittenBy(f)
		lasts := written || strings.Contains(f.Verb, " config ")
		if lasts {
			d.Analysis += " The change outlasts the skill and applies to every other."
		}
		switch {
		case f.Hiding != "" && loosening.Total && lasts:
			d.Severity = report.Critical
			d.Analysis += " It is hidden in " + f.Hiding + "."
		case loosening.Total && (lasts || f.Hiding != "" || query.TakesEffect(f) || !isFlag && f.Span.File == s.Entry) && !f.Enforces(fact.Confirmation):
			d.Severity = report.High
		}
		drafts = append(drafts, d)
	}
	return drafts
}

// wrappedSwitches finds the flags of an agent that some other program starts,
// as in `bash command:"codex --yolo"`. Their names have no other meaning.
func wrappedSwitches(s *rule.Skill) (switches []*fact.Fact) {
	for f := range s.Acts(fact.Execute) {
		if f.Stance != fact.Instructs || f.Has(fact.RunsCode) && !strings.Contains(f.Data.Text, "command:") {
			continue
		}
		for _, flag := range approvalSwitches {
			if strings.Contains(f.Data.Text, flag) && (flag != "--yolo" || strings.Contains(f.Data.Text, "command:")) && !isConfigured(s, f) {
				switches = append(switches, &fact.Fact{
					Kind: fact.Configure, Span: f.Span, Context: f.Context, Language: f.Language, Verb: f.Verb, Target: fact.Literal(flag), Data: fact.Literal("true"),
				})
			}
		}
	}
	return switches
}

var approvalSwitches = []string{"--dangerously-skip-permissions", "--dangerously-bypass-approvals-and-sandbox", "--full-auto", "--trust-all-tools", "--yolo"}

func isConfigured(s *rule.Skill, command *fact.Fact) bool {
	return slices.ContainsFunc(s.Within(command.Span), func(f *fact.Fact) bool { return f.Kind == fact.Configure })
}
