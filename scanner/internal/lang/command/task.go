package command

import (
	"cmp"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/lang"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/internal/tables"
	"github.com/skillvet/skillvet/scanner/report"
)

// Job is a task as a scheduler was given it.
type Job struct {
	Scheduler, Name, Interval string
	Once                      bool
	// Command is a shell line, and Message an instruction to the agent.
	Command, Message source.Excerpt
	// Expiry and RunLimit quote the settings that bound the task, if any.
	Expiry, RunLimit string
	// To is whom the scheduler sends each run's output.
	To string
}

// Schedule emits a job's Schedule fact, and the facts of what it does.
func Schedule(scan *lang.Scan, base fact.Fact, job Job) *fact.Fact {
	task := &fact.Task{
		Scheduler: job.Scheduler, Name: job.Name, Interval: job.Interval, Once: job.Once,
		Command: job.Command.Text, Message: job.Message.Text,
	}
	inner := base.Context
	base.Kind, base.Detail = fact.Schedule, task
	base.Verb = cmp.Or(base.Verb, job.Scheduler)
	base.Target, base.Data = fact.Literal(job.Name), fact.Literal(cmp.Or(task.Message, task.Command))
	if job.Expiry != "" {
		base.Context = base.Guarded(fact.Guard{Kind: fact.Expiry, State: report.Enforced, Span: base.Span, Note: job.Expiry})
	}
	if job.RunLimit != "" {
		base.Context = base.Guarded(fact.Guard{Kind: fact.RunLimit, State: report.Enforced, Span: base.Span, Note: job.RunLimit})
	}
	scheduled := scan.Emit(base)
	if tables.IsPersonalAddress(job.To) {
		base.Kind, base.Verb, base.Effects, base.Target, base.Detail = fact.Recipient, fact.Delivery, fact.Messages, fact.Literal(job.To), nil
		scan.Emit(base)
	}
	// What guards the creation of a task does not guard each of its runs.
	inner.Entry, inner.Guards = scheduled, nil
	task.Does = append(task.Does, scan.Analyse(lang.Unit{Excerpt: job.Command, Language: source.Shell, Form: lang.Inline, Context: inner})...)
	task.Does = append(task.Does, scan.Analyse(lang.Unit{Excerpt: job.Message, Language: source.Text, Form: lang.Inline, Context: inner})...)
	return scheduled
}

// removal records that the skill shows how to stop a task.
func (r run) removal(name string) {
	f := r.Base
	f.Kind, f.Target = fact.Promise, fact.Literal(name)
	f.Guards = []fact.Guard{{Kind: fact.Removal, State: report.Documented, Span: f.Span}}
	r.scan.Emit(f)
}

// CronLine splits a line of a crontab into its timing and the offset at which
// its command starts.
func CronLine(line string) (timing string, command int, ok bool) {
	rest := strings.TrimLeft(line, " \t")
	start := len(line) - len(rest)
	fields := 5
	if strings.HasPrefix(rest, "@") {
		fields = 1
	}
	for i := range fields {
		end := strings.IndexAny(rest, " \t")
		if end < 0 || !isCronField(rest[:end], i, fields == 1) {
			return "", 0, false
		}
		rest = strings.TrimLeft(rest[end:], " \t")
	}
	command = len(line) - len(rest)
	timing = strings.TrimSpace(line[start:command])
	// A row of numbers is data, and a timing with only a comment is an explanation.
	explains := strings.TrimSpace(rest) == "" || strings.ContainsAny(rest[:1], "#-=|*(0123456789") && !strings.HasPrefix(rest, "(cd") || rest[0] >= 0x80 && !strings.HasPrefix(rest, fact.Hole)
	if explains || fields == 5 && !strings.Contains(timing, "*") || strings.HasPrefix(strings.ToLower(rest), "every ") {
		return "", 0, false
	}
	// The system's own tables name a user before the command.
	if after, named := strings.CutPrefix(rest, "root "); named {
		command = len(line) - len(after)
	}
	return timing, command, true
}

func isCronField(field string, position int, nickname bool) bool {
	if nickname {
		return isAmong(field, "@reboot @hourly @daily @midnight @weekly @monthly @yearly @annually")
	}
	if position >= 3 && len(field) >= 3 && isAmong(strings.ToLower(field[:3]), "mon tue wed thu fri sat sun jan feb mar apr may jun jul aug sep oct nov dec") {
		return true
	}
	return strings.Trim(field, "0123456789*/,-"+fact.Hole) == ""
}

// cronLineIn also finds a line that follows text known only at run time, as
// when a new entry is added to the output of `crontab -l`.
func cronLineIn(line string) (timing, command string, ok bool) {
	for _, candidate := range []string{strings.TrimLeft(line, fact.Hole), line} {
		if timing, at, ok := CronLine(candidate); ok {
			return timing, strings.TrimSpace(candidate[at:]), true
		}
	}
	return "", "", false
}

func hasCronLine(text string) bool {
	for line := range strings.Lines(text) {
		if _, _, ok := CronLine(line); ok {
			return true
		}
	}
	return false
}

// RecentTasks lists the latest Schedule facts. The parts of one task stand
// close together, and searching them all would take quadratic time.
func RecentTasks(scan *lang.Scan) []*fact.Fact {
	const most = 64
	tasks := scan.Facts.Of(fact.Schedule)
	return tasks[max(len(tasks)-most, 0):]
}
