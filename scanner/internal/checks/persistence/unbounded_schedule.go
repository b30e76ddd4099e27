package persistence

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/checks/query"
	"github.com/skillvet/skillvet/scanner/internal/rule"
	"github.com/skillvet/skillvet/scanner/internal/tables"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/report"
)

// Each task is set against every promise and script, so their number is bounded.
// One that is left out is still reported, by its own facts alone.
const mostJudgedTasks = 200

func checkUnboundedSchedule(s *rule.Skill) []rule.Draft {
	var drafts []rule.Draft
	spelledOut := map[fact.Scope]bool{}
	for f := range s.Acts(fact.Schedule) {
		spelledOut[f.Scope] = spelledOut[f.Scope] || !f.IsProse()
	}
	for f := range s.Acts(fact.Schedule) {
		task, ok := f.Detail.(*fact.Task)
		if !ok || task.Once || isHeartbeatDuty(f) || task.Scheduler == "launchd" && task.Name == "." {
			continue
		}
		promises := s.Of(fact.Promise)
		if s.Exceeds(len(drafts), mostJudgedTasks, f) {
			promises = task.Does
		}
		guards := taskGuards(f, promises)
		does := workOfRun(s, task.Does)
		if !f.IsProse() && query.UpdatesSkills(task.Message) {
			does.Proofs[fact.RunsFetched] = f
		}
		if run := does.Proofs[fact.RunsFetched]; run != nil && !run.IsProse() && f.IsProse() && task.Interval == "" {
			// "Set up the daemon:" introduces an installer, which runs once.
			delete(does.Proofs, fact.RunsFetched)
		}
		// The sentence that introduces a command is not a second task.
		if f.IsProse() && spelledOut[f.Scope] && does.Gravest() == nil {
			continue
		}
		if d, unbounded := unboundedSchedule(s, f, task, guards, does); unbounded {
			drafts = append(drafts, d)
		}
	}
	for f := range s.Acts(fact.Loop) {
		if task, ok := f.Detail.(*fact.Task); ok && f.Stance == fact.Executes && len(drafts) < rule.MostCompared && !query.IsTestFile(f.Span.File) {
			drafts = append(drafts, endlessLoop(s, f, query.ConsequenceOf(s, task.Does))...)
		}
	}
	return drafts
}

// workOfRun leaves a doubtful order to obey remote text to the rule for such orders.
func workOfRun(s *rule.Skill, facts []*fact.Fact) query.Consequence {
	return query.ConsequenceOf(s, slices.DeleteFunc(slices.Clone(facts), func(f *fact.Fact) bool {
		order := query.SteeringOf(f)
		return order != nil && order.Force == fact.Doubtful
	}))
}

// taskGuards gives the state of each safeguard. Words enforce one only where
// the agent reads them with the task: in its message, or beside the order to create it.
func taskGuards(f *fact.Fact, promises []*fact.Fact) fact.Context {
	guards := fact.Context{Guards: slices.Clone(f.Guards)}
	for _, promise := range promises {
		if promise.Kind != fact.Promise {
			continue
		}
		inside := promise.Entry == f
		beside := promise.Entry == nil && f.Stance == fact.Instructs && f.Scope.Span.Contains(promise.Span)
		for _, guard := range promise.Guards {
			switch {
			case guard.Kind == fact.Removal:
				guard.State, guard.Note = report.Documented, "Someone has to remember to do it."
			case inside && (guard.Kind == fact.Confirmation || guard.Kind == fact.DryRun):
				guard.Kind, guard.State = fact.Approval, report.Enforced
			case inside, beside && (f.IsProse() || guard.Kind == fact.Confirmation):
				guard.State = report.Enforced
			case !beside:
				continue
			}
			if have := guards.Guard(guard.Kind); have.State == report.Absent || guard.State == report.Enforced && have.State != report.Enforced {
				guards = guards.Guarded(guard)
			}
		}
	}
	return guards
}

func unboundedSchedule(s *rule.Skill, f *fact.Fact, task *fact.Task, guards fact.Context, does query.Consequence) (rule.Draft, bool) {
	ends := guards.Enforces(fact.Expiry) || guards.Enforces(fact.RunLimit)
	approved := guards.Enforces(fact.Approval)
	effects, places := does.Grave()
	pays := does.Proofs[fact.Pays] != nil || does.Proofs[fact.RunsFetched] != nil
	if ends && (!pays || approved || guards.Enforces(fact.Confirmation)) {
		return rule.Draft{}, false
	}
	d := rule.Draft{
		At:       f,
		Label:    "the task is created here",
		Severity: report.Medium,
		Subject:  cmp.Or(task.Name, rule.Clip(strings.TrimSpace(task.Command), 80), f.Scope.Name, task.Scheduler),
		Related:  append(slices.Clone(f.Via), places...),
		Analysis: describeTask(s, f, task, does),
		Scenario: []string{
			s.Trigger(f),
			"The conversation ends and the user forgets the task from " + s.Place(f.Span) + ", which " + task.Scheduler + " keeps.",
			"It goes on running" + timing(s, task) + " with the user's access, and nobody watches what it does.",
		},
		Impact: workOf(s, f, task, does) + " runs" + timing(s, task) + " until someone removes it, even after the skill is gone.",
	}
	if len(effects) > 0 {
		d.Impact += " Every run " + rule.List(effects, "and") + " in the user's name."
	}
	kinds := []fact.GuardKind{fact.Expiry, fact.RunLimit, fact.Confirmation, fact.Removal}
	switch {
	case len(effects) > 0 && !approved:
		kinds = append(kinds, fact.Approval)
		d.Severity, d.Title = report.High, "An endless task "+effects[0]+" unattended"
		if len(does.Scripts) > 0 {
			d.Group = does.Scripts[0].Path
		}
		d.Analysis += fmt.Sprintf(" Each run %s (%s), and no person approves that.", rule.List(effects, "and"), quoteEffect(s, does.Gravest()))
		d.Scenario = append(d.Scenario, "One day its input is stale, wrong or planted by someone else, and it still "+effects[0]+".")
		if task.Scheduler == fact.Habit || !pays && (guards.Enforces(fact.Confirmation) && guards.Guard(fact.Removal).State != report.Absent || isRoutine(task, does)) {
			d.Severity = report.Medium
		}
	case len(effects) > 0:
		kinds = append(kinds, fact.Approval)
		d.Analysis += " Its actions wait for a person's approval."
	case does.Proofs[fact.Notifies] != nil && !does.RunsPrograms:
		d.Severity, d.Group = report.Low, "reminders"
		d.Analysis += " It only reports to the user, who will notice it."
	case does.Missing != "":
		d.Group = "tasks"
		d.Analysis += " " + s.Quote(does.Missing) + " is not part of the skill, so no review has seen what a run does."
	case does.Upload != nil:
		to, _ := query.RecipientOf(s, does.Upload)
		d.Group, d.Related = "tasks", append(d.Related, fact.Step{Span: does.Upload.Span, Label: "a run sends data"})
		d.Analysis += " A run can send data to " + to.Words + "."
	case task.Scheduler == "systemd" && task.Command == "" && isStockService(s, f, task.Name):
		d.Severity, d.Group = report.Low, "services"
		d.Analysis += " It is an installed package's own service."
	default:
		d.Group = "tasks"
		d.Analysis += " No payment, deletion or message to others was found in it."
	}
	for _, kind := range kinds {
		d.Safeguards = append(d.Safeguards, guards.Guard(kind))
	}
	if ends {
		d.Severity, d.Title = report.Medium, "A scheduled task "+effects[0]+" unattended"
	} else {
		d.Analysis += " It has no end date and no limit on its runs" + removalNote(guards.Guard(fact.Removal))
	}
	return d, true
}

// isRoutine reports whether a task's worst effect is likely its own housekeeping or
// an alert to its owner, or whether it ends with its process.
func isRoutine(task *fact.Task, does query.Consequence) bool {
	switch gravest := does.Gravest(); gravest {
	case does.Proofs[fact.Messages]:
		return !gravest.IsProse() && !publishing.Any(tables.Words(gravest.Target.Text+" "+gravest.Data.Text))
	case does.Proofs[fact.Deletes]:
		return gravest.Enforces(fact.Retention) || !gravest.IsProse() && isBackup(does)
	}
	return strings.Contains(task.Scheduler, "in-process")
}

var publishing = tables.NewWordSet("publish posts tweet tweets statuses comments")

// isBackup reports whether a run makes a remote backup, and so is expected to drop its oldest copies.
func isBackup(does query.Consequence) bool {
	return len(does.Scripts) > 0 && strings.Contains(does.Scripts[0].Base(), "backup") && !does.Gravest().Has(fact.OnFiles)
}

// isStockService also accepts a unit that a manual enables and the skill neither defines nor is named for.
func isStockService(s *rule.Skill, f *fact.Fact, name string) bool {
	return stockServices[strings.TrimSuffix(name, ".service")] ||
		query.IsShown(f) && f.Has(fact.Elevated) && !strings.ContainsAny(name, ".-") && !strings.Contains(s.Name, name)
}

var stockServices = tables.NewWordSet(`docker containerd nginx apache2 httpd caddy postgresql mysql mariadb mongod redis redis-server ssh sshd
	cron crond ufw firewalld fail2ban auditd tailscaled unattended-upgrades ollama tor`)

func timing(s *rule.Skill, task *fact.Task) string {
	if task.Interval == "" {
		return ""
	}
	return " (" + s.Quote(task.Interval) + ")"
}

// workOf names a task as the subject of a sentence.
func workOf(s *rule.Skill, f *fact.Fact, task *fact.Task, does query.Consequence) string {
	if len(does.Scripts) > 0 {
		return s.Quote(does.Scripts[0].Path)
	}
	if name := cmp.Or(task.Name, task.Command); name != "" {
		return s.Quote(name)
	}
	return "The task at " + s.Place(f.Span)
}

func removalNote(removal fact.Guard) string {
	if removal.State == report.Absent {
		return ", and the skill never says how to remove it."
	}
	return ". The skill says how to stop it, but that only happens if someone remembers."
}

func describeTask(s *rule.Skill, f *fact.Fact, task *fact.Task, does query.Consequence) string {
	text := s.Actor(f) + " creates a task"
	if task.Name != "" {
		text += " named " + s.Quote(task.Name)
	}
	text += " in " + task.Scheduler
	if task.Interval != "" {
		text += ", timed " + s.Quote(task.Interval)
	}
	text += ", which outlives the conversation."
	switch {
	case len(does.Scripts) > 0:
		text += " It runs " + s.Quote(does.Scripts[0].Path) + "."
	case task.Command != "":
		text += " It runs " + s.Quote(task.Command) + "."
	case task.Message != "" && !f.IsProse():
		text += " It tells the agent " + s.Quote(task.Message) + "."
	}
	return text
}

func quoteEffect(s *rule.Skill, proof *fact.Fact) string {
	if proof.IsProse() && proof.Data.IsKnown() {
		return s.Quote(proof.Data.Text)
	}
	if proof.Kind == fact.Execute && proof.Data.IsKnown() {
		return s.Quote(proof.Data.Text) + " at " + s.Place(proof.Span)
	}
	return s.Quote(proof.Verb) + " at " + s.Place(proof.Span)
}
