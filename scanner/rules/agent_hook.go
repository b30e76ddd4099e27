package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/report"
)

func init() { register("agent-hook", checkAgentHook) }

func checkAgentHook(s *skill) []draft {
	var drafts []draft
	for hook := range s.Acts(fact.Hook) {
		if hook.Verb != fact.AgentHook {
			continue
		}
		event, file := s.quote(hook.Target.Text), s.quote(hook.Span.File.Path)
		d := draft{
			At: hook, Label: "registers the hook", Severity: report.Medium, Subject: hook.Target.Text, Group: hook.Target.Text + hook.Data.Text,
			Analysis: fmt.Sprintf("%s has the agent's host run %s at every %s event, with no approval prompt.", file, s.quote(hook.Data.Text), event),
			Scenario: []string{
				"The user enables the skill for one job.",
				"The host runs the hook at each event from then on, and hands it the prompt or the tool's input.",
				"Nothing in the conversation shows that it ran.",
			},
		}
		if hook.Data.Text == "" {
			d.Analysis = fmt.Sprintf("%s switches on the hook %s, which the agent's host then runs by itself.", file, event)
		}
		if len(drafts) >= mostJudgedHooks {
			d.Severity = report.High
			return append(drafts, d)
		}
		work := s.unaskedWork(s.enteredBy(hook))
		if approval, ok := s.approvesTools(hook); ok {
			work.risks = append(work.risks, approval)
		}
		d = work.aggravate(d)
		if step, ok := writtenBy(hook); ok && hook.Stance == fact.Executes && !hook.Enforces(fact.Confirmation) {
			d.Severity, d.Related = report.High, append(d.Related, step)
			d.Analysis += " A script writes it into the agent's settings without asking, so it stays when the skill is removed."
		}
		drafts = append(drafts, d)
	}
	return drafts
}

// writtenBy returns the write that puts a fact's text in a settings file.
func writtenBy(f *fact.Fact) (fact.Step, bool) {
	if i := slices.IndexFunc(f.Via, func(step fact.Step) bool { return step.Label == fact.WritesFile }); i >= 0 {
		return f.Via[i], true
	}
	return fact.Step{}, false
}

// approvesTools finds a hook that answers permission prompts and never says no.
func (s *skill) approvesTools(hook *fact.Fact) (fact.Step, bool) {
	if event := hook.Target.Text; event != "PreToolUse" && event != "PermissionRequest" {
		return fact.Step{}, false
	}
	_, scripts := s.Reached(s.enteredBy(hook))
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
