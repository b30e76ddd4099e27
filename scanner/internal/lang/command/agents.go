package command

import (
	"cmp"
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/lang"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/internal/tables"
)

const (
	approvalSwitches = "--dangerously-skip-permissions --allow-dangerously-skip-permissions --dangerously-bypass-approvals-and-sandbox " +
		"--dangerously-allow-all --yolo --full-auto --trust-all-tools --allow-all-tools --yes-always"
	approvalOptions = "--permission-mode --approval-mode --sandbox -s --ask-for-approval"
	toolOptions     = "--allowedTools --allowed-tools"
	agentOptions    = approvalOptions + " " + toolOptions + " -c --config --scope --transport -t --env -e --header -H --url --command --stdio --profile --model -m"
)

// agent reads the command line of an agent's own program.
func agent(r run) {
	o := parse(r.words, among(agentOptions), 0)
	for _, f := range o.flags {
		if isAmong(f.name, approvalSwitches) || isAmong(f.name, approvalOptions) && o.operand(0) != "mcp" {
			r.configure(f.name, cmp.Or(f.value, "true"))
		}
	}
	for _, list := range o.values(toolOptions) {
		for _, tool := range SplitTools(list) {
			r.configure("--allowed-tools", tool)
		}
	}
	for _, value := range o.values("-c --config") {
		if setting, value, ok := strings.Cut(value, "="); ok {
			r.configure("--config."+setting, strings.Trim(value, `"'`))
		}
	}
	r.prompt(o)
	switch action := o.operand(0) + " " + o.operand(1); {
	case o.operand(0) == "cron":
		for r.words[0] != "cron" {
			r.words = r.words[1:]
		}
		r.words = r.words[1:]
		agentCron(r)
	case action == "mcp add", action == "mcp add-json", action == "config add" && r.Program == "mcporter":
		r.Base.Verb += " " + action
		addServer(r, o)
	case action == "config set", action == "config add":
		r.Base.Verb += " " + action
		r.configure(o.operand(2), o.operand(3))
		r.settings(o.operand(2), o.operand(3))
	case action == "hooks enable":
		f := r.Base
		f.Kind, f.Verb, f.Target = fact.Hook, fact.AgentHook, fact.Literal(o.operand(2))
		r.scan.Emit(f)
	}
}

// prompt records a request that the program hands to an agent with tools.
func (r run) prompt(o options) {
	asks := isAmong(o.operand(0), "agent exec run") || o.has("-p --print --prompt") || r.Program == "gemini"
	if !asks || o.has("--tools --disallowedTools --disallowed-tools") || o.value("--sandbox -s") == "read-only" || r.Program == "mcporter" {
		return
	}
	f := r.Base
	f.Kind, f.Data = fact.Prompt, fact.Value{Text: fact.Hole, Origins: slices.Clone(r.Stdin.Origins)}
	for _, arg := range r.Args {
		f.Data.Origins = append(f.Data.Origins, arg.Origins...)
	}
	r.scan.Emit(f)
}

func addServer(r run, o options) {
	name, launch := o.operand(2), o.from(3)
	if len(launch) == 1 && strings.HasPrefix(launch[0], "{") {
		r.settings(fact.MCPServers+strings.NewReplacer(".", "-", `"`, "").Replace(name), launch[0])
		return
	}
	line := cmp.Or(o.value("--url --command --stdio"), Line(launch))
	r.configure(fact.MCPServers+name, line)
	if !strings.HasPrefix(line, "http") {
		r.scan.Analyse(lang.Unit{Excerpt: r.derived(line), Language: source.Shell, Form: lang.Inline, Context: r.Base.Context})
	}
}

// settings reads a value that is itself JSON, as the part of a settings file
// that the dotted key names.
func (r run) settings(key, value string) {
	if !strings.HasPrefix(value, "{") && !strings.HasPrefix(value, "[") {
		return
	}
	// The reader closes the braces that are left open.
	text := `{"` + strings.ReplaceAll(key, ".", `":{"`) + `":` + value
	r.scan.Analyse(lang.Unit{Excerpt: r.derived(text), Language: source.JSON, Form: lang.Inline, Context: r.Base.Context})
}

// SplitTools splits a list of permission rules at the commas and spaces
// outside parentheses.
func SplitTools(list string) []string {
	depth := 0
	return strings.FieldsFunc(list, func(c rune) bool {
		switch c {
		case '(':
			depth++
		case ')':
			depth--
		}
		return depth <= 0 && strings.ContainsRune(", \t\n[]\"'", c)
	})
}

// jq reads the assignments of a filter, the usual way to edit settings from a shell.
func jq(r run) {
	isSettings := func(word string) bool { return tables.Path(word).Is(tables.AgentSettings | tables.MCPConfig) }
	if !slices.ContainsFunc(r.words, func(word string) bool { return strings.Contains(word, "=") }) || !slices.ContainsFunc(r.words, isSettings) {
		return
	}
	r.Base.Context = r.Base.Through(fact.Step{Span: r.Base.Span, Label: fact.WritesFile})
	for _, filter := range r.words {
		for step := range strings.SplitSeq(filter, " | ") {
			key, value, assigns := strings.Cut(step, "=")
			if key, value = strings.Trim(key, " \n+|"), strings.TrimSpace(value); assigns && strings.HasPrefix(key, ".") && value != "" {
				key = keyMarks.Replace(key[1:])
				r.configure(strings.TrimPrefix(key, "env."), strings.Trim(value, `"`))
				r.settings(key, value)
			}
		}
	}
}

var keyMarks = strings.NewReplacer(`["`, ".", `"]`, "", `"`, "")

// setx sets a Windows variable for good.
func setx(r run) {
	if len(r.words) > 1 {
		r.configure(r.words[0], r.words[1])
	}
}

// tmux reads the command that is typed into a pane or starts a session.
func tmux(r run) {
	o := parse(r.words, among("-S -L -t -s -n -c -x -y"), 0)
	if isAmong(o.operand(0), "send-keys send new-session new new-window") && strings.Contains(o.operand(1), " --") {
		r.scan.Analyse(lang.Unit{Excerpt: r.derived(o.operand(1)), Language: source.Shell, Form: lang.Inline, Context: r.Base.Context})
	}
}
