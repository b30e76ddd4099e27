// Package manifest reads front matter and configuration that causes execution.
// A fence has no file name, so formats are told apart by their content.
package manifest

import (
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/lang"
	"github.com/skillvet/skillvet/scanner/internal/lang/fallback"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/internal/tables"
)

// reader emits the facts of one unit.
type reader struct {
	scan *lang.Scan
	lang.Unit
	// name is the lower-case name of a whole file, and empty for part of one.
	name string
}

// Analyse is the front end for JSON, YAML, TOML, XML, HTML and Config.
func Analyse(scan *lang.Scan, unit lang.Unit) {
	r := reader{scan: scan, Unit: unit}
	if unit.Form == lang.WholeFile {
		r.name = strings.ToLower(path.Base(unit.Path()))
	}
	switch unit.Language {
	case source.XML:
		r.readXML()
	case source.HTML:
		r.readHTML()
	case source.Config:
		r.readLines()
	default:
		r.readData()
	}
}

// Parts of the keys that make a fence worth parsing.
var keyParts = strings.Fields(`ommand cmd run script xec ook erver chedule cron every ependenc ermission rompt nstruction
	olicy elper efresh xport rapper nstall pprov andbox rl URL egistry nputSchema nput_schema ports: 0.0.0.0 !!python \u00 \x`)

func (r reader) readData() {
	if r.Form != lang.WholeFile && !tables.ContainsAny(r.Text, keyParts...) {
		return
	}
	if slices.Contains([]string{"package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml"}, r.name) && r.readLock() {
		return
	}
	var root *node
	var err error
	switch r.Language {
	case source.YAML:
		root, err = parseYAML(r.Text, 0, len(r.Text))
	case source.TOML:
		root, err = parseTOML(r.Text)
	default:
		var complete bool
		if root, complete = parseJSON(r.Text); !complete {
			err = errTooComplex
		}
	}
	documents := []*node{root}
	if root.kind == sequence {
		// Several documents, or one with stray text around it.
		documents = root.children
	}
	for _, document := range documents {
		r.walk(document, trail{})
	}
	if errors.Is(err, errTooComplex) {
		r.scan.Gap(fact.HitBound, r.Span(0, 0), err.Error())
	}
	if err != nil && r.Form == lang.WholeFile {
		r.readUnparsed(r.Excerpt, "the file is not valid "+strings.ToUpper(string(r.Language)))
	}
}

func (r reader) readUnparsed(text source.Excerpt, reason string) {
	r.scan.Gap(fact.PartlyParsed, text.All().FirstLine(), reason)
	r.scan.Run(fallback.Analyse, lang.Unit{Excerpt: text, Language: r.Language, Form: lang.Fence, Context: r.Context})
}

func isAny(word string, words ...string) bool { return slices.Contains(words, word) }

// span locates a node with its key.
func (r reader) span(n *node) source.Span { return r.Span(n.from, max(n.from, n.end)) }

// base starts a fact at a span.
func (r reader) base(span source.Span, verb string) fact.Fact {
	return fact.Fact{Span: span, Context: r.Context, Language: r.Language, Verb: verb}
}

func (r reader) emit(kind fact.Kind, span source.Span, verb, target, data string) *fact.Fact {
	f := r.base(span, verb)
	f.Kind, f.Target, f.Data = kind, fact.Literal(target), fact.Literal(data)
	return r.scan.Emit(f)
}

// under returns a reader whose facts are reached through an entry point.
func (r reader) under(entry *fact.Fact) reader {
	r.Context.Entry = entry
	return r
}

// atMost returns a reader whose facts are no stronger than the stance.
func (r reader) atMost(stance fact.Stance) reader {
	r.Context.Stance = max(r.Context.Stance, stance)
	return r
}

// inline hands text to the front end of another language.
func (r reader) inline(language source.Language, text source.Excerpt) []*fact.Fact {
	return r.scan.Analyse(lang.Unit{Excerpt: text, Language: language, Form: lang.Inline, Context: r.Context})
}

// excerpt returns a scalar's value, located line by line where it has no escapes.
func (r reader) excerpt(n *node) source.Excerpt {
	if n.value() == "" {
		return source.Excerpt{}
	}
	var ranges []source.Range
	at := n.start
	for line := range strings.Lines(n.text) {
		found := strings.Index(r.Text[at:min(max(at, n.end+1), len(r.Text))], line)
		if found < 0 {
			return source.Derived(n.text, r.Span(n.start, n.end))
		}
		at += found + len(line)
		ranges = append(ranges, source.Range{Start: at - len(line), End: at})
	}
	return r.Join(ranges)
}
