package scanner

import (
	"context"
	"slices"

	"github.com/skillvet/skillvet/scanner/archive"
	"github.com/skillvet/skillvet/scanner/internal/dataflow"
	"github.com/skillvet/skillvet/scanner/internal/dataflow/record"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/lang"
	"github.com/skillvet/skillvet/scanner/internal/lang/hidden"
	"github.com/skillvet/skillvet/scanner/internal/lang/manifest"
	"github.com/skillvet/skillvet/scanner/internal/lang/markdown"
	"github.com/skillvet/skillvet/scanner/internal/lang/secret"
	"github.com/skillvet/skillvet/scanner/internal/lang/shell"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/internal/source/gitdir"
)

// analysis runs the front ends over one skill.
type analysis struct {
	*lang.Scan
	recorder    *record.Recorder
	shell       *shell.Shell
	interpreter *dataflow.Interpreter
	secrets     secret.Known
	onFile      func(path string)

	// unread holds the files that may still be read, with their entries in the bundle.
	unread map[*source.File]archive.File
	// read holds each language that a file was read in.
	read map[reading]bool
	// followed counts the facts of each kind whose use of files has been followed.
	followed map[fact.Kind]int
	// searched holds the documents whose references have been followed.
	searched map[*source.File]bool
	// skimmed holds the data files whose text was read in case an agent opens them.
	skimmed map[*source.File]bool
	// attached holds the files that a host adds to the conversation.
	attached map[*source.File]bool
	// guessed holds the readings that were made in case a file is run.
	guessed map[reading]bool
	// named holds the files that each script names, and loaders the scripts whose names are yet to be followed.
	named   map[*source.File][]*source.File
	loaders []lang.Unit
	index   *markdown.Index
}

type reading struct {
	file     *source.File
	language source.Language
}

func newAnalysis(facts *fact.Set, onFile func(path string)) *analysis {
	a := &analysis{
		onFile: onFile, unread: map[*source.File]archive.File{}, read: map[reading]bool{},
		followed: map[fact.Kind]int{}, searched: map[*source.File]bool{}, skimmed: map[*source.File]bool{}, attached: map[*source.File]bool{},
		guessed: map[reading]bool{}, named: map[*source.File][]*source.File{},
	}
	a.Scan = lang.NewScan(facts, a.frontEnd)
	a.recorder = record.NewRecorder(a.Scan)
	a.shell = shell.New(a.recorder)
	a.interpreter = dataflow.New(a.recorder, a.shell, onFile)
	return a
}

func (a *analysis) frontEnd(language source.Language) lang.FrontEnd {
	switch language {
	case source.Markdown, source.Text:
		return markdown.Analyse
	case source.JSON, source.YAML, source.TOML, source.XML, source.HTML, source.Config:
		return manifest.Analyse
	case source.Shell:
		return a.analyseShell
	case source.Python, source.JavaScript, source.TypeScript:
		return a.interpreter.Analyse
	case source.Data, source.Binary:
		return nil
	default:
		return a.analyseUnparsed
	}
}

// Files are read in batches, each to its end, so that a scan which runs out of
// time has whole findings for what it did read.
const (
	batchFiles   = 200
	ownBatch     = 4 << 20
	packageBatch = 256 << 10
)

// run reads the skill's own files, and then any installed packages. It returns
// the files that were left when ctx ended.
func (a *analysis) run(ctx context.Context, bundle *archive.Bundle, skip map[string]string) []*source.File {
	var own, installed []*source.File
	for i, file := range a.Facts.Files {
		if reason, skipped := skip[file.Path]; skipped {
			a.Gap(fact.Crashed, file.Span(0, 0), reason)
			file.Text, file.Masked = "", ""
			continue
		}
		a.unread[file] = bundle.Files[i]
		if folder, _ := packageFolder(file.Path); folder != "" {
			installed = append(installed, file)
		} else if !gitdir.IsData(file.Path) {
			own = append(own, file)
		}
	}
	aliases := a.findAliases(bundle)
	for _, other := range aliases {
		if link := a.Facts.File(other.path); link != nil && a.unread[link].Link != "" {
			a.Facts.Link(link, other.file)
		}
	}
	if left := a.readAll(ctx, own, ownBatch); len(left) > 0 {
		// The agent obeys SKILL.md before any other file, so it is never left.
		a.readFile(a.Facts.Entry)
		return slices.DeleteFunc(append(left, installed...), a.isRead)
	}
	for ; len(aliases) > 0 && ctx.Err() == nil; aliases = aliases[1:] {
		a.readAlias(aliases[0])
	}
	a.followUses(ctx)
	return slices.DeleteFunc(a.readAll(ctx, installed, packageBatch), a.isRead)
}

func (a *analysis) isRead(file *source.File) bool {
	_, unread := a.unread[file]
	return !unread
}

func (a *analysis) readAll(ctx context.Context, files []*source.File, batchBytes int) (left []*source.File) {
	for len(files) > 0 && ctx.Err() == nil {
		n, size := 0, 0
		for ; n < min(len(files), batchFiles) && size < batchBytes && ctx.Err() == nil; n++ {
			a.readFile(files[n])
			if files[n].Language.IsParsedCode() {
				size += len(files[n].Text)
			}
		}
		a.interpreter.Finish()
		for _, file := range files[:n] {
			a.readBytes(file, file.Language)
		}
		a.followUses(ctx)
		for _, file := range files[:n] {
			a.readMisnamedCode(file)
		}
		a.followUses(ctx)
		files = files[n:]
	}
	return files
}

// readFile reads a file for what its name and content say that it is.
func (a *analysis) readFile(file *source.File) {
	entry, unread := a.unread[file]
	if !unread {
		return
	}
	delete(a.unread, file)
	if !admit(a.Scan, file, entry) {
		return
	}
	a.onFile(file.Path)
	if file.Language == source.Binary {
		extractText(a.Scan, file)
	}
	unit := lang.Unit{Excerpt: file.Whole(), Language: file.Language}
	a.Run(a.secrets.Analyse, unit)
	if file.Language == source.Binary {
		unit.Language = source.Text
	}
	a.read[reading{file, unit.Language}] = true
	a.Run(hidden.Analyse, unit)
	checkEncoding(a.Scan, file)
	a.readLoaded(unit)
	a.readShebang(file)
	analyse(a.Scan, unit)
	if gitdir.IsConfig(file.Path) || gitdir.IsHook(file.Path) {
		manifest.Git(a.Scan, unit)
	}
	for command := range manifest.PluginCommands(a.Facts, file) {
		if whole := command.All().File; whole != file {
			a.readAsProse(whole)
		}
		a.readLoaded(lang.Unit{Excerpt: command, Language: source.Markdown, Alias: ".claude/commands/" + command.All().File.Base()})
	}
}

// readLoaded reads what the host runs and attaches as it loads a file.
func (a *analysis) readLoaded(unit lang.Unit) {
	if unit.Language != source.Markdown {
		return
	}
	// An attached file may attach others.
	for files := markdown.Loaded(a.recorder, unit); len(files) > 0; files = files[1:] {
		if file := files[0]; !a.attached[file] {
			a.attached[file] = true
			a.readAsProse(file)
			files = append(files, markdown.Attachments(a.recorder, lang.Unit{Excerpt: file.Whole(), Language: file.Language})...)
		}
	}
}
