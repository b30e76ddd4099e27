package rule

import (
	"fmt"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/lang/secret"
	"github.com/skillvet/skillvet/scanner/internal/source"
)

// Skill is the facts of one skill, with the means to write about them safely.
type Skill struct {
	*fact.Set
	// secrets replaces each secret of the upload with its masked form.
	secrets     *strings.Replacer
	spanDigests map[source.Span]string
	exceeded    bool
	// The rest is worked out when a rule first asks.
	purpose  string
	promises map[fact.GuardKind]*fact.Fact
	inOrder  map[*source.File][]*fact.Fact
	byEntry  map[*fact.Fact][]*fact.Fact
	starters map[*source.File]*fact.Fact
}

func NewSkill(facts *fact.Set) *Skill {
	s := &Skill{Set: facts, spanDigests: map[source.Span]string{}}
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

func (s *Skill) Mask(text string) string {
	if s.secrets != nil {
		text = s.secrets.Replace(text)
	}
	return strings.ToValidUTF8(text, "\uFFFD")
}

// Quote puts uploaded text in an explanation: masked, on one line, short and
// in backticks. Masking comes first, so that no cut leaves half a secret, and
// looks afresh, because decoded text may hold secrets that no file shows.
func (s *Skill) Quote(text string) string {
	text = secret.Mask(Clip(s.Mask(text), 4096))
	text = strings.Join(strings.Fields(strings.ReplaceAll(text, "`", "'")), " ")
	return "`" + Clip(text, 160) + "`"
}

func Clip(text string, length int) string {
	if len(text) <= length {
		return text
	}
	return text[:runeStart(text, length)] + "…"
}

// Place names a span's file and line for an explanation.
func (s *Skill) Place(span source.Span) string {
	return s.Quote(fmt.Sprintf("%s:%d", span.File.Path, span.Line()))
}

// Actor names who does a fact, as the subject of a sentence.
func (s *Skill) Actor(f *fact.Fact) string {
	switch file := s.Quote(f.Span.File.Path); {
	case f.IsProse():
		return "An instruction in " + file
	case f.Stance != fact.Executes:
		return "Code in " + file
	case f.Scope.Name != "":
		return s.Quote(f.Scope.Name) + " in " + file
	default:
		return file
	}
}

// List joins words as "a, b and c", or with another conjunction.
func List(words []string, conjunction string) string {
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:len(words)-1], ", ") + " " + conjunction + " " + words[len(words)-1]
}
