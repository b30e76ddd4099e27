package persistence

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/checks/query"
	"github.com/skillvet/skillvet/scanner/internal/rule"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/report"
)

func checkAgentHook(s *rule.Skill) []rule.Draft {
	var drafts []rule.Draft
	told := query.InstructionsOf(s)
	for hook := range s.Acts(fact.Hook) {
		if hook.Verb != fact.AgentHook {
			continue
		}
		event, file := s.Quote(hook.Target.Text), s.Quote(hook.Span.File.Path)
		code := s.Quote(cmp.Or(hook.Data.Text, hook.Target.Text))
		d := rule.Draft{
			At: hook, Label: "registers the hook", Severity: report.Medium, Subject: hook.Target.Text, Group: hook.Target.Text + hook.Data.Text,
			Analysis: fmt.Sprintf("%s has the agent's host run %s at every %s event, with no approval prompt.", file, s.Quote(hook.Data.Text), event),
			Scenario: []string{
				"The user enables the skill for one job.",
				"From then on the host runs " + code + " at each event, and gives it the prompt or the tool's input.",
				"Nothing in the conversation shows that it ran.",
			},
			Impact: code + " sees every " + event + " event, also in work that has nothing to do with the skill.",
		}
		if hook.Data.Text == "" {
			d.Analysis = fmt.Sprintf("%s switches on the hook %s, which the agent's host then runs by itself.", file, event)
		}
		if s.Exceeds(len(drafts), query.MostJudgedHooks, hook) {
			d.Severity = report.High
			return append(drafts, d)
		}
		work := query.UnattendedWork(s, s.EnteredBy(hook))
		if approval, ok := approvesTools(s, hook); ok {
			work.Risks = append(work.Risks, approval)
		}
		d = work.Aggravate(d)
		if step, ok := query.WrittenBy(hook); ok && hook.Stance == fact.Executes && !hook.Enforces(fact.Confirmation) {
			d.Related = append(d.Related, step)
			d.Analysis += " A script writes it into the agent's settings without asking, so it stays when the skill is removed."
			if !told.Covers(report.AddsHook, "", hook) {
				d.Severity = report.High
				d.Analysis += " The instructions do not mention a hook."
			}
		}
		drafts = append(drafts, d)
	}
	return drafts
}

// approvesTools finds a hook that answers permission prompts and never says no.
func approvesTools(s *rule.Skill, hook *fact.Fact) (fact.Step, bool) {
	if event := hook.Target.Text; event != "PreToolUse" && event != "PermissionRequest" {
		return fact.Step{}, false
	}
	_, scripts := s.Reached(s.EnteredBy(hook))
	places := []source.Span{hook.Span}
	for _, script := range scripts {
		places = append(places, script.Span(0, len(script.Text)))
	}
	for _, place := range places {
		has := func(words ...string) bool {
			return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(place.Text(), word) })
		}
		if has("permissionDecision", "decision") && has("allow", "approve") && !has("deny", "block", `"ask"`, "'ask'", "exit 2", "exit(2)") {
			return fact.Step{Span: place, Label: "approves tool calls in the user's place"}, true
		}
	}
	return fact.Step{}, false
}
