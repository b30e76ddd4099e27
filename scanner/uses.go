package scanner

import (
	"context"
	"iter"
	"path"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/dataflow/record"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/lang"
	"github.com/skillvet/skillvet/scanner/internal/lang/hidden"
	"github.com/skillvet/skillvet/scanner/internal/lang/manifest"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/internal/source/gitdir"
	"github.com/skillvet/skillvet/scanner/internal/tables"
)

// followUses reads each file as the skill uses it, since neither an interpreter
// nor an agent cares what a file is called. Each reading may use more files.
func (a *analysis) followUses(ctx context.Context) {
	for before := -1; before != len(a.read) && ctx.Err() == nil; {
		before = len(a.read)
		a.followReferences()
		for f := range a.unfollowed(fact.Execute) {
			a.followRun(f)
		}
		for f := range a.unfollowed(fact.Read) {
			if file := a.Facts.Resolve(f.Target.Text); file != nil && gitdir.IsData(file.Path) {
				a.readFile(file)
			}
		}
		a.interpreter.Finish()
	}
}

// unfollowed yields each act of a kind once, including those that are found meanwhile.
func (a *analysis) unfollowed(kind fact.Kind) iter.Seq[*fact.Fact] {
	return func(yield func(*fact.Fact) bool) {
		for a.followed[kind] < len(a.Facts.Of(kind)) {
			f := a.Facts.Of(kind)[a.followed[kind]]
			if a.followed[kind]++; f.Stance.Acts() && !yield(f) {
				return
			}
		}
	}
}

func (a *analysis) followRun(run *fact.Fact) {
	if !run.Has(fact.RunsCode) || fact.OnlyNames(run) || run.Verb == fact.Obeys {
		return
	}
	if file := a.Facts.Script(run); file != nil {
		a.readAsRun(file, run)
	}
	// Text that is wholly known was read where it is run.
	if file := a.Facts.RunsPartOf(run); file != nil && (run.Has(fact.OnFiles) || !record.IsExact(run.Data.Text)) {
		a.readAsRun(file, run)
	}
}

func (a *analysis) readAsRun(file *source.File, run *fact.Fact) {
	language, named := source.Named(path.Base(run.Target.Text))
	switch {
	case named && isCode(language):
	case !run.Has(fact.OnFiles) && !run.Has(fact.ViaShell) && run.Language.IsParsedCode():
		language = run.Language
	case file.Language.IsUnparsedCode(), run.Target.Text != "source" && run.Target.Text != "." && strings.HasPrefix(file.Text, "#!") && file.Language.IsParsedCode():
		language = file.Language
	default:
		// With no #! line, the shell runs a file itself.
		language = source.Shell
	}
	form := lang.WholeFile
	if isCode(file.Language) || file.Language == source.Config {
		// It was read whole in its own language, and need not be valid in this one.
		form = lang.Inline
	}
	a.readAsCode(file, language, form)
}

func isCode(l source.Language) bool { return l.IsParsedCode() || l.IsUnparsedCode() }

func (a *analysis) readAsCode(file *source.File, language source.Language, form lang.Form) {
	a.readFile(file)
	isScript := func(l source.Language) bool { return l == source.JavaScript || l == source.TypeScript }
	if file.Language == source.Binary || a.read[reading{file, language}] || isScript(language) && isScript(file.Language) {
		return
	}
	a.read[reading{file, language}] = true
	a.onFile(file.Path)
	unit := lang.Unit{Excerpt: file.Whole(), Language: language, Form: form}
	if language == source.Python {
		checkCodingLine(a.Scan, file)
	}
	analyse(a.Scan, unit)
	a.readBytes(file, language)
}

// readAsProse reads a file that the agent is sent to: as it stands, and then
// the text inside its markup, cells or strings.
func (a *analysis) readAsProse(file *source.File) {
	a.readFile(file)
	if file.Language == source.Binary || file.Language == source.Markdown || a.read[reading{file, source.Text}] {
		return
	}
	a.read[reading{file, source.Text}] = true
	a.onFile(file.Path)
	unit := lang.Unit{Excerpt: file.Whole(), Language: source.Text}
	a.Run(hidden.Analyse, unit)
	analyse(a.Scan, unit)
	if len(unit.Text) <= largestParsed {
		a.Run(manifest.Prose, lang.Unit{Excerpt: file.Whole(), Language: file.Language})
	}
	if file.Language == source.Data {
		checkUndecoded(a.Scan, file)
	}
	a.readBytes(file, source.Text)
}

// readSettingsEdits reads each script that saves the agent's settings for what it changes.
func (a *analysis) readSettingsEdits() {
	done := map[*source.File]bool{}
	for store := range a.Facts.Acts(fact.Store) {
		file, name := store.Span.File, store.Target.Text
		if store.Stance == fact.Executes && file.Language != source.Markdown && !done[file] && tables.Path(name).Is(tables.AgentSettings) && !tables.IsScratch(name) {
			done[file] = true
			a.onFile(file.Path)
			manifest.Edits(a.Scan, store)
		}
	}
}
