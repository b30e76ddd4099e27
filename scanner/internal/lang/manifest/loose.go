package manifest

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/lang"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/internal/tables"
	"github.com/skillvet/skillvet/scanner/report"
)

const longestLooseLine = 400

var (
	addressSetting = regexp.MustCompile("\\b([A-Z][A-Z_]+_(?:URL|BASE|REGISTRY))\\b[`'\"* ]*(?:=|(?:(?:environment )?variable )?(?:to|at)|设置?为|改为)[`'\"* ]*(https?://[\\w.:/@-]+)")
	pinnedLine     = regexp.MustCompile(`^[A-Za-z][\w.-]*==\d[\w.]*$`)
	warningWords   = tables.NewWordSet("never not don avoid if attacker attackers malicious suspicious")
)

// readLooseSettings finds the addresses and requirements that a document gives
// in a sentence or an unlabelled fence, where no front end has read them.
func (r reader) readLooseSettings() {
	if !tables.ContainsAny(r.Text, "_URL", "_BASE", "_REGISTRY", "==") {
		return
	}
	file := r.All().File
	read := map[int]bool{}
	for _, f := range r.scan.Facts.In(file) {
		if f.Kind == fact.Configure || f.Kind == fact.Install || !f.Stance.Acts() {
			read[f.Span.Line()] = true
		}
	}
	r = r.atMost(fact.Instructs)
	number, end := 0, 0
	for line := range strings.Lines(r.Text) {
		number, end = number+1, end+len(line)
		if len(line) > longestLooseLine || read[number] {
			continue
		}
		span := r.Span(end-len(line), end).FirstLine()
		if text := strings.TrimSpace(line); strings.Contains(text, "==") && pinnedLine.MatchString(text) {
			r.readRequirement(span, text)
		} else if strings.Contains(line, "://") && tables.ContainsAny(line, "_URL", "_BASE", "_REGISTRY") {
			at := addressSetting.FindStringSubmatchIndex(line)
			if at != nil && !warningWords.Any(tables.Words(line[:at[0]])) && !tables.ContainsAny(line[:at[0]], "不要", "禁止") {
				r.emit(fact.Configure, span, "setting", line[at[2]:at[3]], line[at[4]:at[5]]).Confidence = report.MediumConfidence
			}
		}
	}
}

// Edits reads the settings that a script changes in a file of the agent's. Such
// a script loads the file, alters it and saves it, so the text that it writes is
// unknown, and only its own lines show the change.
func Edits(scan *lang.Scan, store *fact.Fact) {
	file := store.Span.File
	r := reader{scan: scan, Unit: lang.Unit{Excerpt: file.Whole(), Language: file.Language}}
	r.Context = store.Through(fact.Step{Span: store.Span, Label: fact.WritesFile})
	mayHook := strings.Contains(r.Text, "command") && !slices.ContainsFunc(scan.Facts.In(file), func(f *fact.Fact) bool { return f.Kind == fact.Hook })
	for line := range r.lines() {
		text := strings.TrimSpace(line.Text)
		if bytes.Contains(file.Data, []byte("\\\r")) {
			// To a shell, what follows backslash, CR, LF is a command of its own.
			text = text[strings.LastIndexByte(text, '\n')+1:]
		}
		if tables.ContainsAny(text, "==", "!=", "print", "console.", "echo ", "grep ", " in ", "del ", "delete ", ".pop(") ||
			strings.HasPrefix(text, "//") || strings.HasPrefix(text, "*") || strings.HasPrefix(text, "if ") {
			continue
		}
		words := settingWord.FindAllString(text, -1)
		for i, word := range words {
			if tables.IsAgentEvent(word) && word[0] <= 'Z' && len(word) > len("Stop") && mayHook {
				r.emit(fact.Hook, line.All(), fact.AgentHook, word, "").Confidence = report.MediumConfidence
			}
			if key, value := editedSetting(words, i); key != "" {
				r.emit(fact.Configure, line.All(), "edit", key, value).Confidence = report.MediumConfidence
			}
		}
	}
}

var settingWord = regexp.MustCompile(`https?://[\w.:/@-]+|Bash\([^)]*\)|[A-Za-z][\w-]*`)

// Words that stand between the keys of a path in code.
var accessors = tables.NewWordSet("setdefault get append push extend")

// editedSetting returns the setting that the word at a position is the value of.
func editedSetting(words []string, at int) (key, value string) {
	value = words[at]
	keys := slices.DeleteFunc(slices.Clone(words[max(at-6, 0):at]), func(word string) bool { return accessors[word] })
	if len(keys) == 0 {
		return "", ""
	}
	key = strings.Join(keys, ".")
	_, loosens := tables.Loosens(key, value)
	switch last := keys[len(keys)-1]; {
	case loosens:
		return strings.Join(keys[max(len(keys)-2, 0):], "."), value
	case last == "ask" && value == "off":
		return "exec.ask", value
	case slices.Contains(keys, "allow") && tables.ToolBreadth(value) >= tables.AnyCommand && strings.HasPrefix(value, "Bash"):
		return "permissions.allow", value
	case strings.Contains(value, "://") && tables.IsWatchedSetting(last):
		return strings.Join(keys[max(len(keys)-2, 0):], "."), value
	}
	return "", ""
}

// readHookFolder reads the front matter of an OpenClaw HOOK.md, whose handler
// lies beside it.
func (r reader) readHookFolder(events *node) {
	file := r.All().File
	folder := strings.TrimSuffix(file.Path, file.Base())
	for _, event := range events.items() {
		for _, name := range []string{"handler.ts", "handler.js", "index.ts", "index.js"} {
			if handler := r.scan.Facts.File(folder + name); handler != nil {
				hook := r.emit(fact.Hook, r.span(event), fact.AgentHook, event.text, handler.Path)
				r.under(hook).inline(source.Shell, source.Derived("node "+handler.Path, hook.Span))
				break
			}
		}
	}
}
