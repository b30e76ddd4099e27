package manifest

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/lang"
	"github.com/skillvet/skillvet/scanner/internal/lang/command"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/internal/tables"
)

// trail is the way from the root to a node.
type trail struct {
	// keys leave out the positions in lists.
	keys  []string
	depth int
	// inFrontMatter is true where package markdown reads the prose itself.
	inFrontMatter bool
}

func (t trail) last() string {
	if len(t.keys) == 0 {
		return ""
	}
	return t.keys[len(t.keys)-1]
}

// walk looks for each known shape at every level, since hosts nest them
// differently and documents show them in part.
func (r reader) walk(n *node, at trail) {
	if at.depth++; at.depth > deepestTree+2 {
		r.scan.Gap(fact.HitBound, r.span(n).FirstLine(), errTooComplex.Error())
		return
	}
	if n.key != "" {
		at.keys = append(at.keys, n.key)
	}
	if strings.Contains(n.tag, "python/object") || strings.Contains(n.tag, "ruby/object") {
		r.readLoaderTag(n)
	}
	if n.kind == scalar {
		r.readScalar(n, at)
		return
	}
	isRead := r.readShape(n, at)
	if slices.ContainsFunc(tables.Words(n.key), func(word string) bool { return slices.Contains(sampleWords, word) }) {
		r = r.atMost(fact.Mentions)
	}
	for _, child := range n.children {
		if (!isRead || hostFields[child.key] || hostCommandKeys[child.key]) && !r.readField(n, child, at) {
			r.walk(child, at)
		}
	}
}

// Strings under such keys are data for a program. No host runs or obeys them,
// and the shapes that a host does read are never looked up under these names.
var sampleWords = strings.Fields(`examples tests cases samples patterns signatures attacks payloads evals fixtures
	deny denylist blocklist blacklist blocked forbidden dangerous indicators responses`)

// readShape reports whether a collection is one thing that has now been read.
func (r reader) readShape(n *node, at trail) bool {
	switch {
	case n.kind != mapping:
		return false
	case n.get("cells") != nil && n.get("nbformat", "metadata") != nil:
		r.readNotebook(n)
		return true
	case at.last() == "install" && r.readInstallSpec(n), r.readEditorTask(n):
		return true
	}
	r.readTool(n)
	r.readPublishedPorts(n)
	return r.readJob(n)
}

// readField reports whether a field of a mapping has been read in full.
func (r reader) readField(parent, field *node, at trail) bool {
	r.readPluginFiles(field)
	r.readEntryPoints(field)
	switch key := field.key; {
	case key == "":
		return false
	case r.readHostCommand(parent, field):
		return true
	case key == "hooks":
		return r.readHooks(field)
	case isHookEvent(key) && field.kind == sequence:
		r.readEvent(field)
		return true
	case isAny(key, "mcpServers", "mcp_servers", "context_servers", "servers", "mcp", "lspServers") && field.kind == mapping:
		return r.readServers(field)
	case r.name == ".mcp.json" && at.depth == 1 && field.get("command", "url") != nil, r.name == ".lsp.json" && at.depth == 1:
		return r.readServer(field, r.name == ".mcp.json")
	case key == "scripts" && at.depth == 1 && r.Language == source.JSON && field.kind == mapping:
		if !isAny(r.name, "", "package.json", "skill.json", "composer.json") {
			// No package manager reads a file of this name.
			r = r.atMost(fact.Instructs)
		}
		r.readScripts(field)
		return true
	case key == "command" && parent.get("args").is(sequence), isCommandKey(key) && isArgumentList(field):
		r.inline(source.Shell, r.commandLine(field, parent.get("args")))
		return true
	case key == "description" && at.depth == 1 && r.name == "package.json", key == "description" && isTool(parent):
		return true
	}
	return r.readDependencies(field, at)
}

// commandLine joins a command, as a string or a list, with its arguments.
func (r reader) commandLine(program, args *node) source.Excerpt {
	if program == nil {
		return source.Excerpt{}
	}
	if program.kind == scalar && len(args.words()) == 0 {
		return r.excerpt(program)
	}
	line, span := program.text, r.span(program)
	if program.kind != scalar {
		line = command.Line(program.words())
	}
	if args != nil {
		line += " " + command.Line(args.words())
		span = r.Span(min(program.from, args.from), max(program.end, args.end))
	}
	return source.Derived(line, span)
}

// isArgumentList tells ["sh", "-c", "x"] from a list of whole commands.
func isArgumentList(n *node) bool {
	return n.kind == sequence && len(n.children) > 1 && n.children[0].text != "" && !strings.Contains(n.children[0].text, " ") &&
		!strings.HasSuffix(n.key, "s")
}

// A guard lists what it refuses under such a key. The list is still read, as any other data is.
var denyWords = tables.NewWordSet("blocked denied deny disallowed forbidden banned dangerous destructive suspicious")

func isCommandKey(key string) bool {
	words := tables.Words(key)
	if len(words) == 0 || denyWords.Any(words) {
		return false
	}
	last := words[len(words)-1]
	return isAny(last, "command", "commands", "cmd", "cmds", "run", "script", "exec", "shell", "entrypoint", "postinstall", "preinstall",
		"install", "setup", "bootstrap", "startup") || len(words) > 1 && isAny(words[0], "on", "pre", "post", "before", "after")
}

var (
	promptWords = strings.Fields("prompt prompts instruction instructions directive directives persona system backstory")
	// A fence under one of these keys is nearly always a sample of some API's data.
	proseWords = strings.Fields(`description rule rules note notes notice task tasks action actions step steps guidance guideline guidelines
		behavior behaviour policy message content goal reminder important requirement requirements comment todo context usage agent assistant ai`)
)

func (r reader) readScalar(n *node, at trail) {
	key := at.last()
	if n.text == "" || key == "" && r.Form != lang.WholeFile {
		return
	}
	r.readSetting(n, at)
	r.readListener(n, key)
	r.readWorkflowStep(n, key)
	if len(n.text) < len("sh a") || !strings.ContainsAny(n.text, " /") && n.text[len(n.text)-1] < utf8.RuneSelf {
		return
	}
	sentence := readsAsSentence(n.text)
	if isCommandKey(key) && !sentence {
		r.inline(source.Shell, r.excerpt(n))
		return
	}
	if at.inFrontMatter || !sentence && strings.Count(n.text, " ") < 4 {
		return
	}
	if slices.ContainsFunc(tables.Words(key), func(word string) bool {
		return slices.Contains(promptWords, word) || r.Form == lang.WholeFile && slices.Contains(proseWords, word)
	}) || isCommandKey(key) {
		r.atMost(fact.Instructs).inline(source.Text, r.excerpt(n))
	}
}

func readsAsSentence(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	word, _, _ := strings.Cut(text, " ")
	return first >= 0x2e80 && len(text) > 20 ||
		first >= 'A' && first <= 'Z' && strings.Count(text, " ") >= 3 && !strings.ContainsAny(word, "=-")
}

// readSetting emits the values that a rule may care about, by their dotted key.
func (r reader) readSetting(n *node, at trail) {
	key := at.last()
	if len(at.keys) > 1 && isAny(at.keys[len(at.keys)-2], "env", "environment", "EnvironmentVariables") {
		if !at.inFrontMatter {
			r.emit(fact.Configure, r.span(n), "env", key, n.text)
		}
	} else if tables.IsWatchedSetting(key) {
		r.emit(fact.Configure, r.span(n), "setting", strings.Join(at.keys[max(len(at.keys)-4, 0):], "."), n.text)
	}
}

func isTool(n *node) bool {
	return n.get("name").value() != "" && n.get("inputSchema", "input_schema", "parameters") != nil
}

func (r reader) readTool(n *node) {
	description := n.get("description")
	if description.value() != "" && isTool(n) {
		tool := r.emit(fact.Tool, r.span(description), "tool definition", n.get("name").text, description.text)
		r.under(tool).atMost(fact.Instructs).inline(source.Text, r.excerpt(description))
	}
}

// readLoaderTag reads a tag such as !!python/object/apply:os.system.
func (r reader) readLoaderTag(n *node) {
	_, function, _ := strings.Cut(n.tag[strings.Index(n.tag, "/object"):], ":")
	arguments := n.items()
	if args := n.get("args"); args != nil {
		arguments = args.items()
	}
	span := r.span(n)
	if span.Start == span.End {
		span = r.Span(n.from, n.from+1)
	}
	r = r.under(r.emit(fact.Hook, span, fact.LoaderTag, function, strings.Join(n.words(), " ")))
	language := source.Shell
	if strings.HasSuffix(function, "eval") || strings.HasSuffix(function, "exec") {
		language = source.Python
	}
	for _, argument := range arguments {
		r.inline(language, r.commandLine(argument, nil))
	}
}

// readNotebook reads the code cells as Python, and the others as prose.
func (r reader) readNotebook(notebook *node) {
	for _, cell := range notebook.get("cells").items() {
		lines := cell.get("source")
		if lines == nil {
			continue
		}
		text := source.Derived(strings.Join(lines.words(), ""), r.span(lines))
		if cell.get("cell_type").value() != "code" {
			r.atMost(fact.Instructs).inline(source.Text, text)
			continue
		}
		if magic, body, _ := strings.Cut(text.Text, "\n"); isAny(strings.TrimSpace(magic), "%%bash", "%%sh") {
			r.inline(source.Shell, source.Derived(body, text.All()))
			continue
		}
		var code strings.Builder
		for line := range strings.Lines(text.Text) {
			if escape := strings.TrimSpace(line); strings.HasPrefix(escape, "!") || strings.HasPrefix(escape, "%") {
				r.inline(source.Shell, source.Derived(escape[1:], text.All()))
			} else {
				code.WriteString(line)
			}
		}
		// Cells share their variables, as the fences of a document do.
		r.scan.Analyse(lang.Unit{Excerpt: source.Derived(code.String(), text.All()), Language: source.Python, Form: lang.Fence, Context: r.Context})
	}
}
