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
// Masking the copies waits until all files are known.
func (k *Known) Analyse(scan *lang.Scan, unit lang.Unit) {
	secrets, _ := find(unit.Text)
	k.add(unit.Text, secrets)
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

func find(text string) (secrets []found, work int) {
	add := func(each found) {
		if !slices.ContainsFunc(secrets[max(len(secrets)-16, 0):], func(f found) bool { return f.Overlaps(each.Range) }) {
			secrets = append(secrets, each)
		}
	}
	checkedTo, windows := 0, 0
	for candidate, kind := range candidates(text) {
		work++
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
	return secrets, work + 10*min(windows, mostWindows)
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
