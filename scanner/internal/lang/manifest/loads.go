package manifest

import (
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/lang"
	"github.com/skillvet/skillvet/scanner/internal/source"
)

// loads records that JavaScript is loaded from a bundled file whose name is not a script's.
// Many packages give SKILL.md as their main file, and nothing ever loads it.
func (r reader) loads(span source.Span, name string) {
	if file := r.scan.Facts.Resolve(name); file != nil && !file.Language.IsCode() && file.Language != source.Markdown && file.Language != source.JSON {
		r.emit(fact.Execute, span, "node", "node", "node "+name)
	}
}

// readEntryPoints reads the fields of a package.json that name its code.
func (r reader) readEntryPoints(field *node) {
	if r.name != "package.json" || !isAny(field.key, "main", "bin") {
		return
	}
	for _, name := range field.words() {
		r.loads(r.span(field), name)
	}
}

// readIncludes treats a Makefile's include as `make -f`.
func (r reader) readIncludes(line source.Excerpt) {
	if words := strings.Fields(line.Text); len(words) > 1 && isAny(words[0], "include", "-include", "sinclude") {
		r.emit(fact.Execute, line.All(), words[0], "make", "make -f "+strings.Join(words[1:], " -f "))
	}
}

// Patch reads a unified diff as the text that it leaves in each file.
func Patch(scan *lang.Scan, unit lang.Unit) {
	var language source.Language
	var kept []source.Range
	flush := func() {
		if language != "" {
			scan.Analyse(lang.Unit{Excerpt: unit.Join(kept), Language: language, Form: lang.Fence})
		}
		kept = nil
	}
	defer flush()
	end := 0
	for line := range strings.Lines(unit.Text) {
		end += len(line)
		if name, starts := strings.CutPrefix(line, "+++ "); starts {
			flush()
			name, _, _ = strings.Cut(strings.TrimSpace(name), "\t")
			if language = source.LanguageOf(name, ""); language == source.Markdown {
				language = source.Text
			}
		} else if line[0] == '+' || line[0] == ' ' {
			kept = append(kept, source.Range{Start: end - len(line) + 1, End: end})
		}
	}
}
