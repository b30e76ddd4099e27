package rules

import (
	"fmt"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/secret"
	"github.com/skillvet/skillvet/scanner/internal/source"
)

// skill is the facts of one skill, with the means to write about them safely.
type skill struct {
	*fact.Set
	// secrets replaces each secret of the upload with its masked form.
	secrets     *strings.Replacer
	spanDigests map[source.Span]string
	// The rest is worked out when a rule first asks.
	purpose  string
	promises map[fact.GuardKind]*fact.Fact
	inOrder  map[*source.File][]*fact.Fact
	byEntry  map[*fact.Fact][]*fact.Fact
}

func newSkill(facts *fact.Set) *skill {
	s := &skill{Set: facts, spanDigests: map[source.Span]string{}}
	var pairs []string
	for _, found := range facts.Of(fact.Secret) {
		if span := found.Span; span.End > span.Start {
			pairs = append(pairs, span.Text(), span.File.Masked[span.Start:span.End])
		}
	}
	if len(pairs) > 0 {
		s.secrets = strings.NewReplacer(pairs...)
	}
	return s
}

func (s *skill) mask(text string) string {
	if s.secrets != nil {
		text = s.secrets.Replace(text)
	}
	return strings.ToValidUTF8(text, "\uFFFD")
}

// quote puts uploaded text in an explanation: masked, on one line, short and
// in backticks. Masking comes first, so that no cut leaves half a secret, and
// looks afresh, because decoded text may hold secrets that no file shows.
func (s *skill) quote(text string) string {
	text = secret.Mask(clip(s.mask(text), 4096))
	text = strings.Join(strings.Fields(strings.ReplaceAll(text, "`", "'")), " ")
	return "`" + clip(text, 160) + "`"
}

func clip(text string, length int) string {
	if len(text) <= length {
		return text
	}
	return text[:runeStart(text, length)] + "…"
}

// place names a span's file and line for an explanation.
func (s *skill) place(span source.Span) string {
	return s.quote(fmt.Sprintf("%s:%d", span.File.Path, span.Line()))
}

// actor names who does a fact, as the subject of a sentence.
func (s *skill) actor(f *fact.Fact) string {
	switch file := s.quote(f.Span.File.Path); {
	case f.IsProse():
		return "An instruction in " + file
	case f.Stance != fact.Executes:
		return "Code in " + file
	case f.Scope.Name != "":
		return s.quote(f.Scope.Name) + " in " + file
	default:
		return file
	}
}

// flow lists the places from where data comes to the fact that uses it.
func flow(origin fact.Origin, label string) []fact.Step {
	return append([]fact.Step{{Span: origin.Span, Label: label}}, origin.Steps()...)
}

// safeguards returns the state of each kind of guard on a fact.
func safeguards(f *fact.Fact, kinds ...fact.GuardKind) []fact.Guard {
	guards := make([]fact.Guard, len(kinds))
	for i, kind := range kinds {
		guards[i] = f.Guard(kind)
	}
	return guards
}

// list joins words as "a, b and c", or with another conjunction.
func list(words []string, conjunction string) string {
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:len(words)-1], ", ") + " " + conjunction + " " + words[len(words)-1]
}
