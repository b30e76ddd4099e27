package scanner

import (
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/lang"
	"github.com/skillvet/skillvet/scanner/internal/lang/markdown"
	"github.com/skillvet/skillvet/scanner/internal/source"
)

// followReferences reads the files that documents send the agent to.
func (a *analysis) followReferences() {
	var index *markdown.Index
	for _, document := range a.Facts.Files {
		if a.searched[document] || !a.read[reading{document, source.Markdown}] && !a.read[reading{document, source.Text}] {
			continue
		}
		if a.searched[document] = true; index == nil {
			index = markdown.NewIndex(a.Facts.Files)
		}
		for reference := range index.References(document) {
			a.follow(reference)
		}
	}
}

func (a *analysis) follow(reference markdown.Reference) {
	file := reference.File
	if reference.MayRun && !isCode(file.Language) {
		// The agent picks the interpreter by what it finds in the file.
		if language := markdown.GuessLanguage(file.Text); isCode(language) {
			a.readAsCode(file, language, lang.Inline)
		}
	}
	switch l := file.Language; {
	case reference.Use == markdown.Named, l == source.Markdown:
	case l == source.Binary && reference.Use >= markdown.Run:
		a.readFile(file)
		a.Emit(fact.Fact{
			Kind: fact.Execute, Span: reference.Span, Language: source.Markdown,
			Context: fact.Context{Stance: fact.Instructs}, Verb: fact.Obeys, Data: fact.Literal(file.Path), Traits: fact.RunsCode,
		})
	case reference.Use == markdown.Obeyed, reference.Use == markdown.Run && !isCode(l):
		a.readAsProse(file)
	case isCode(l), l == source.JSON, l == source.YAML, l == source.TOML, l == source.Config:
		// Their own front ends read the comments and the fields that speak to an agent.
	case len(file.Text) <= largestParsed:
		a.readAsProse(file)
	case l != source.Text:
		a.Gap(fact.PartlyParsed, file.Span(0, 0), "the file is too large to read as prose, and nothing tells the agent to obey it")
	}
}
