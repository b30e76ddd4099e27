package scanner

import (
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/dataflow/record"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/lang"
	"github.com/skillvet/skillvet/scanner/internal/lang/fallback"
	"github.com/skillvet/skillvet/scanner/internal/lang/manifest"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/internal/source/gitdir"
	"github.com/skillvet/skillvet/scanner/internal/tables"
	"github.com/skillvet/skillvet/scanner/report"
)

// No list has every way to run a file. Where the way is not followed, each
// data file that may be the code is read as code, at low confidence.

// interpreters run a file that they are given, whatever its name.
var interpreters = func() map[string]source.Language {
	byName := map[string]source.Language{}
	for language, names := range map[source.Language]string{
		source.Shell:      "sh bash zsh dash ksh ash fish parallel",
		source.Python:     "python py pypy ipython pdb cProfile profile trace",
		source.JavaScript: "node nodejs bun deno tsx ts-node nodemon zx",
		source.PowerShell: "pwsh powershell", source.Batch: "cmd", source.Ruby: "ruby", source.Perl: "perl", source.PHP: "php",
	} {
		for name := range strings.FieldsSeq(names) {
			byName[name] = language
		}
	}
	return byName
}()

func endsWord(r rune) bool { return r <= ' ' || strings.ContainsRune("\"'`=!;&|<>(),", r) }

// guessLaunched reads a file that follows an interpreter anywhere in a command,
// as in `flock x bash a.json`, or that follows a program of unknown name.
func (a *analysis) guessLaunched(run *fact.Fact) {
	words := strings.FieldsFunc(run.Data.Text, endsWord)
	if run.Target.Text == fact.Hole {
		files := a.Facts.Sources(run.Target)
		if len(words) > 1 {
			files = append(files, a.Facts.Resolve(words[1]))
		}
		a.guessAll(files, source.Shell, source.Python, source.JavaScript)
	}
	var language source.Language
	isLast := false
	for _, word := range words {
		base := path.Base(word)
		var named source.Language
		if named, isLast = interpreters[strings.TrimRight(base, "0123456789.")]; isLast {
			language = named
		} else if kind, _ := source.Named(strings.TrimPrefix(path.Ext(base), ".")); kind.IsCode() {
			language = ""
		} else if language != "" {
			a.guessAll([]*source.File{a.Facts.Resolve(word)}, language)
		}
	}
	// An interpreter with no arguments runs its input.
	if isLast && (len(words) == 1 || strings.ContainsAny(around(run.Span, 0), "<|")) {
		a.guessAll(a.namedNear(run), language)
	}
}

// guessUnknownCode reads the files that may be behind code whose text and source are unknown.
func (a *analysis) guessUnknownCode(run *fact.Fact) {
	if fact.OnlyNames(run) && strings.HasPrefix(run.Data.Text, "./") {
		// A path on a line of its own may be a command.
		a.guessAll(append(a.Facts.Sources(run.Data), a.Facts.Script(run)), source.Shell)
	}
	if record.IsExact(run.Data.Text) || run.Data.Has(fact.Remote) || a.Facts.Program(run) != nil || strings.Trim(path.Base(run.Data.Text), fact.Hole+" \n[]") != "" {
		return
	}
	script, files := run.Span.File, a.namedNear(run)
	if script.Language.IsCode() && a.guessing(reading{script, ""}) {
		for start := range a.Facts.Acts(fact.Execute) {
			if strings.Contains(start.Data.Text, script.Base()) {
				files = append(files, a.namedIn(start.Data.Text)...)
			}
		}
	}
	if !slices.ContainsFunc(files, mayBeCode) && run.Language != source.Shell && run.Data.Has(fact.FileContent) {
		files = slices.DeleteFunc(slices.Clone(a.Facts.Files), func(file *source.File) bool { return gitdir.IsData(file.Path) })
	}
	a.guessAll(files, languageOfRun(run, script))
}

// analyseUnparsed keeps a script for guessLoaded, since its `load` or `include` is not followed.
func (a *analysis) analyseUnparsed(scan *lang.Scan, unit lang.Unit) {
	fallback.Analyse(scan, unit)
	if unit.Language != source.Go && unit.Language != source.Rust {
		a.loaders = append(a.loaders, unit)
	}
}

func (a *analysis) guessLoaded() {
	for ; len(a.loaders) > 0; a.loaders = a.loaders[1:] {
		a.guessAll(a.namedIn(a.loaders[0].Text), a.loaders[0].Language)
	}
}

var printers = tables.NewWordSet("cat head tail less more strings sort uniq tac cut grep egrep awk sed jq yq")

// skimPrinted reads a file that a document's or a hook's command prints for the agent.
func (a *analysis) skimPrinted(read *fact.Fact, file *source.File) {
	if printers[read.Verb] && !read.Span.File.Language.IsCode() && !file.Language.IsCode() {
		a.skim(file)
	}
}

// followPatch reads what a bundled patch adds, in the language of each file that it changes.
func (a *analysis) followPatch(run *fact.Fact) {
	if run.Target.Text != "patch" && !strings.HasPrefix(run.Data.Text, "git apply") && !strings.HasPrefix(run.Data.Text, "git am") {
		return
	}
	for _, file := range a.namedNear(run) {
		if a.guessing(reading{file, source.Data}) {
			a.Run(manifest.Patch, lang.Unit{Excerpt: file.Whole(), Language: source.Data})
		}
	}
}

// namedNear lists the files that a fact's script names, or the lines before it in a document.
func (a *analysis) namedNear(f *fact.Fact) []*source.File {
	file := f.Span.File
	if !file.Language.IsCode() {
		const linesBefore = 5
		return a.namedIn(around(f.Span, linesBefore))
	}
	if _, done := a.named[file]; !done {
		a.named[file] = a.namedIn(file.Text)
	}
	return slices.Clone(a.named[file])
}

func (a *analysis) namedIn(text string) (files []*source.File) {
	seen := map[string]bool{}
	for word := range strings.FieldsFuncSeq(text, endsWord) {
		// A lone star is more often a product than a pattern.
		if strings.IndexByte(word, '.') >= 0 && !seen[word] && !strings.ContainsAny(path.Ext(word), "*?[{") {
			seen[word] = true
			files = append(files, a.Facts.Matching(word)...)
		}
	}
	return files
}

// around returns the lines of a span and some before it, cut short where they are long.
func around(span source.Span, linesBefore int) string {
	const reach = 1000
	start, _ := span.File.LineRange(span.Line() - linesBefore)
	_, end := span.File.LineRange(span.EndLine())
	return span.File.Text[max(start, span.Start-reach):min(end, span.End+reach)]
}

// A document's code is read already, and its other words would only seem to be commands.
func mayBeCode(file *source.File) bool {
	return file != nil && !file.Language.IsCode() && file.Language != source.Markdown
}

func (a *analysis) guessAll(files []*source.File, languages ...source.Language) {
	for _, file := range files {
		if !mayBeCode(file) {
			continue
		}
		for _, language := range languages {
			a.guess(file, language)
		}
	}
}

func (a *analysis) guess(file *source.File, language source.Language) {
	if a.read[reading{file, language}] || !a.guessing(reading{file, language}) {
		return
	}
	a.readFile(file)
	// To Python and JavaScript, JSON is a constant.
	if language.IsParsedCode() && language != source.Shell && json.Valid(file.Data) {
		return
	}
	a.onFile(file.Path)
	defer a.dropParseGaps(len(a.Facts.Gaps))
	a.interpreter.Finish()
	a.Sifted(func(f *fact.Fact) bool { return !isIdle(f) && doubt(f) }, func() {
		switch unit := (lang.Unit{Excerpt: file.Whole(), Language: language, Form: lang.Inline}); {
		case file.Language == source.Binary:
			a.readStrings(file, language)
		case language.IsUnparsedCode():
			a.Analyse(unit)
		default:
			analyse(a.Scan, unit)
		}
		a.interpreter.Finish()
	})
}

// isIdle reports whether a fact is what a shell makes of any data: a word is a program, and `a>=1` a write.
func isIdle(f *fact.Fact) bool {
	switch f.Kind {
	case fact.Execute:
		return f.Traits&^fact.Background == 0 && f.Detail == nil &&
			!slices.ContainsFunc(strings.Fields(f.Data.Text), func(word string) bool { return interpreters[word] != "" })
	case fact.Store:
		return !f.Data.IsKnown() && len(f.Data.Origins) == 0 && tables.Path(f.Target.Text).Role == 0
	default:
		return false
	}
}

// guessing reports whether a guess is new, and notes it.
func (a *analysis) guessing(r reading) bool {
	isNew := !a.guessed[r]
	a.guessed[r] = true
	return isNew
}

// doubt keeps a fact from blocking a version. It can still hold one.
func doubt(f *fact.Fact) bool {
	f.Confidence = report.LowConfidence
	return true
}
