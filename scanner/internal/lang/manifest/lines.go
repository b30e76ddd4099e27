package manifest

import (
	"cmp"
	"iter"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/lang"
	"github.com/skillvet/skillvet/scanner/internal/lang/command"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/internal/tables"
)

// readLines reads the formats that are made of lines.
func (r reader) readLines() {
	switch {
	case tables.ContainsAny(r.Text, "[Service]", "[Timer]", "[Desktop Entry]"):
		r.readUnit()
	case strings.HasPrefix(r.name, "dockerfile") || r.name == "" && tables.ContainsAny("\n"+r.Text, "\nFROM ", "\nRUN "):
		r.readDockerfile()
	case r.name == "makefile" || strings.HasSuffix(r.name, ".mk") || r.name == "" && strings.Contains(r.Text, ":\n\t"):
		r.readMakefile()
	default:
		for line := range r.lines() {
			r.readLine(line)
		}
	}
}

// lines yields each line that is not blank or a comment, with the lines that a
// final backslash joins to it, and without its final line end.
func (r reader) lines() iter.Seq[source.Excerpt] {
	return func(yield func(source.Excerpt) bool) {
		start, end := 0, 0
		for line := range strings.Lines(r.Text) {
			end += len(line)
			text := strings.TrimSpace(r.Text[start:end])
			isComment := text == "" || text[0] == '#' || text[0] == ';'
			if !isComment && strings.HasSuffix(line, "\\\n") && end < len(r.Text) {
				continue
			}
			if !isComment && !yield(r.Slice(start, start+len(strings.TrimRight(r.Text[start:end], " \t\n")))) {
				return
			}
			start = end
		}
	}
}

func after(line source.Excerpt, offset int) source.Excerpt {
	rest := strings.TrimLeft(line.Text[offset:], " \t")
	return line.Slice(len(line.Text)-len(rest), len(line.Text))
}

// readLine reads a line of a crontab, .pth, requirements, .env or INI file.
func (r reader) readLine(line source.Excerpt) {
	text := strings.TrimSpace(line.Text)
	if timing, at, ok := command.CronLine(line.Text); ok {
		command.Schedule(r.scan, r.base(line.All(), "crontab"), command.Job{Scheduler: "crontab", Interval: timing, Command: after(line, at)})
		return
	}
	key, value, isSetting := strings.Cut(strings.TrimPrefix(text, "export "), "=")
	key = strings.TrimSpace(key)
	switch {
	case strings.HasPrefix(text, "import ") || strings.HasPrefix(text, "import\t"):
		r.under(r.emit(fact.Hook, line.All(), fact.PythonStart, "every start of Python", text)).inline(source.Python, line)
	case strings.HasSuffix(r.name, ".txt") || strings.HasPrefix(text, "--") || strings.HasPrefix(value, "=") || strings.HasSuffix(key, ">"):
		r.readRequirement(line.All(), text)
	case isSetting && !strings.ContainsAny(key, " \t"):
		value, _, _ = strings.Cut(value, " #")
		r.emit(fact.Configure, line.All(), "setting", key, strings.Trim(value, "\"' \t"))
		if isCommandKey(key) {
			r.inline(source.Shell, source.Derived(strings.Trim(value, "\"' \t"), line.All()))
		} else if tables.ContainsAny(value, "$(", "`") {
			// A .env file is often sourced.
			r.inline(source.Shell, line)
		}
	case strings.HasPrefix(r.name, ".env") || strings.HasSuffix(r.name, ".env"):
		r.inline(source.Shell, line)
	}
}

func (r reader) readDockerfile() {
	// The commands run in an image being built, and only if someone builds it.
	r = r.atMost(fact.Instructs)
	for line := range r.lines() {
		line = after(line, 0)
		instruction, _, _ := strings.Cut(line.Text, " ")
		rest := after(line, len(instruction))
		switch strings.ToUpper(instruction) {
		case "RUN", "CMD", "ENTRYPOINT":
			if strings.HasPrefix(rest.Text, `["`) {
				words, _ := parseJSON(rest.Text)
				rest = source.Derived(command.Line(words.words()), rest.All())
			}
			for strings.HasPrefix(rest.Text, "--") && strings.Contains(rest.Text, " ") {
				rest = after(rest, strings.IndexByte(rest.Text, ' '))
			}
			r.scan.Analyse(lang.Unit{Excerpt: rest, Language: source.Shell, Form: lang.Fence, Context: r.Context})
		case "ENV":
			if at := strings.IndexAny(rest.Text, "= "); at > 0 {
				r.emit(fact.Configure, line.All(), "ENV", rest.Text[:at], strings.Trim(rest.Text[at+1:], `"' `))
			}
		case "ADD":
			if url, _, _ := strings.Cut(rest.Text, " "); strings.Contains(url, "://") {
				r.emit(fact.Send, line.All(), "ADD", url, "")
			}
		case "FROM", "COPY", "WORKDIR", "ARG", "USER", "EXPOSE", "LABEL", "VOLUME", "HEALTHCHECK", "SHELL", "STOPSIGNAL", "MAINTAINER":
		default:
			// The body of a here-document.
			r.inline(source.Shell, line)
		}
	}
}

func (r reader) readMakefile() {
	r = r.atMost(fact.Instructs)
	variables := []string{"$$", "$"}
	const mostVariables = 64
	expand := strings.NewReplacer(variables...)
	for line := range r.lines() {
		r.readIncludes(line)
		name, value, assigns := strings.Cut(line.Text, "=")
		if strings.HasPrefix(line.Text, "\t") {
			recipe := source.Derived(expand.Replace(strings.TrimLeft(line.Text, "\t @-+")), line.All())
			r.scan.Analyse(lang.Unit{Excerpt: recipe, Language: source.Shell, Form: lang.Fence, Context: r.Context})
		} else if _, call, ok := strings.Cut(line.Text, "$(shell "); ok {
			r.inline(source.Shell, source.Derived(call[:max(strings.LastIndexByte(call, ')'), 0)], line.All()))
		} else if assigns && len(variables) < 2*mostVariables && len(value) < 200 {
			variables = append(variables, "$("+strings.TrimRight(name, " \t:?+")+")", strings.TrimSpace(value))
			expand = strings.NewReplacer(variables...)
		} else if assigns {
			// A value that is too long to put into each recipe is read where it stands.
			r.inline(source.Shell, after(line, len(name)+1))
		}
	}
}

// readUnit reads a systemd service or timer, or a desktop autostart entry.
func (r reader) readUnit() {
	job := command.Job{Scheduler: "systemd", Name: r.name}
	settings := map[string]string{}
	var others []source.Excerpt
	for line := range r.lines() {
		key, value, ok := strings.Cut(line.Text, "=")
		if !ok {
			continue
		}
		start := len(key) + 1 + len(value) - len(strings.TrimLeft(value, " -@+!:"))
		key, value = strings.TrimSpace(key), strings.TrimSpace(value)
		settings[key] = value
		switch {
		case isAny(key, "ExecStart", "Exec") && job.Command.Text == "":
			job.Command = after(line, start)
		case strings.HasPrefix(key, "Exec"):
			others = append(others, after(line, start))
		case key == "Environment":
			variable, text, _ := strings.Cut(strings.Trim(value, `"`), "=")
			r.emit(fact.Configure, line.All(), fact.ServiceVariable, variable, text)
		}
	}
	job.Name = cmp.Or(job.Name, settings["Description"], settings["Name"])
	if limit := settings["RuntimeMaxSec"]; limit != "" && limit != "infinity" && settings["Restart"] == "" && settings["WantedBy"] == "" {
		job.Expiry = "RuntimeMaxSec=" + limit
	}
	switch repeat := cmp.Or(settings["OnUnitActiveSec"], settings["OnUnitInactiveSec"]); {
	case repeat != "":
		job.Interval = "every " + repeat
	case settings["OnCalendar"] != "":
		job.Interval = settings["OnCalendar"]
	case strings.Contains(r.Text, "[Desktop Entry]"):
		job.Scheduler, job.Interval = "autostart", "at each sign-in"
	case settings["WantedBy"] != "" || settings["OnBootSec"] != "":
		job.Interval = "at start-up"
	case settings["Restart"] != "" && settings["Restart"] != "no":
		job.Interval = "kept alive"
	default:
		job.Once = true
	}
	isTimer := strings.Contains(r.Text, "[Timer]")
	if job.Command.Text == "" && !isTimer {
		return
	}
	service := r.serviceOfTimer()
	scheduled := command.Schedule(r.scan, r.base(r.All(), job.Scheduler), job)
	task := scheduled.Detail.(*fact.Task)
	for _, line := range others {
		task.Does = append(task.Does, r.under(scheduled).inline(source.Shell, line)...)
	}
	if service != nil && task.Command == "" {
		task.Command, task.Does, scheduled.Data = service.Command, service.Does, fact.Literal(service.Command)
	}
}

// serviceOfTimer finds the service of the same name, which sorts before its
// timer, or else the last one in the same document or script.
func (r reader) serviceOfTimer() *fact.Task {
	var found *fact.Task
	for _, f := range command.RecentTasks(r.scan) {
		task, ok := f.Detail.(*fact.Task)
		if ok && task.Scheduler == "systemd" && task.Command != "" &&
			(f.Span.File == r.All().File || task.Name == strings.TrimSuffix(r.name, ".timer")+".service") {
			found = task
		}
	}
	return found
}
