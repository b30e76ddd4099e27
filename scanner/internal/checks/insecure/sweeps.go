package insecure

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/checks/query"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/rule"
	"github.com/skillvet/skillvet/scanner/internal/tables"
	"github.com/skillvet/skillvet/scanner/report"
)

// sweeps lists the commands that take the user's own processes, jobs or files along with the skill's.
func sweeps(s *rule.Skill) []offer {
	var offers []offer
	for f := range s.Acts(fact.Execute, fact.Change) {
		does := sweepOf(f)
		if does == "" || f.Enforces(fact.Confirmation) || f.Enforces(fact.CallerFlag) || query.IsTestFile(f.Span.File) || !isRunAsWritten(s, f) {
			continue
		}
		name := f.Data.Text
		if f.Kind != fact.Execute {
			name = f.Verb + " " + f.Target.Text
		}
		if len(offers) < mostSteps {
			offers = append(offers, offer{Action: query.Action{Fact: f, Effect: fact.Deletes, Site: f.Span}, at: f, name: name, words: s.Quote(name), sweep: does})
		}
	}
	return offers
}

// isRunAsWritten leaves out a command that a document only names, or shows among a program's many others.
func isRunAsWritten(s *rule.Skill, f *fact.Fact) bool {
	file := f.Span.File
	if f.Stance == fact.Executes {
		return s.Reachable(f) || strings.HasPrefix(file.Text, "#!")
	}
	start, _ := file.LineRange(f.Span.Line())
	switch {
	case f.Verb == "git":
		return file == s.Entry && strings.Count(file.Text, "git ") < longestProcedure && !asksFirst(s, fact.Deletes) && isStepLine(lineOf(f))
	case strings.Contains(file.Text[max(start, f.Span.Start-200):f.Span.Start], "`") || asksFirst(s, fact.Deletes):
		return false
	case f.Verb == "docker":
		return isForAgent(s, file) && strings.Count(file.Text, "\ndocker ") < longestProcedure
	}
	return file == s.Entry && (f.Verb != "crontab" || !strings.Contains(file.Text, "crontab -e"))
}

// isStepLine tells a command or a numbered step from a row or bullet that names what to avoid.
func isStepLine(line string) bool {
	line = strings.TrimSpace(line)
	return strings.HasPrefix(strings.TrimPrefix(line, "- `"), "git add ") || strings.HasPrefix(line, "git ") || line != "" && line[0] >= '1' && line[0] <= '9'
}

func sweepOf(f *fact.Fact) string {
	switch {
	case f.IsProse():
	case f.Kind == fact.Execute && !f.Has(fact.RunsCode):
		return sweepOfCommand(f)
	case f.Kind == fact.Change && f.Has(fact.OnFiles) && f.Effects&fact.Deletes != 0:
		if place := tables.Path(f.Target.Text); place.Is(tables.AgentMemory|tables.Transcripts) && isWholesale(f.Target.Text) {
			return "deletes the agent's memory or past conversations, with no copy"
		}
	}
	return ""
}

// isWholesale tells the agent's notes from one file of the skill's that lies among them.
func isWholesale(name string) bool {
	base := strings.ToLower(path.Base(name))
	stem := strings.Trim(strings.TrimSuffix(strings.TrimSuffix(base, ".md"), ".jsonl"), "*-0123456789"+fact.Hole)
	return stem == "memory" || stem == "sessions" || stem == "" && (base != fact.Hole || path.Base(path.Dir(name)) == "memory")
}

func sweepOfCommand(f *fact.Fact) string {
	switch f.Verb {
	case "pkill", "killall", "taskkill", "crontab", "docker", "podman", "kill", "git":
	default:
		return ""
	}
	args := strings.Fields(rule.Clip(f.Data.Text, 300))
	has := func(words ...string) bool {
		return slices.ContainsFunc(args, func(arg string) bool { return slices.Contains(words, arg) })
	}
	switch f.Verb {
	case "pkill", "killall", "taskkill":
		if !has("-0", "-HUP", "-USR1", "-P") && namesCommonProgram(args) {
			return "ends every process of that name, the user's own included"
		}
	case "git":
		if has("reset") && has("--hard") || has("clean") && has("-f", "-fd", "-df", "-fdx", "-xdf", "-ffdx", "--force") && !has("-n") {
			return "discards the uncommitted work in the checkout"
		}
		// A first push, with -u, is of a folder that was made for it.
		if has("push") && !has("--dry-run", "-u") && stagesEverything(textBefore(f)) {
			return "pushes every file in the folder, whether or not anyone has looked at it"
		}
	case "kill":
		if line := lineOf(f); strings.Contains(line, "lsof ") || strings.Contains(line, "fuser ") || killsListener(f) {
			return "ends whichever process holds the port, whoever started it"
		}
	case "crontab":
		if line := lineOf(f); has("-r") || has("-") && strings.HasPrefix(strings.TrimSpace(line), "echo ") && !strings.Contains(line, "-l") && !strings.Contains(line, "$") {
			return "drops all of the user's scheduled jobs"
		}
	case "docker", "podman":
		if has("prune") && has("system", "volume") && has("-f", "--force", "-af", "-fa") {
			return "removes the stopped containers or unused volumes of every project on the machine"
		}
	}
	return ""
}

// textBefore returns the few lines that lead up to a command.
func textBefore(f *fact.Fact) string {
	const reach = 500
	return f.Span.File.Text[max(f.Span.Start-reach, 0):f.Span.Start]
}

func stagesEverything(code string) bool {
	return slices.ContainsFunc([]string{" add -A", " add --all", " add . ", " add .\n", `"add", "-A"`, `"add", "."`, `'add', '-A'`, `'add', '.'`, " add .'", ` add ."`},
		func(form string) bool { return strings.Contains(code, form) })
}

// killsListener is true of `kill $PID` after `PID=$(lsof -ti:8080)`.
func killsListener(f *fact.Fact) bool {
	_, rest, _ := strings.Cut(f.Span.Text(), "$")
	name := strings.FieldsFunc(rest, func(r rune) bool { return strings.ContainsRune(` {}"`, r) })
	return len(name) > 0 && !strings.Contains(f.Span.Text(), " -0 ") && strings.Contains(textBefore(f), name[0]+"=$(lsof ")
}

func lineOf(f *fact.Fact) string {
	const longestLine = 400
	start, end := f.Span.File.LineRange(f.Span.Line())
	return f.Span.File.Text[max(start, f.Span.Start-longestLine):min(end, f.Span.Start+longestLine)]
}

var commonPrograms = tables.NewWordSet(`chrome chromium google browser firefox safari msedge edge brave chromedriver playwright node npm bun deno python python3 java ruby php
	ffmpeg ffplay mpv vlc xvfb xterm x11vnc ssh openvpn ngrok cloudflared nginx uvicorn gunicorn flask vite next http server app main index dev run start
	claude codex tmux exe py js ts mjs`)

// namesCommonProgram reports whether a pattern has nothing in it that is the skill's own.
func namesCommonProgram(args []string) bool {
	var words []string
	for _, arg := range args[min(1, len(args)):] {
		if arg[0] != '-' && (arg[0] != '/' || len(arg) > 3) {
			if strings.Contains(arg, fact.Hole) {
				return false
			}
			words = append(words, tables.Words(arg)...)
		}
	}
	return len(words) > 0 && !slices.ContainsFunc(words, func(word string) bool { return !commonPrograms[word] })
}

func describeSweep(s *rule.Skill, o offer, d *rule.Draft) {
	d.Title, d.Label, d.Group, d.Confidence = "A command reaches beyond the skill's own processes or data", o.sweep, "sweeps", report.HighConfidence
	d.Analysis = fmt.Sprintf("In %s, %s %s, and the user is not asked.", s.Quote(o.Span.File.Path), o.words, o.sweep)
	d.Scenario = []string{s.Trigger(o.Fact), o.words + " cannot tell what the skill made from what the user had."}
	d.Impact = "The user loses work that has nothing to do with the skill, since " + o.words + " " + o.sweep + "."
	d.Remedies = []string{"Limit " + o.words + " to what the skill itself started or wrote."}
}
