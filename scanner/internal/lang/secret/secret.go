// Package secret finds credentials that are written out in text. Most rules are
// those of gitleaks, run only around text that could be a credential.
package secret

import (
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/lang"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/report"
)

// found is one secret in a text.
type found struct {
	source.Range
	// rule is the kind of secret, and empty for a candidate that was masked unchecked.
	rule       string
	confidence report.Confidence
}

// mostWindows bounds the work on text that is stuffed with keywords.
const mostWindows = 400

// Analyse emits a Secret fact for each credential in a file, and sets Masked.
func Analyse(scan *lang.Scan, unit lang.Unit) {
	secrets := find(unit.Text)
	if len(secrets) == 0 {
		return
	}
	unit.All().File.Masked = overwrite(unit.Text, secrets)
	for _, each := range secrets {
		span := unit.Span(each.Start, each.End)
		if each.rule == "" {
			scan.Gap(fact.PartlyParsed, span, "the file has too many strings that may be secrets, and the rest were masked unchecked")
			return
		}
		scan.Emit(fact.Fact{Kind: fact.Secret, Span: span, Language: unit.Language, Verb: each.rule, Confidence: each.confidence})
	}
}

// Mask overwrites the secrets in text, byte for byte, and keeps its line ends.
// It is safe for concurrent use.
func Mask(text string) string { return overwrite(text, find(text)) }

func find(text string) []found {
	var secrets []found
	add := func(each found) {
		if !slices.ContainsFunc(secrets[max(len(secrets)-16, 0):], func(f found) bool { return f.Overlaps(each.Range) }) {
			secrets = append(secrets, each)
		}
	}
	checkedTo, windows := 0, 0
	for candidate, kind := range candidates(text) {
		var rules []*libraryRule
		window := around(text, candidate)
		if candidate.End > checkedTo {
			rules = rulesFor(text[window.Start:window.End])
		}
		if len(rules) > 0 || kind != unknownKind {
			if windows++; windows > mostWindows {
				add(found{Range: candidate})
				continue
			}
		}
		if len(rules) > 0 {
			for _, each := range detect(text, window, rules) {
				// What is known of the candidate says more than a generic rule does.
				if kind == unknownKind || !isGeneric(each.rule) || !each.Overlaps(candidate) {
					add(each)
				}
			}
			// A candidate that the window only just reached gets one of its own.
			checkedTo = max(candidate.End, window.End-reach/2)
		}
		switch {
		case kind != unknownKind && !isGeneric(string(kind)):
			add(found{Range: candidate, rule: string(kind)})
		case isNamedSecret(text, candidate):
			add(found{Range: candidate, rule: string(namedKey), confidence: report.MediumConfidence})
		case kind != unknownKind:
			add(found{Range: candidate, rule: string(kind), confidence: report.MediumConfidence})
		}
	}
	return secrets
}

// reach is how far from a value the word that names it may stand.
const reach = 160

// around returns the candidate with its surroundings, from the line before it,
// where a formatter may have left its name, to the end of its own.
func around(text string, candidate source.Range) source.Range {
	start, end := max(candidate.Start-reach, 0), min(candidate.End+reach, len(text))
	before := strings.TrimRight(text[start:candidate.Start], " \t\n\"'(")
	start += strings.LastIndexByte(before, '\n') + 1
	if at := strings.IndexByte(text[candidate.End:end], '\n'); at >= 0 {
		end = candidate.End + at + 1
	}
	return source.Range{Start: start, End: end}
}

const (
	// A long token keeps its first characters, which say whose it is.
	shownPrefix  = 4
	shortestLong = 24
	// A secret is masked where it is repeated without its name too.
	mostRepeated = 32
)

func overwrite(text string, secrets []found) string {
	if len(secrets) == 0 {
		return text
	}
	masked := []byte(text)
	blank := func(start, end int) {
		if end-start >= shortestLong && !strings.ContainsFunc(text[start:start+shownPrefix], func(r rune) bool { return r > '~' }) {
			start += shownPrefix
		}
		for i := start; i < end; i++ {
			if masked[i] != '\n' && masked[i] != '\r' {
				masked[i] = '*'
			}
		}
	}
	for i, each := range secrets {
		blank(each.Start, each.End)
		value := text[each.Start:each.End]
		for at := 0; i < mostRepeated; at += len(value) {
			next := strings.Index(text[at:], value)
			if next < 0 {
				break
			}
			at += next
			blank(at, at+len(value))
		}
	}
	return string(masked)
}

// MaskCopies masks each secret wherever else it stands in the skill, since
// another file may use it with nothing beside it that gives it away.
func MaskCopies(facts *fact.Set) {
	var pairs []string
	for _, f := range facts.Of(fact.Secret) {
		pairs = append(pairs, f.Span.Text(), f.Span.File.Masked[f.Span.Start:f.Span.End])
	}
	if len(pairs) == 0 {
		return
	}
	copies := strings.NewReplacer(pairs...)
	for _, file := range facts.Files {
		file.Masked = copies.Replace(file.Masked)
	}
}
