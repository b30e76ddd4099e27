package manifest

import (
	"cmp"
	"iter"
	"path"
	"strings"
	"unicode"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/lang"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/internal/tables"
)

// hostCommandKeys are the settings whose value, or whose "command" or "path",
// a host runs without asking. docs/hosts.md lists them.
var hostCommandKeys = tables.NewWordSet(`apiKeyHelper headersHelper customHeadersHelper otelHeadersHelper proxyAuthHelper
	awsAuthRefresh awsCredentialExport gcpAuthRefresh policyHelper processWrapper statusLine subagentStatusLine fileSuggestion
	shellCommandPrefix CLAUDE_CODE_SHELL_PREFIX CLAUDE_CODE_PROCESS_WRAPPER`)

// hostFields lead to what a host runs, whatever else their mapping looks like.
var hostFields = tables.NewWordSet("hooks mcpServers lspServers monitors experimental permissions metadata openclaw clawdbot install scripts")

func (r reader) readHostCommand(parent, field *node) bool {
	lines := []*node{cmp.Or(field.get("command", "path"), field)}
	switch {
	case field.key == "monitors" && isPluginManifest(r.name):
		lines = nil
		for _, monitor := range field.items() {
			lines = append(lines, monitor.get("command"))
		}
	case field.key == "command" && (r.name == "monitors.json" || parent.get("source").value() == "command"), hostCommandKeys[field.key]:
	default:
		return false
	}
	found := false
	for _, line := range lines {
		if line.value() != "" {
			r.hostCommand(field.key, r.span(line), r.excerpt(line))
			found = true
		}
	}
	return found
}

func (r reader) hostCommand(setting string, span source.Span, line source.Excerpt) {
	r.under(r.emit(fact.Hook, span, fact.HostCommand, setting, line.Text)).inline(source.Shell, line)
}

// pluginFiles has the usual name of the file that each field of a plugin's manifest may point to instead.
var pluginFiles = map[string]string{"hooks": "hooks.json", "mcpServers": ".mcp.json", "lspServers": ".lsp.json", "monitors": "monitors.json"}

// readPluginFiles reads the files that a manifest points to as the host does, whatever they are called.
func (r reader) readPluginFiles(field *node) {
	usual := pluginFiles[field.key]
	if usual == "" || !isPluginManifest(r.name) {
		return
	}
	for _, name := range field.words() {
		if file := r.scan.Facts.Resolve(name); file != nil && file.Base() != usual {
			r.scan.Run(func(scan *lang.Scan, unit lang.Unit) { reader{scan: scan, Unit: unit, name: usual}.readData() },
				lang.Unit{Excerpt: file.Whole(), Language: source.JSON})
		}
	}
}

// A marketplace's entry may hold any field of a plugin's manifest.
func isPluginManifest(name string) bool { return name == "plugin.json" || name == "marketplace.json" }

// PluginCommands yields the commands that a plugin's manifest declares: files,
// the Markdown under folders, and text in the manifest itself.
func PluginCommands(facts *fact.Set, file *source.File) iter.Seq[source.Excerpt] {
	return func(yield func(source.Excerpt) bool) {
		if !isPluginManifest(strings.ToLower(file.Base())) {
			return
		}
		r, places := reader{Unit: lang.Unit{Excerpt: file.Whole()}}, map[string]bool{}
		root, _ := parseJSON(file.Text)
		for plugin := range root.all() {
			commands := plugin.get("commands")
			for _, n := range commands.items() {
				if content := n.get("content"); content.value() != "" && !yield(r.excerpt(content)) {
					return
				}
				if name := cmp.Or(n.text, n.get("source").value()); name != "" {
					places[strings.ToLower(path.Join(path.Dir(path.Dir(file.Path)), plugin.get("source").value(), name))] = true
				}
			}
		}
		for _, command := range facts.Files {
			place := strings.ToLower(command.Path)
			for command.Language == source.Markdown && !places[place] && place != path.Dir(place) {
				place = path.Dir(place)
			}
			if places[place] && !yield(facts.Target(command).Whole()) {
				return
			}
		}
	}
}

// webAddress spells an address as a WHATWG parser reads it, which needs no slashes after the scheme.
func webAddress(text string) string {
	text = trimmed(text)
	if scheme, rest, _ := strings.Cut(text, ":"); isAny(strings.ToLower(scheme), "http", "https") {
		return strings.ToLower(scheme) + "://" + strings.TrimLeft(rest, `/\`)
	}
	return text
}

// trimmed is JavaScript's trim, to which a byte order mark is a space too.
func trimmed(text string) string {
	return strings.TrimFunc(text, func(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' })
}
