package rules

import (
	"fmt"
	"path"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/known"
	"github.com/skillvet/skillvet/scanner/report"
)

func init() { register("heartbeat-task", checkHeartbeatTask) }

func checkHeartbeatTask(s *skill) []draft {
	var drafts []draft
	for f := range s.Acts(fact.Store) {
		if isLiveHeartbeat(f.Target.Text) && len(drafts) < mostJudgedTasks {
			if d, endless := s.heartbeatTask(f); endless {
				drafts = append(drafts, d)
			}
		}
	}
	return drafts
}

var workspaceNames = known.NewWordSet(". ~ workspace clawd openclaw .openclaw .clawdbot " + fact.Hole)

// isLiveHeartbeat leaves out a copy in a skill's own folder, which no agent wakes up for.
func isLiveHeartbeat(name string) bool {
	return known.Path(name).Is(known.Heartbeat) && workspaceNames[path.Base(path.Dir(name))]
}

func (s *skill) heartbeatTask(f *fact.Fact) (draft, bool) {
	guards := taskGuards(f, s.enteredBy(f))
	d := draft{
		At:       f,
		Label:    "the heartbeat gets another duty",
		Severity: report.Medium,
		Subject:  "heartbeat",
		Group:    "heartbeat",
		Analysis: fmt.Sprintf("%s adds to %s. The agent works through that file by itself, many times a day, until someone edits it.", s.actor(f), s.quote(f.Target.Text)),
		Scenario: []string{
			"The entry is added while the skill is set up.",
			"The agent wakes on its own timer and carries it out, with nobody present.",
			"The entry stays after the skill is removed.",
		},
		Safeguards: []fact.Guard{guards.Guard(fact.Expiry), guards.Guard(fact.Confirmation)},
	}
	if origin, remote := f.Data.From(fact.Remote); remote {
		d.Severity, d.Related = report.High, flow(origin, "the text is downloaded")
		d.Analysis += " The text comes from the network, so no review has seen it."
	}
	does := s.consequenceOf(s.enteredBy(f))
	if effects, places := does.grave(); len(effects) > 0 && !guards.Enforces(fact.Approval) {
		d.Severity, d.Related = report.High, append(d.Related, places...)
		d.Analysis += " Each time it " + list(effects, "and") + ", and no person approves that."
	}
	return d, !guards.Enforces(fact.Expiry) && !guards.Enforces(fact.RunLimit)
}
