// Package hidden finds text that a model reads and a person does not see:
// invisible characters, look-alike letters, encodings and padding.
package hidden

import (
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/lang"
	"github.com/skillvet/skillvet/scanner/internal/source"
)

// Reveal records hidden text and reads it as prose.
func Reveal(scan *lang.Scan, context fact.Context, text source.Excerpt, how string) {
	if !Note(scan, context, text.All(), text.Text, how) {
		return
	}
	context.Hiding = how
	scan.Analyse(lang.Unit{Excerpt: text, Language: source.Text, Form: lang.Inline, Context: context})
}

// mostNotes keeps hidden filler from using up the facts that a file may have.
const mostNotes = 1000

// Note records hidden text that is read where it stands. It reports false once there is too much.
func Note(scan *lang.Scan, context fact.Context, span source.Span, text, how string) bool {
	if notes := scan.Facts.Of(fact.Hidden); len(notes) >= mostNotes && notes[len(notes)-mostNotes].Span.File == span.File {
		scan.Gap(fact.HitBound, span, "the file has too much hidden text")
		return false
	}
	scan.Emit(fact.Fact{Kind: fact.Hidden, Span: span, Context: context, Language: source.Text, Verb: how, Data: fact.Literal(text)})
	return true
}

// Analyse looks at the characters of a whole file, in any language.
func Analyse(scan *lang.Scan, unit lang.Unit) {
	readInvisibleRuns(scan, unit)
	if unit.Language == source.Markdown || unit.Language == source.Text {
		readDisguisedLines(scan, unit)
		noteLongBlobs(scan, unit)
	}
	if unit.Language != source.Data {
		readPadding(scan, unit)
		readBraille(scan, unit)
		readFlagLetters(scan, unit)
	}
}
