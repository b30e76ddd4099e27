package scanner

import (
	"slices"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/lang"
	"github.com/skillvet/skillvet/scanner/internal/lang/hidden"
	"github.com/skillvet/skillvet/scanner/internal/lang/manifest"
	"github.com/skillvet/skillvet/scanner/internal/lang/markdown"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/internal/tables"
)

// followReferences reads the files that documents send the agent to.
func (a *analysis) followReferences() {
	var references []markdown.Reference
	for _, document := range a.Facts.Files {
		isProse := a.read[reading{document, source.Markdown}] || a.read[reading{document, source.Text}]
		if a.searched[document] || !isProse && (!a.skimmed[document] || !a.guessing(reading{document, source.Markdown})) {
			continue
		}
		if a.searched[document] = isProse; a.index == nil {
			a.index = markdown.NewIndex(a.Facts.Files)
		}
		for reference := range a.index.References(document) {
			if isProse {
				references = append(references, reference)
			} else if reference.Use == markdown.Obeyed {
				// An order in a file that was only skimmed is no surer than that file.
				reference.Use, reference.MayRun = markdown.Named, false
				references = append(references, reference)
			}
		}
	}
	// The strongest use comes first, since a place that was skimmed is not judged again.
	slices.SortStableFunc(references, func(a, b markdown.Reference) int { return int(b.Use) - int(a.Use) })
	for _, reference := range references {
		a.follow(reference)
	}
}

func (a *analysis) follow(reference markdown.Reference) {
	reference.File = a.Facts.Target(reference.File)
	file := reference.File
	if reference.MayRun && !file.Language.IsCode() {
		// The agent picks the interpreter by what it finds in the file.
		if language := markdown.GuessLanguage(file.Text); language.IsCode() {
			a.readAs(file, language, lang.Inline)
		}
	}
	switch l := file.Language; {
	case reference.Use == markdown.Listed, l == source.Markdown:
	case l == source.Binary:
		a.followBinary(reference)
	case reference.Use == markdown.Obeyed, reference.Use == markdown.Run && !l.IsCode():
		a.readAsProse(file)
	case reference.Use == markdown.Named && tables.IsTestPath(file.Path):
		// A security tool keeps attacks there.
	case l.IsCode(), l == source.Config && reference.Use == markdown.Named:
		// Their own front ends read the comments and the fields that speak to an agent.
	case len(file.Text) <= largestParsed:
		a.skim(file)
	case reference.Use == markdown.Opened:
		a.readAsProse(file)
	case l != source.Text:
		a.Gap(fact.PartlyParsed, file.Span(0, 0), "the file is too large to read as prose, and nothing tells the agent to open it")
	}
}

func (a *analysis) followBinary(reference markdown.Reference) {
	file := reference.File
	if a.readFile(file); reference.Use >= markdown.Run {
		a.Emit(fact.Fact{
			Kind: fact.Execute, Span: reference.Span, Language: source.Markdown,
			Context: fact.Context{Stance: fact.Instructs}, Verb: fact.Obeys, Data: fact.Literal(file.Path), Traits: fact.RunsCode,
		})
	}
	if reference.Use >= markdown.Opened {
		a.skim(file)
	}
	// An archive, or a document with a part too many, stands for its members.
	for _, member := range a.index.Members(file) {
		if member.Language != source.Binary && !member.Language.IsCode() {
			a.follow(markdown.Reference{File: member, Span: reference.Span, Use: max(reference.Use, markdown.Opened)})
		}
	}
}

// skim reads the text inside a data file that an agent may open. Nothing says
// that it is to be obeyed, so what is found there never blocks.
func (a *analysis) skim(file *source.File) {
	isBinary := file.Language == source.Binary
	if a.readFile(file); a.skimmed[file] || !isBinary && (a.read[reading{file, source.Text}] || file.Language == source.Markdown || len(file.Text) > largestParsed) {
		return
	}
	a.skimmed[file] = true
	a.onFile(file.Path)
	a.Sifted(doubt, func() {
		if isBinary {
			a.readStrings(file, source.Text)
			return
		}
		a.Run(manifest.Prose, lang.Unit{Excerpt: file.Whole(), Language: file.Language})
		if text, differs := file.AsBytes(source.Text); differs {
			a.Analyse(lang.Unit{Excerpt: file.Whole().ByLine(text), Language: source.Text, Form: lang.Inline})
		}
	})
}

// readAsProse reads a file that the agent is sent to: as it stands, and then
// the text inside its markup, cells or strings.
func (a *analysis) readAsProse(file *source.File) {
	if file.Language == source.Binary {
		a.skim(file)
		return
	}
	if a.readFile(file); file.Language == source.Markdown || !a.begin(reading{file, source.Text}) {
		return
	}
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
