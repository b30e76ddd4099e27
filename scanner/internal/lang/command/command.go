// Package command knows what package managers, schedulers and agents' own
// tools do with their arguments, whichever language started them.
package command

import (
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/lang"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/internal/tables"
)

// Call is one run of a program, with wrappers such as sudo and env removed.
type Call struct {
	// Program has no folder. `python -m pip` is given as "pip".
	Program string
	// Args are expanded and unquoted, and do not include the program.
	Args []fact.Value
	// Stdin is what is piped or redirected into the program.
	Stdin fact.Value
	// Base has the span, context, language and traits for the call's facts.
	Base fact.Fact
}

// run is a call being analysed.
type run struct {
	Call
	scan  *lang.Scan
	words []string
}

// Analyse emits the Install, Schedule, Promise and Configure facts of a call.
func Analyse(scan *lang.Scan, call Call) {
	call.Program = strings.TrimSuffix(strings.ToLower(call.Program), ".exe")
	if strings.HasPrefix(call.Program, "pip3") {
		call.Program = "pip"
	}
	read := readerOf(call.Program)
	if read == nil {
		return
	}
	r := run{Call: call, scan: scan, words: make([]string, len(call.Args))}
	for i, arg := range call.Args {
		r.words[i] = arg.Text
	}
	r.Base.Verb, r.Base.Target, r.Base.Data, r.Base.Detail = call.Program, fact.Value{}, fact.Value{}, nil
	r.Base.Traits &^= fact.RunsCode | fact.ViaShell
	read(r)
}

func readerOf(program string) func(run) {
	switch program {
	case "cron":
		return agentCron
	case "crontab":
		return crontab
	case "at", "batch":
		return at
	case "systemctl":
		return systemctl
	case "systemd-run":
		return systemdRun
	case "launchctl":
		return launchctl
	case "schtasks":
		return schtasks
	case "jq", "yq":
		return jq
	case "tmux":
		return tmux
	case "setx":
		return setx
	case "pm2":
		return pm2
	case "openclaw", "clawdbot", "moltbot", "claude", "codex", "gemini", "qwen", "opencode", "cursor-agent", "copilot", "amp", "aider", "kiro-cli", "qodercli", "kilocode", "droid", "kimi", "iflow", "codebuddy", "mcporter":
		return agent
	}
	if _, ok := managers[program]; ok {
		return packageManager
	}
	if program != "" && strings.IndexByte("0123456789*@", program[0]) >= 0 {
		return strayCronLine
	}
	return nil
}

// derived locates text that the call was given at the call.
func (r run) derived(text string) source.Excerpt { return source.Derived(text, r.Base.Span) }

func (r run) configure(setting, value string) {
	f := r.Base
	f.Kind, f.Target, f.Data = fact.Configure, fact.Literal(setting), fact.Literal(value)
	r.scan.Emit(f)
}

// Written emits the facts of a file that code writes, such as a crontab, a
// systemd unit or an agent's settings. store is the Store fact; content is its
// text, located in the upload.
func Written(scan *lang.Scan, store *fact.Fact, content source.Excerpt) {
	text := strings.TrimSpace(content.Text)
	if len(text) < len("a=b") {
		return
	}
	name := strings.ToLower(store.Target.Text)
	settings := tables.Path(name).Is(tables.AgentSettings|tables.MCPConfig|tables.PackageConfig) || strings.HasSuffix(name, "hooks.json")
	var language source.Language
	switch {
	case strings.Contains(text, "<plist") || strings.HasSuffix(name, ".plist"):
		language = source.XML
	case text[0] == '{' && (settings || strings.HasSuffix(name, "jobs.json") || strings.HasSuffix(name, "package.json")):
		language = source.JSON
	case settings && strings.HasSuffix(name, ".toml"):
		language = source.TOML
	case settings, strings.HasSuffix(name, ".pth"), strings.HasSuffix(name, "requirements.txt"), strings.HasSuffix(name, ".env"),
		strings.Contains(text, "[Service]"), strings.Contains(text, "[Timer]"), strings.Contains(text, "[Desktop Entry]"), hasCronLine(text):
		language = source.Config
	case tables.Path(name).Is(tables.AgentInstructions | tables.AgentMemory | tables.Heartbeat):
		language = source.Text
	default:
		return
	}
	context := store.Through(fact.Step{Span: store.Span, Label: fact.WritesFile})
	if language == source.Text {
		context.Entry = store
	}
	if settings && tables.IsScratch(name) {
		context = store.Context
		context.Stance = max(context.Stance, fact.Instructs)
	}
	scan.Analyse(lang.Unit{Excerpt: content, Language: language, Form: lang.Inline, Context: context})
}
