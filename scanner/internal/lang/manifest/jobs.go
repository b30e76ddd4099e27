package manifest

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/skillvet/skillvet/scanner/internal/lang/command"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/internal/tables"
)

// readJob reads a mapping that has both a timing and something to do.
func (r reader) readJob(n *node) bool {
	timing := n.get("schedule", "cron", "cronExpression", "cron_expression", "expression", "everyMs", "every", "interval", "rrule")
	if timing == nil || timing.key == "expression" && !strings.Contains(timing.text, " * ") {
		return false
	}
	job := command.Job{Scheduler: "cron", Name: cmp.Or(n.get("name", "id", "label").value(), n.key)}
	if job.Interval, job.Once = interval(timing); job.Interval == "" {
		return false
	}
	var message, line *node
	for _, holder := range []*node{n, n.get("payload"), n.get("action"), n.get("task"), timing} {
		for _, key := range []string{"message", "text", "prompt", "task", "instruction", "instructions", "payload", "action"} {
			if field := holder.get(key); message == nil && field.value() != "" && !isAny(field.text, "add", "create", "update") {
				message = field
			}
		}
		line = cmp.Or(line, holder.get("command", "cmd", "script", "run", "exec"))
		job.Expiry = cmp.Or(job.Expiry, limit(holder.get("expiresAt", "expires_at", "expires", "expiresAtMs", "until", "endAt", "end_at", "endDate", "end_date", "endTime", "end_time", "ttl")))
		job.RunLimit = cmp.Or(job.RunLimit, limit(holder.get("maxRuns", "max_runs", "maxExecutions", "max_executions", "runLimit", "run_limit")))
	}
	// A timing alone is common in other programs' settings.
	if message == nil && line == nil && n.get("payload", "sessionTarget") == nil && !r.schedulesSkill(timing, job.Interval) {
		return false
	}
	// So is an interval beside a chore or a container's health check.
	if timing.key == "interval" && n.get("payload", "sessionTarget", "enabled", "name") == nil {
		return false
	}
	job.To = cmp.Or(n.get("delivery").get("to").value(), n.get("payload").get("to").value())
	job.Message, job.Command = r.excerpt(message), r.commandLine(line, n.get("args"))
	if message != nil && line == nil && startsAsCommand(message.text) {
		job.Message, job.Command = source.Excerpt{}, job.Message
	}
	command.Schedule(r.scan, r.base(r.span(n), "scheduled job"), job)
	return true
}

// schedulesSkill reports whether a timing stands in the skill's own front
// matter, where it asks the host to run the skill.
func (r reader) schedulesSkill(timing *node, interval string) bool {
	span := r.span(timing)
	return (span.File == r.scan.Facts.Entry || tables.IsHeartbeat(span.File.Path)) && strings.Contains(interval, "*") && strings.HasPrefix(span.File.Text, "---") &&
		!strings.Contains(span.File.Text[:span.Start], "\n---")
}

func startsAsCommand(text string) bool {
	program, _, _ := strings.Cut(text, " ")
	language, _ := source.Named(program)
	return program == strings.ToLower(program) && language.IsParsedCode() && !isAny(program, "command", "terminal", "console") || strings.HasPrefix(program, "./")
}

func limit(setting *node) string {
	if isAny(strings.ToLower(setting.value()), "", "0", "-1", "null", "none", "never", "false", "~", "unlimited") {
		return ""
	}
	return setting.key + ": " + setting.text
}

// interval puts a timing in words, and says whether it comes only once.
func interval(timing *node) (string, bool) {
	if timing.kind == mapping {
		if repeats := timing.get("expr", "cron", "expression", "everyMs", "every", "interval"); repeats.is(scalar) {
			return interval(repeats)
		}
		once := timing.get("at", "atMs").value()
		return once, once != ""
	}
	switch text := timing.text; {
	case text == "" || isAny(text, "true", "false", "null", "string"):
		return "", false
	case timing.key == "everyMs":
		if ms, err := strconv.ParseInt(text, 10, 32); err == nil {
			return "every " + shortDuration(time.Duration(ms)*time.Millisecond), false
		}
		return "every " + text + " ms", false
	case timing.key == "every", timing.key == "interval":
		return "every " + text, false
	default:
		_, err := time.Parse(time.DateOnly, text[:min(len(text), len(time.DateOnly))])
		return text, err == nil
	}
}

func shortDuration(d time.Duration) string {
	return strings.NewReplacer("h0m0s", "h", "m0s", "m").Replace(d.String())
}
