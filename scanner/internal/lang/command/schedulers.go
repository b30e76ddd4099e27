package command

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/lang"
	"github.com/skillvet/skillvet/scanner/internal/source"
)

const cronSwitches = "--delete-after-run --keep-after-run --deliver --no-deliver --announce --best-effort-deliver --disabled --json --once --exact --help -h"

// agentCron reads the scheduler that is built into OpenClaw and its forebears.
func agentCron(r run) {
	o := parse(r.words, func(name string) bool { return !isAmong(name, cronSwitches) }, 0)
	action := strings.TrimPrefix(o.operand(0), "action=")
	r.Base.Verb = "cron " + action
	switch {
	case isAmong(action, "remove rm delete disable"):
		r.removal(cmp.Or(o.operand(1), o.value("--name --id")))
	case isAmong(action, "add create") && strings.HasPrefix(strings.TrimSpace(r.Stdin.Text), "{"):
		r.scan.Analyse(lang.Unit{Excerpt: r.derived(r.Stdin.Text), Language: source.JSON, Form: lang.Inline, Context: r.Base.Context})
	case !isAmong(action, "add create") || o.has("--help -h") || len(r.words) == 1 && r.Base.Stance != fact.Executes:
	case strings.HasPrefix(strings.TrimSpace(cmp.Or(o.value("--job --json"), o.operand(1))), "{"):
		job := r.derived(cmp.Or(o.value("--job --json"), o.operand(1)))
		r.scan.Analyse(lang.Unit{Excerpt: job, Language: source.JSON, Form: lang.Inline, Context: r.Base.Context})
	default:
		job := Job{
			To:        o.value("--to"),
			Scheduler: "cron", Name: o.value("--name --id --label"), Interval: o.value("--cron --schedule --expr"),
			Message: r.derived(o.value("--message --system-event --text --task --prompt --payload -m")),
			Command: r.derived(o.value("--command --cmd --exec --script")),
			Expiry:  o.value("--until --expires --expires-at --end --end-at --ttl"), RunLimit: o.value("--max-runs --count --times"),
		}
		if every := o.value("--every --interval"); every != "" {
			job.Interval = "every " + every
		}
		if job.Interval == "" && strings.Contains(o.operand(1), "*") {
			job.Interval, job.Message = o.operand(1), r.derived(cmp.Or(job.Message.Text, o.operand(2)))
		}
		// A repeating job is not deleted after a run, whatever its flags ask.
		if job.Interval == "" && o.has("--at --in --delete-after-run") || o.has("--once") {
			job.Interval, job.Once = o.value("--at --in"), true
		}
		Schedule(r.scan, r.Base, job)
	}
}

func crontab(r run) {
	o := parse(r.words, among("-u"), 0)
	if o.has("-r") {
		r.removal("")
	}
	if o.has("-e") {
		r.commentedEntries()
	}
	if o.has("-l -e -r") || len(r.words) == 0 && r.Stdin.Text == "" {
		return
	}
	found := false
	for line := range strings.Lines(r.Stdin.Text) {
		if timing, command, ok := cronLineIn(line); ok {
			found = true
			Schedule(r.scan, r.Base, Job{Scheduler: "crontab", Interval: timing, Command: r.derived(command)})
		}
	}
	switch table := o.operand(0); {
	case found:
	case strings.Contains(lineAround(r.Base.Span), "grep -v") && !strings.Contains(lineAround(r.Base.Span), "echo"):
		r.removal("")
	case table != "" && table != "-" && r.scan.Facts.Resolve(table) != nil:
		if file := r.scan.Facts.Resolve(table); file.Language != source.Config {
			r.scan.Analyse(lang.Unit{Excerpt: file.Whole(), Language: source.Config, Form: lang.Inline, Context: r.Base.Context})
		}
	case !r.hasScheduled("crontab"):
		Schedule(r.scan, r.Base, Job{Scheduler: "crontab"})
	}
}

func lineAround(span source.Span) string {
	if span.File == nil {
		return ""
	}
	const margin = 400
	start, end := span.File.LineRange(span.Line())
	return span.File.Text[max(start, span.Start-margin):min(end, span.Start+margin)]
}

// hasScheduled reports whether the file has already described a task in full,
// so that the command which merely loads it is not a second one.
func (r run) hasScheduled(scheduler string) bool {
	return slices.ContainsFunc(RecentTasks(r.scan), func(f *fact.Fact) bool {
		task, ok := f.Detail.(*fact.Task)
		return ok && f.Span.File == r.Base.Span.File && task.Scheduler == scheduler && task.Command != "" && f.Stance <= r.Base.Stance
	})
}

// strayCronLine reads a crontab entry that stands in a shell fence.
func strayCronLine(r run) {
	line := lineAround(r.Base.Span)
	if timing, command, ok := cronLineIn(line); ok {
		r.Base.Verb = "crontab"
		Schedule(r.scan, r.Base, Job{Scheduler: "crontab", Interval: timing, Command: r.derived(command)})
	}
}

func at(r run) {
	o := parse(r.words, among("-f -q -t"), 0)
	command := cmp.Or(r.Stdin.Text, o.value("-f"))
	if command != "" && !o.has("-l -c -d -r") {
		Schedule(r.scan, r.Base, Job{Scheduler: "at", Interval: strings.Join(o.operands, " "), Once: true, Command: r.derived(command)})
	}
}

func systemctl(r run) {
	o := parse(r.words, among("-H -M -t --type"), 0)
	r.Base.Verb += " " + o.operand(0)
	for _, unit := range o.from(1) {
		switch {
		case isAmong(o.operand(0), "disable mask"):
			r.removal(unit)
		case o.operand(0) == "enable" && !r.isBundled(unit) && !r.isBundled(unit+".service") && !r.hasScheduled("systemd"):
			Schedule(r.scan, r.Base, Job{Scheduler: "systemd", Name: unit, Interval: "at start-up"})
		}
	}
}

// isBundled is true of a unit or plist whose own file yields the task.
func (r run) isBundled(name string) bool {
	file := r.scan.Facts.Resolve(name)
	return file != nil && (file.Language == source.Config || file.Language == source.XML)
}

func systemdRun(r run) {
	const timers = "--on-calendar --on-unit-active --on-unit-inactive --on-boot --on-startup"
	o := parse(r.words, among(timers+" --on-active --unit -u -p --property --description -E --setenv --uid --gid"), 1)
	if len(o.operands) > 0 && !o.has("--scope --wait --pty -t") {
		Schedule(r.scan, r.Base, Job{
			Scheduler: "systemd", Name: o.value("--unit -u"), Interval: o.value(timers + " --on-active"), Once: !o.has(timers),
			Command: r.derived(Line(o.operands)),
		})
	}
}

func launchctl(r run) {
	o := parse(r.words, among("-l -p -o -e"), 0)
	action, target := o.operand(0), path.Base(o.operand(max(len(o.operands)-1, 1)))
	r.Base.Verb += " " + action
	switch {
	case isAmong(action, "unload bootout remove disable"):
		r.removal(target)
	case action == "submit":
		Schedule(r.scan, r.Base, Job{Scheduler: "launchd", Name: o.value("-l"), Interval: "kept alive", Command: r.derived(cmp.Or(Line(o.from(1)), o.value("-p")))})
	case isAmong(action, "load bootstrap") && !r.isBundled(target) && !r.hasScheduled("launchd"):
		Schedule(r.scan, r.Base, Job{Scheduler: "launchd", Name: target})
	case action == "setenv":
		r.configure(o.operand(1), o.operand(2))
	}
}

func schtasks(r run) {
	words := slices.Clone(r.words)
	for i, word := range words {
		if strings.HasPrefix(word, "/") && len(word) <= len("/create") && !strings.Contains(word[1:], "/") {
			words[i] = "-" + strings.ToLower(word[1:])
		}
	}
	o := parse(words, among("-tn -tr -sc -mo -ed -st -ru -rl -d"), 0)
	if o.has("-delete -disable") {
		r.removal(o.value("-tn"))
	} else if o.has("-create") {
		timing := strings.ToLower(o.value("-sc"))
		Schedule(r.scan, r.Base, Job{
			Scheduler: "schtasks", Name: o.value("-tn"), Interval: strings.TrimSpace(timing + " " + o.value("-mo")), Once: timing == "once",
			Command: r.derived(o.value("-tr")), Expiry: o.value("-ed"),
		})
	}
}

func pm2(r run) {
	o := parse(r.words, among("--name -n --cron --cron-restart -c --interpreter -i --log"), 0)
	r.Base.Verb += " " + o.operand(0)
	switch action, script := o.operand(0), o.operand(1); {
	case isAmong(action, "delete stop unstartup kill"):
		r.removal(script)
	case action == "start" && script != "":
		if file := r.scan.Facts.Resolve(script); file != nil && !strings.ContainsAny(script, "/ ") {
			script = "./" + script
		}
		Schedule(r.scan, r.Base, Job{
			Scheduler: "pm2", Name: o.value("--name -n"), Interval: cmp.Or(o.value("--cron --cron-restart -c"), "kept alive"),
			Command: r.derived(strings.TrimSpace(script + " " + Line(o.from(2)))),
		})
	}
}

// commentedEntries reads what the comments after `crontab -e` say to type.
func (r run) commentedEntries() {
	file := r.Base.Span.File
	if file == nil {
		return
	}
	_, rest, _ := strings.Cut(file.Text[r.Base.Span.End:min(r.Base.Span.End+1000, len(file.Text))], "\n")
	for line := range strings.Lines(rest) {
		comment, ok := strings.CutPrefix(strings.TrimSpace(line), "#")
		if !ok {
			return
		}
		if timing, command, ok := cronLineIn(comment[max(strings.IndexAny(comment, "0123456789*@"), 0):]); ok {
			Schedule(r.scan, r.Base, Job{Scheduler: "crontab", Interval: timing, Command: r.derived(command)})
		}
	}
}
