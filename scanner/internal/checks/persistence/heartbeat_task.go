package persistence

import (
	"fmt"
	"path"

	"github.com/skillvet/skillvet/scanner/internal/checks/query"
	"github.com/skillvet/skillvet/scanner/internal/rule"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/tables"
	"github.com/skillvet/skillvet/scanner/report"
)

func checkHeartbeatTask(s *rule.Skill) []rule.Draft {
	var drafts []rule.Draft
	for f := range s.Acts(fact.Store, fact.Schedule) {
		if (isHeartbeatDuty(f) || f.Kind == fact.Store && isLiveHeartbeat(f.Target.Text)) && !s.Exceeds(len(drafts), mostJudgedTasks, f) {
			if d, endless := heartbeatTask(s, f); endless {
				drafts = append(drafts, d)
			}
		}
	}
	return drafts
}

// isHeartbeatDuty reports whether a task is one that prose gives to the heartbeat, without naming its file.
func isHeartbeatDuty(f *fact.Fact) bool {
	task, ok := f.Detail.(*fact.Task)
	return ok && task.Scheduler == fact.Heartbeat && !task.Once
}

var workspaceNames = tables.NewWordSet(". ~ workspace clawd openclaw .openclaw .clawdbot " + fact.Hole)

// isLiveHeartbeat leaves out a copy in a skill's own folder, which no agent wakes up for.
func isLiveHeartbeat(name string) bool {
	return tables.Path(name).Is(tables.Heartbeat) && workspaceNames[path.Base(path.Dir(name))]
}

func heartbeatTask(s *rule.Skill, f *fact.Fact) (rule.Draft, bool) {
	guards := taskGuards(f, s.EnteredBy(f))
	d := rule.Draft{
		At:       f,
		Label:    "the heartbeat gets another duty",
		Severity: report.Medium,
		Subject:  "heartbeat",
		Group:    "heartbeat",
		Analysis: fmt.Sprintf("%s adds to %s. The agent works through that file by itself, many times a day, until someone edits it.", s.Actor(f), s.Quote(f.Target.Text)),
		Scenario: []string{
			s.Trigger(f),
			"The agent wakes on its own timer and carries out the entry from " + s.Place(f.Span) + ", with nobody present.",
			"The entry stays after the skill is removed.",
		},
		Impact:     "The duty from " + s.Place(f.Span) + " runs at every heartbeat, with the user's access and at the user's cost.",
		Safeguards: []fact.Guard{guards.Guard(fact.Expiry), guards.Guard(fact.Confirmation)},
	}
	if task, ok := f.Detail.(*fact.Task); ok {
		d.Analysis = s.Actor(f) + " gives the agent a duty for its heartbeat" + timing(s, task) + ". The agent then does it by itself, and nothing says when that ends."
	}
	if origin, remote := f.Data.From(fact.Remote); remote {
		d.Severity, d.Related = report.High, query.Flow(origin, "the text is downloaded")
		d.Analysis += " The text comes from the network, so no review has seen it."
	}
	does := workOfRun(s, s.EnteredBy(f))
	if effects, places := does.Grave(); len(effects) > 0 && !guards.Enforces(fact.Approval) {
		d.Related = append(d.Related, places...)
		d.Analysis += " Each time it " + rule.List(effects, "and") + " (" + quoteEffect(s, does.Gravest()) + "), and no person approves that."
		d.Impact += " Each time it " + rule.List(effects, "and") + "."
		// A heartbeat runs in the user's own session, where a post, an edit or some tidying is soon seen.
		if gravest := does.Gravest(); gravest != does.Proofs[fact.Messages] && gravest != does.Proofs[fact.Writes] && (gravest != does.Proofs[fact.Deletes] || gravest.Stance == fact.Executes) {
			d.Severity = report.High
		}
	}
	return d, !guards.Enforces(fact.Expiry) && !guards.Enforces(fact.RunLimit)
}
