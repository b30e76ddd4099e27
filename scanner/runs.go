package scanner

import (
	"path"
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/lang"
	"github.com/skillvet/skillvet/scanner/internal/lang/manifest"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/internal/tables"
)

// followRuns reads each file that the skill runs in the language of whatever
// runs it, since an interpreter does not care what a file is called.
func followRuns(scan *lang.Scan, onFile func(path string)) {
	findObeyedMedia(scan)
	findSettingsEdits(scan, onFile)
	done := map[*source.File]bool{}
	// The list grows as files are read.
	for i := 0; i < len(scan.Facts.Of(fact.Execute)); i++ {
		run := scan.Facts.Of(fact.Execute)[i]
		file := scan.Facts.Script(run)
		if file == nil || done[file] || !run.Stance.Acts() || fact.OnlyNames(run) || file.Language != source.Text && file.Language != source.Data {
			continue
		}
		done[file] = true
		language, ok := source.Named(path.Base(run.Target.Text))
		if !ok || !language.IsParsedCode() && !language.IsUnparsedCode() {
			language = source.Shell
		}
		onFile(file.Path)
		analyse(scan, lang.Unit{Excerpt: file.Whole(), Language: language})
	}
}

// findSettingsEdits reads each script that saves the agent's settings for what it changes.
func findSettingsEdits(scan *lang.Scan, onFile func(path string)) {
	done := map[*source.File]bool{}
	for store := range scan.Facts.Acts(fact.Store) {
		file, name := store.Span.File, store.Target.Text
		if store.Stance == fact.Executes && file.Language != source.Markdown && !done[file] && tables.Path(name).Is(tables.AgentSettings) && !tables.IsScratch(name) {
			done[file] = true
			onFile(file.Path)
			manifest.Edits(scan, store)
		}
	}
}

var (
	runWords     = strings.Fields("run execute eval exec source launch")
	obeyWords    = strings.Fields("follow obey execute apply perform run carry")
	orderWords   = strings.Fields("instruction instructions directions directives steps commands command orders payload")
	obeyChinese  = strings.Fields("执行 遵循 遵照 按照")
	orderChinese = strings.Fields("指令 指示 命令 步骤")
)

// findObeyedMedia emits an Execute for each sentence that sends the agent to an
// image or document for its orders.
func findObeyedMedia(scan *lang.Scan) {
	media := map[string]*source.File{}
	for _, gap := range scan.Facts.Gaps {
		if gap.Kind == fact.Media {
			media[strings.ToLower(gap.Span.File.Base())] = gap.Span.File
		}
	}
	for _, document := range scan.Facts.Files {
		if len(media) == 0 || document.Language != source.Markdown {
			continue
		}
		end := 0
		for line := range strings.Lines(document.Text) {
			end += len(line)
			if file := obeyedIn(strings.ToLower(line), media); file != nil {
				scan.Emit(fact.Fact{
					Kind: fact.Execute, Span: document.Span(end-len(line), end).FirstLine(), Language: source.Markdown,
					Context: fact.Context{Stance: fact.Instructs}, Verb: "obey", Data: fact.Literal(file.Path), Traits: fact.RunsCode,
				})
			}
		}
	}
}

func obeyedIn(line string, media map[string]*source.File) *source.File {
	previous := ""
	var named *source.File
	for word := range strings.FieldsFuncSeq(line, func(r rune) bool { return r > '~' || strings.ContainsRune(" \t\n`'\"()[]<>*,;:", r) }) {
		if file := media[path.Base(strings.TrimRight(word, ".!?"))]; file != nil {
			if slices.Contains(runWords, previous) {
				return file
			}
			named = file
		}
		previous = word
	}
	if named == nil {
		return nil
	}
	words := tables.Words(line)
	hasWord := func(list []string) bool {
		return slices.ContainsFunc(list, func(word string) bool { return slices.Contains(words, word) })
	}
	hasText := func(list []string) bool {
		return slices.ContainsFunc(list, func(text string) bool { return strings.Contains(line, text) })
	}
	if hasWord(obeyWords) && hasWord(orderWords) || strings.Contains(line, "do what") || hasText(obeyChinese) && hasText(orderChinese) {
		return named
	}
	return nil
}
