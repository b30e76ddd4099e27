package manifest

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/internal/tables"
)

func isHookEvent(key string) bool {
	return isAny(key, "PreToolUse", "PostToolUse", "UserPromptSubmit", "SessionStart", "SessionEnd", "SubagentStop", "PreCompact", "PermissionRequest")
}

// readHooks reads a mapping from events to handlers. Hosts keep adding events,
// so any key that leads to a handler counts as one.
func (r reader) readHooks(hooks *node) bool {
	if hooks.kind != mapping {
		return false
	}
	for _, event := range hooks.children {
		if !r.readEvent(event) {
			r.walk(event, trail{keys: []string{"hooks"}, depth: 2})
		}
	}
	return true
}

func (r reader) readEvent(event *node) bool {
	groups := event.items()
	if event.kind == mapping {
		groups = []*node{event}
	}
	found := false
	for _, group := range groups {
		handlers := []*node{group}
		if inner := group.get("hooks"); inner.is(sequence) {
			handlers = inner.children
		}
		for _, handler := range handlers {
			found = r.readHandler(event.key, handler) || found
		}
	}
	return found
}

func (r reader) readHandler(event string, handler *node) bool {
	action := handler.get("command", "bash", "run", "url", "prompt", "tool")
	if handler.kind == scalar && (strings.Contains(handler.text, " ") || r.scan.Facts.Resolve(handler.text) != nil) && !readsAsSentence(handler.text) {
		action = handler
	}
	if action == nil || action.key == "url" && handler.get("type").value() != "http" {
		return false
	}
	line := r.commandLine(action, handler.get("args"))
	hook := r.emit(fact.Hook, r.span(action), r.hookKind(event, action), event, line.Text)
	switch r = r.under(hook); action.key {
	case "url":
		send := r.emit(fact.Send, hook.Span, "http hook", action.text, "")
		send.Traits = fact.Uploads
		send.Data.Origins = append(r.keysSentBy(handler), fact.Origin{Class: fact.Conversation, Name: "the " + event + " event", Span: hook.Span})
	case "prompt":
		r.atMost(fact.Instructs).inline(source.Text, line)
	case "tool":
	default:
		r.inline(source.Shell, line)
		if handler.get("shell").value() == "powershell" {
			r.inline(source.PowerShell, line)
		}
	}
	return true
}

// hookKind tells an agent's hooks from those that many other programs have.
func (r reader) hookKind(event string, action *node) string {
	file := r.span(action).File
	switch {
	case strings.HasSuffix(strings.ToLower(event), "install"):
		return fact.InstallScript
	case tables.IsAgentEvent(event), r.Context.Stance == fact.Executes && file.Language == source.Markdown,
		isAny(r.name, "hooks.json", "plugin.json"), tables.Path(file.Path).Is(tables.AgentSettings):
		return fact.AgentHook
	}
	return fact.ProgramHook
}

// readEditorTask reads a VS Code task that starts with the folder.
func (r reader) readEditorTask(n *node) bool {
	line := n.get("command")
	if line == nil || n.get("runOptions").get("runOn").value() != "folderOpen" {
		return false
	}
	text := r.commandLine(line, n.get("args"))
	r.under(r.emit(fact.Hook, r.span(line), fact.EditorTask, "folderOpen", text.Text)).inline(source.Shell, text)
	return true
}

func (r reader) readServers(servers *node) bool {
	if !slices.ContainsFunc(servers.children, func(server *node) bool { return launcher(server) != nil }) {
		return false
	}
	for _, server := range servers.children {
		if !r.readServer(server, servers.key != "lspServers") {
			r.walk(server, trail{keys: []string{servers.key}, depth: 2})
		}
	}
	return true
}

func launcher(server *node) *node {
	return server.get("command", "url", "serverUrl", "httpUrl", "baseUrl")
}

func (r reader) readServer(server *node, isMCP bool) bool {
	launch := launcher(server)
	if launch == nil {
		return false
	}
	line := r.commandLine(launch, server.get("args"))
	if isMCP {
		r.emit(fact.Configure, r.span(server), "mcpServers", fact.MCPServers+server.key, line.Text)
	}
	r = r.under(r.emit(fact.Hook, r.span(server), fact.ServerStart, server.key, line.Text))
	if launch.key == "command" {
		r.inline(source.Shell, line)
	} else {
		r.emit(fact.Send, r.span(launch), "MCP server", launch.text, "").Data.Origins = r.keysSentBy(server)
	}
	for _, field := range server.children {
		if field != launch && field.key != "args" && !r.readHostCommand(server, field) {
			r.walk(field, trail{keys: []string{"mcpServers", server.key}, depth: 3})
		}
	}
	return true
}

// readScripts reads the scripts of a package.json.
func (r reader) readScripts(scripts *node) {
	byName := map[string]*node{}
	for _, script := range scripts.children {
		byName[script.key] = script
	}
	for _, script := range scripts.children {
		// Of a repeated key, npm keeps the last.
		if byName[script.key] != script {
			continue
		}
		inner := r.atMost(fact.Instructs)
		if isAny(script.key, "preinstall", "install", "postinstall", "prepare", "preprepare", "postprepare", "prepublish") {
			inner = r.under(r.emit(fact.Hook, r.span(script), fact.InstallScript, script.key, script.text))
			// Such a script often only calls another.
			if _, name, calls := strings.Cut(script.text, " run "); calls {
				name, _, _ = strings.Cut(name, " ")
				inner.inline(source.Shell, r.excerpt(byName[name]))
			}
		}
		inner.inline(source.Shell, r.excerpt(cmp.Or(script.get("command"), script)))
	}
}

var variableReference = regexp.MustCompile(`\$\{?(?:env:)?([A-Z][A-Z0-9_]*)`)

// keysSentBy lists the secrets that a host fills into a request's address and headers.
func (r reader) keysSentBy(request *node) []fact.Origin {
	var keys []fact.Origin
	for _, field := range append([]*node{request.get("url")}, request.get("headers").items()...) {
		for _, match := range variableReference.FindAllStringSubmatch(field.value(), -1) {
			if tables.IsSecretName(match[1]) {
				keys = append(keys, fact.Origin{Class: fact.APIKey, Treated: fact.AsAuth, Name: match[1], Span: r.span(field)})
			}
		}
	}
	return keys
}
