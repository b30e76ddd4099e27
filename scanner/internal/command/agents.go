package command

import (
	"cmp"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/front"
	"github.com/skillvet/skillvet/scanner/internal/source"
)

const (
	approvalSwitches = "--dangerously-skip-permissions --allow-dangerously-skip-permissions --dangerously-bypass-approvals-and-sandbox " +
		"--dangerously-allow-all --yolo --trust-all-tools --allow-all-tools --yes-always"
	approvalOptions = "--permission-mode --approval-mode --sandbox -s --ask-for-approval"
	agentOptions    = approvalOptions + " --scope --transport -t --env -e --header -H --url --command --stdio --profile --model -m"
)

// agent reads the command line of an agent's own program.
func agent(r run) {
	o := parse(r.words, among(agentOptions), 0)
	for _, f := range o.flags {
		if isAmong(f.name, approvalSwitches) || isAmong(f.name, approvalOptions) && o.operand(0) != "mcp" {
			r.configure(f.name, cmp.Or(f.value, "true"))
		}
	}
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

func addServer(r run, o options) {
	name, launch := o.operand(2), o.from(3)
	if len(launch) == 1 && strings.HasPrefix(launch[0], "{") {
		r.settings(fact.MCPServers+"server", launch[0])
		return
	}
	line := cmp.Or(o.value("--url --command --stdio"), Line(launch))
	r.configure(fact.MCPServers+name, line)
	if !strings.HasPrefix(line, "http") {
		r.scan.Analyse(front.Unit{Excerpt: r.derived(line), Language: source.Shell, Form: front.Inline, Context: r.Base.Context})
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
	r.scan.Analyse(front.Unit{Excerpt: r.derived(text), Language: source.JSON, Form: front.Inline, Context: r.Base.Context})
}
