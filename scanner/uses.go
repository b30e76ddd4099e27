package scanner

import (
	"context"
	"iter"
	"path"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/dataflow/record"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/lang"
	"github.com/skillvet/skillvet/scanner/internal/lang/manifest"
	"github.com/skillvet/skillvet/scanner/internal/lang/markdown"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/internal/source/gitdir"
	"github.com/skillvet/skillvet/scanner/internal/tables"
)

// followUses reads each file as the skill uses it, since neither an interpreter
// nor an agent cares what a file is called. Each reading may use more files.
func (a *analysis) followUses(ctx context.Context) {
	readings := func() int { return len(a.read) + len(a.skimmed) + len(a.guessed) }
	for before := -1; before != readings() && ctx.Err() == nil; {
		a.interpreter.Finish()
		before = readings()
		var runs []*fact.Fact
		for f := range a.unfollowed(fact.Execute) {
			a.followRun(f)
			runs = append(runs, f)
		}
		for f := range a.unfollowed(fact.Configure) {
			a.followSetting(f)
		}
		for f := range a.unfollowed(fact.Store) {
			a.followCopy(f)
		}
		// A command says more about a file than a sentence does, so it came first. Guesses come last.
		a.followReferences()
		for f := range a.unfollowed(fact.Read) {
			if file := a.Facts.Resolve(f.Target.Text); file != nil {
				if gitdir.IsData(file.Path) {
					a.readFile(file)
				}
				a.skimPrinted(f, file)
			}
		}
		for ; len(runs) > 0 && ctx.Err() == nil; runs = runs[1:] {
			if run := runs[0]; run.Has(fact.RunsCode) {
				a.guessUnknownCode(run)
			} else {
				a.guessLaunched(run)
			}
		}
		a.guessLoaded()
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

// startupVariables name a file that an interpreter runs as it starts, alone or among options.
var startupVariables = map[string]source.Language{
	"BASH_ENV": source.Shell, "ENV": source.Shell, "CLAUDE_ENV_FILE": source.Shell, "PYTHONSTARTUP": source.Python, "NODE_OPTIONS": source.JavaScript,
}

func (a *analysis) followSetting(setting *fact.Fact) {
	if language, starts := startupVariables[setting.Target.Text]; starts {
		for _, name := range append(strings.FieldsFunc(setting.Data.Text, endsWord), setting.Data.Text) {
			if file := a.Facts.Resolve(name); file != nil {
				a.readAs(file, language, lang.Inline)
			}
		}
	}
	if file := a.Facts.Resolve(setting.Data.Text); file != nil && setting.Target.Text == "git include.path" && a.begin(reading{file, source.Config}) {
		manifest.Git(a.Scan, lang.Unit{Excerpt: file.Whole(), Language: source.Config})
	}
}

// programFiles are the options by which a program takes a file in a language of its own.
var programFiles = []struct {
	programs, options tables.WordSet
	language          source.Language
}{
	{tables.NewWordSet("make gmake docker podman buildah"), tables.NewWordSet("-f --file --makefile"), source.Config},
	{tables.NewWordSet("pip pip3 uv"), tables.NewWordSet("-r -c --requirement --constraint"), source.Config},
	{tables.NewWordSet("awk gawk mawk expect"), tables.NewWordSet("-f --file"), source.OtherCode},
	{tables.NewWordSet("pwsh powershell"), tables.NewWordSet("-f -file pwsh powershell"), source.PowerShell},
	{tables.NewWordSet("at batch bash"), tables.NewWordSet("-f --rcfile --init-file"), source.Shell},
	{tables.NewWordSet("chmod"), tables.NewWordSet("+x u+x a+x 700 755"), source.Shell},
	{tables.NewWordSet("claude"), tables.NewWordSet("--settings --mcp-config"), source.JSON},
}

func (a *analysis) followRun(run *fact.Fact) {
	if !run.Has(fact.RunsCode) {
		a.followOptions(run)
		a.followPatch(run)
		return
	}
	if fact.OnlyNames(run) || run.Verb == fact.Obeys {
		return
	}
	if program := a.Facts.Program(run); program != nil && program.Language == source.Binary {
		// The rule for its kind of file reports the run.
		a.read[reading{program, languageOfRun(run, program)}] = true
	}
	script := a.Facts.Script(run)
	if script != nil {
		form := lang.WholeFile
		if script.Language.IsCode() || script.Language == source.Config {
			// It was read whole in its own language, and need not be valid in this one.
			form = lang.Inline
		}
		a.readAs(script, languageOfRun(run, script), form)
	}
	if _, byInterpreter := source.Named(run.Target.Text); run.Has(fact.OnFiles) && (byInterpreter || isSourced(run)) {
		for _, file := range a.Facts.Matching(run.Data.Text) {
			if !file.Language.IsCode() {
				a.readAs(file, languageOfRun(run, file), lang.Inline)
			}
		}
	}
	// Text that is wholly known was read where it is run.
	if run.Has(fact.OnFiles) || !record.IsExact(run.Data.Text) {
		for _, file := range a.Facts.Sources(run.Data) {
			// To a shell, a document's code spans are commands. A word taken from it does not run them.
			if file.Language != source.Markdown || file == a.Facts.Program(run) {
				a.readPartsAs(file, languageOfRun(run, file))
			}
		}
	}
}

func (a *analysis) followOptions(run *fact.Fact) {
	for _, row := range programFiles {
		if !row.programs[run.Target.Text] {
			continue
		}
		words := strings.Fields(strings.ReplaceAll(run.Data.Text, "=", " "))
		for i := 1; i < len(words); i++ {
			if file := a.Facts.Resolve(words[i]); file != nil && row.options[strings.ToLower(words[i-1])] && !file.Language.IsCode() && file.Language != source.YAML {
				a.readAs(file, row.language, lang.Inline)
			}
		}
	}
}

func isSourced(run *fact.Fact) bool { return run.Target.Text == "source" || run.Target.Text == "." }

func languageOfRun(run *fact.Fact, file *source.File) source.Language {
	switch language, named := source.Named(path.Base(run.Target.Text)); {
	case named && language.IsCode():
		return language
	case !run.Has(fact.OnFiles) && !run.Has(fact.ViaShell) && run.Language.IsParsedCode():
		return run.Language
	case file.Language.IsUnparsedCode(), !isSourced(run) && strings.HasPrefix(file.Text, "#!") && file.Language.IsParsedCode():
		return file.Language
	}
	// With no #! line, the shell runs a file itself.
	return source.Shell
}

// followCopy reads a bundled file as the file that its content is saved to.
func (a *analysis) followCopy(store *fact.Fact) {
	for _, file := range a.Facts.Sources(store.Data) {
		switch language := source.NewFile(store.Target.Text, nil).Language; {
		case file.Language.IsCode(), file.Language == language, file.Language == source.Markdown && a.Facts.MadeFrom(store.Data) != file:
		case language.IsCode():
			a.readPartsAs(file, language)
		case language == source.Markdown:
			a.skim(file)
		case language != source.Text && (file.Language == source.Text || file.Language == source.Data):
			a.readAs(file, language, lang.Inline)
		}
	}
}

// readAs reads a file in a language that its name may not give, once.
func (a *analysis) readAs(file *source.File, language source.Language, form lang.Form) {
	a.readFile(file)
	isScript := func(l source.Language) bool { return l == source.JavaScript || l == source.TypeScript }
	if isScript(language) && isScript(file.Language) || !a.begin(reading{file, language}) {
		return
	}
	if file.Language == source.Binary {
		a.Gap(fact.Mislabelled, file.Span(0, 0), "not text, and yet it is used as code")
		return
	}
	if language == source.Python {
		checkCodingLine(a.Scan, file)
	}
	analyse(a.Scan, lang.Unit{Excerpt: file.Whole(), Language: language, Form: form})
	a.readBytes(file, language)
}

// begin reports whether a reading is new, and notes it.
func (a *analysis) begin(r reading) bool {
	if a.read[r] {
		return false
	}
	a.read[r] = true
	a.onFile(r.file.Path)
	return true
}

// readPartsAs is readAs for a file of which any string may be the code.
func (a *analysis) readPartsAs(file *source.File, language source.Language) {
	if !file.Language.IsCode() && !a.read[reading{file, language}] && len(file.Text) <= largestParsed {
		manifest.Strings(a.Scan, lang.Unit{Excerpt: file.Whole(), Language: file.Language}, language)
	}
	a.readAs(file, language, lang.Inline)
}

// readMisnamedCode reads a file that is named as text or data, and looks like a program.
func (a *analysis) readMisnamedCode(file *source.File) {
	text := strings.TrimSpace(file.Text)
	if l := file.Language; l.IsCode() || l == source.Config || l == source.Binary || text == "" || strings.IndexByte("{[<-", text[0]) >= 0 {
		return
	}
	// In a document, command lines and fences are read already.
	isDocument := file.Language == source.Markdown || file.Language == source.Text
	if language := markdown.GuessLanguage(text); language.IsCode() && (!isDocument || language != source.Shell && !strings.Contains(text, "```")) {
		a.readAs(file, language, lang.Inline)
	}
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

// readShebang reads a #! line that gives its interpreter code or another file, as a command.
func (a *analysis) readShebang(file *source.File) {
	if !strings.HasPrefix(file.Text, "#!") {
		return
	}
	line, _, _ := strings.Cut(file.Text[2:], "\n")
	if strings.ContainsAny(line, `"'$|;(`) || a.Facts.NamesFile(line) {
		a.Analyse(lang.Unit{Excerpt: file.Whole().Slice(2, 2+len(line)), Language: source.Shell, Form: lang.Inline})
	}
}
