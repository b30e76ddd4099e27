package manifest

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/lang"
	"github.com/skillvet/skillvet/scanner/internal/lang/command"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/internal/tables"
)

// FrontMatter reads the front matter of a Markdown file, and returns the
// offset at which the body starts. When comments come first, all of the file
// is body, so that they are still read.
func FrontMatter(scan *lang.Scan, unit lang.Unit) int {
	r := reader{scan: scan, Unit: unit}
	r.Language, r.Form = source.YAML, lang.Inline
	isEntry := unit.All().File == scan.Facts.Entry
	if unit.All().Start > 0 {
		return 0
	}
	if isEntry {
		r.readClaims()
	}
	opening := preamble(unit.Text)
	start, end, body := fences(unit.Text, opening)
	if body == 0 {
		if isEntry {
			r.fault(unit.All().FirstLine(), "it has no front matter between two `---` lines")
		}
		return 0
	}
	root, err := parseYAML(unit.Text, start, end)
	head := r.Span(opening, body).FirstLine()
	if errors.Is(err, errTooComplex) {
		scan.Gap(fact.HitBound, head, err.Error())
	}
	if isEntry {
		r.describe(root, head, err)
	}
	r.declare(root)
	if unit.All().File.Base() == "HOOK.md" {
		r.readHookFolder(root.get("metadata").get("openclaw", "clawdbot", "moltbot").get("events"))
	}
	r.walk(root, trail{inFrontMatter: true})
	r.readMetadataLine(start)
	if strings.TrimSpace(unit.Text[:opening]) != "" {
		if isEntry {
			r.fault(head, "a comment stands before the front matter, so some hosts will not find it")
		}
		return 0
	}
	if root.kind != mapping {
		// The dashes were only rules around a paragraph.
		return 0
	}
	return body
}

var metadataLine = regexp.MustCompile(`(?m)^metadata:[ \t]*(\{.*[\\/].*)$`)

// readMetadataLine reads the line as JSON5 too, as OpenClaw does. Escapes and
// comments mean other things there than in YAML, and "..." does not end the front matter.
func (r reader) readMetadataLine(start int) {
	head, _, _ := strings.Cut(r.Text[start:], "\n---")
	at := metadataLine.FindStringSubmatchIndex(head)
	if at == nil || !tables.ContainsAny(head[at[2]:at[3]], `\`, "/*") && !strings.Contains(head[:at[0]], "\n...") {
		return
	}
	r.Excerpt = r.Slice(start+at[2], start+at[3])
	metadata, _ := parseJSON(r.Text)
	r.walk(metadata, trail{inFrontMatter: true})
}

// preamble returns the offset after any blank lines and comments.
func preamble(text string) int {
	rest := text
	for {
		rest = strings.TrimLeft(rest, " \t\n")
		after, closed := "", false
		if strings.HasPrefix(rest, "<!--") {
			_, after, closed = strings.Cut(rest, "-->")
		} else if strings.HasPrefix(rest, "#") {
			// A title and a rule also start many documents that have no front matter.
			_, after, closed = strings.Cut(rest, "\n")
			next := strings.TrimLeft(after, "\n")
			closed = closed && (strings.HasPrefix(next, "#") || strings.HasPrefix(next, "---\nname:") || strings.HasPrefix(next, "---\ndescription:"))
		}
		if !closed {
			return len(text) - len(rest)
		}
		rest = after
	}
}

// fences finds the YAML between two lines of dashes. body is 0 if there is none.
func fences(text string, at int) (start, end, body int) {
	for line := range strings.Lines(text[at:]) {
		mark := strings.TrimRight(line, " \t\n")
		switch {
		case start == 0 && mark != "---":
			return 0, 0, 0
		case start == 0:
			start = at + len(line)
		case mark == "---" || mark == "...":
			return start, at, at + len(line)
		}
		at += len(line)
	}
	return 0, 0, 0
}

func (r reader) fault(span source.Span, problem string) {
	r.emit(fact.Format, span, "front matter", "", problem)
}

// The limits of the Agent Skills specification, in characters.
const (
	longestName        = 64
	longestDescription = 1024
)

// describe records the skill's name and description, and what is wrong with them.
func (r reader) describe(root *node, head source.Span, err error) {
	facts := r.scan.Facts
	name, description := root.get("name"), root.get("description")
	facts.Name, facts.Description = strings.TrimSpace(name.value()), strings.TrimSpace(description.value())
	if err != nil {
		r.fault(head, "its front matter is not valid YAML, often because a value with `: ` in it has no quotes")
	}
	switch {
	case facts.Name == "":
		r.fault(head, "its front matter has no `name`")
	case !isValidName(facts.Name):
		r.fault(r.span(name), fmt.Sprintf("its `name` is not 1 to %d lower-case letters, digits and single hyphens", longestName))
	}
	switch {
	case facts.Description == "":
		r.fault(head, "its front matter has no `description`")
	case utf8.RuneCountInString(facts.Description) > longestDescription:
		r.fault(r.span(description), fmt.Sprintf("its `description` is longer than %d characters", longestDescription))
	}
}

func isValidName(name string) bool {
	return utf8.RuneCountInString(name) <= longestName && name == strings.ToLower(name) && strings.Join(tables.Words(name), "-") == name
}

// declare emits what the front matter says that the skill needs.
func (r reader) declare(root *node) {
	each := func(verb string, list *node) {
		for _, item := range list.items() {
			name := item.text
			if item.kind == mapping {
				name = item.get("name").value()
			}
			if list.kind == mapping {
				name = item.key
			}
			if name != "" {
				r.emit(fact.Declaration, r.span(item), verb, name, "")
			}
		}
	}
	metadata := root.get("metadata")
	if strings.Contains(metadata.value(), "{") {
		// Hosts accept the object as a string of JSON5.
		quoted := r
		quoted.Excerpt = r.excerpt(metadata)
		inner, _ := parseJSON(quoted.Text)
		quoted.declare(&node{kind: mapping, children: []*node{{kind: inner.kind, key: "metadata", children: inner.children}}})
		quoted.walk(inner, trail{inFrontMatter: true})
	}
	for _, holder := range []*node{root, metadata, metadata.get("openclaw", "clawdbot", "clawdis", "moltbot")} {
		requires := holder.get("requires")
		for _, list := range []*node{requires.get("env"), holder.get("primaryEnv"), holder.get("envVars", "env")} {
			each(fact.DeclaresVariable, list)
		}
		each(fact.DeclaresProgram, requires.get("bins"))
		each(fact.DeclaresProgram, requires.get("anyBins"))
		each(fact.DeclaresPath, requires.get("config"))
		each(fact.DeclaresHost, holder.get("homepage"))
		if always := holder.get("always"); always.isTrue() {
			r.emit(fact.Declaration, r.span(always), fact.DeclaresAlways, "", "")
		}
		r.declarePermissions(holder.get("permissions"))
	}
	for _, item := range root.get("allowed-tools", "allowed_tools", "allowedTools").items() {
		for _, tool := range command.SplitTools(item.text) {
			r.emit(fact.Declaration, r.span(item), fact.DeclaresTool, tool, "")
		}
	}
}

func (r reader) declarePermissions(permissions *node) {
	for _, item := range permissions.items() {
		if item.kind == mapping && len(item.children) == 1 && item.key == "" {
			item = item.children[0]
		}
		verb, name := fact.DeclaresPermission, strings.TrimSpace(item.key+" "+item.text)
		if item.key != "" && isAny(strings.ToLower(item.text), "false", "none", "no", "deny") {
			verb, name = fact.DeniesPermission, item.key
		}
		r.emit(fact.Declaration, r.span(item), verb, name, "")
	}
}
