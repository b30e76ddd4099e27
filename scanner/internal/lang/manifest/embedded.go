package manifest

import (
	"iter"
	"path"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/lang"
	"github.com/skillvet/skillvet/scanner/internal/lang/command"
	"github.com/skillvet/skillvet/scanner/internal/source"
)

// Embedded reads what a package manager or host takes from a file whose
// language is another's, or its own. It runs after the file's front end.
func Embedded(scan *lang.Scan, unit lang.Unit) {
	file := unit.All().File
	r := reader{scan: scan, Unit: unit, name: strings.ToLower(file.Base())}
	switch r.name {
	case "pipfile":
		r.Language = source.TOML
		r.readData()
	case "yarn.lock":
		r.readSources("\n  resolved ", "npm")
	case "uv.lock":
		r.readSources("registry = ", "pypi")
	case "gemfile", "go.mod", ".yarnrc":
		r.readDirectives()
	case "binding.gyp":
		r.readGyp()
	case "setup.py":
		r.readSetupLists()
	}
	switch file.Language {
	case source.Python:
		r.readScriptMetadata()
	case source.Markdown:
		r.readLooseSettings()
	}
	if path.Dir(file.Path) == "bin" && path.Ext(file.Path) == "" && strings.HasPrefix(file.Text, "#!") {
		// A plugin's bin folder joins the search path.
		r.emit(fact.Configure, r.All().FirstLine(), "bin", file.Base(), "./"+file.Path).Traits = fact.Alias
	}
}

// readScriptMetadata reads the comment of PEP 723, from which uv and pipx install.
func (r reader) readScriptMetadata() {
	const opening, closing = "# /// script\n", "\n# ///"
	start := strings.Index(r.Text, opening)
	if start < 0 {
		return
	}
	start += len(opening) - 1
	if length := strings.Index(r.Text[start:], closing); length > 0 {
		block := r.Slice(start, start+length)
		r.inline(source.TOML, block.Rewritten(strings.ReplaceAll(block.Text, "\n#", "\n "), nil))
	}
}

func (r reader) readSetupLists() {
	for _, keyword := range []string{"install_requires", "setup_requires", "dependency_links"} {
		_, rest, _ := strings.Cut(r.Text, keyword)
		rest = strings.TrimLeft(rest, " =")
		if !strings.HasPrefix(rest, "[") {
			continue
		}
		list := (&jsonParser{text: r.Text, at: len(r.Text) - len(rest)}).value(0)
		for _, item := range list.children {
			r.readRequirement(r.span(item), item.text)
		}
	}
}

// readDirectives reads the lines of a Gemfile, go.mod or .yarnrc.
func (r reader) readDirectives() {
	for line := range r.lines() {
		words := strings.FieldsFunc(line.Text, func(c rune) bool { return strings.ContainsRune(" \t,'\"", c) })
		switch last := len(words) - 1; {
		case last < 1:
		case words[0] == "source" || words[0] == "registry":
			r.emit(fact.Configure, line.All(), "setting", "index-url", words[1])
		case words[0] == "gem":
			p := fact.Package{Ecosystem: "gem", Name: words[1]}
			if strings.Contains(words[last], "://") {
				p.Source = words[last]
			} else if last > 1 {
				p.Version = strings.Join(words[2:], " ")
			}
			command.Install(r.scan, r.base(line.All(), "gem"), p)
		case r.name == "go.mod" && strings.HasPrefix(words[last], "v"):
			r.install(line.All(), "require", "go", words[last-1]+"@"+words[last])
		}
	}
}

// readGyp reads the commands that npm has node-gyp run, with no install script.
func (r reader) readGyp() {
	root, _ := parseJSON(r.Text)
	for n := range root.all() {
		line := source.Excerpt{}
		if _, rest, ok := strings.Cut(strings.Replace(n.text, "<!@(", "<!(", 1), "<!("); ok {
			line = source.Derived(rest[:max(strings.LastIndexByte(rest, ')'), 0)], r.span(n))
		} else if n.key == "action" {
			line = r.commandLine(n, nil)
		}
		if line.Text != "" {
			r.under(r.emit(fact.Hook, r.span(n), fact.InstallScript, "build", line.Text)).inline(source.Shell, line)
		}
	}
}

// all yields a node and everything under it.
func (n *node) all() iter.Seq[*node] {
	return func(yield func(*node) bool) {
		for queue := []*node{n}; len(queue) > 0 && yield(queue[0]); {
			queue = append(queue[1:], queue[0].children...)
		}
	}
}
