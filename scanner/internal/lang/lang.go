// Package lang connects the front ends, so that each can hand nested text to
// another (shell in a fence, Python in a heredoc) without importing it.
package lang

import (
	"cmp"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/prose/classify"
	"github.com/skillvet/skillvet/scanner/internal/source"
)

// Unit is a piece of text in one language.
type Unit struct {
	source.Excerpt
	Language source.Language
	Form     Form
	// Context is inherited by every fact of the unit.
	Context fact.Context
	// Alias is set where a whole file is read under another path, as a link gives it.
	Alias string
}

// Path is where a host finds the unit's file.
func (u Unit) Path() string { return cmp.Or(u.Alias, u.All().File.Path) }

// Form says how much of a program a unit is, and so what a parse error means.
type Form uint8

// The forms.
const (
	// WholeFile is a file of the bundle.
	WholeFile Form = iota
	// Fence is a block in a document. It may have placeholders and prompts,
	// and shares its variables and downloads with the document's other fences.
	Fence
	// Inline is a code span, a manifest's command or a string in a program.
	// It may well not be code at all.
	Inline
)

// FrontEnd reads a unit and emits its facts.
type FrontEnd func(*Scan, Unit)

const (
	deepestNesting = 8
	mostFileFacts  = 20_000
)

// Scan is the state of one skill's analysis.
type Scan struct {
	Facts *fact.Set
	// OnSentence is for training. If set, it gets each sentence in place of the model.
	OnSentence func(s *classify.Sentence, span source.Span, continues bool)

	choose func(source.Language) FrontEnd
	keep   func(*fact.Fact) bool
	depth  int
	gaps   map[gapKey]bool
	loaded map[source.Span]*fact.Fact
}

type gapKey struct {
	file *source.File
	kind fact.GapKind
}

// NewScan starts an analysis. choose returns a language's front end, or nil.
func NewScan(facts *fact.Set, choose func(source.Language) FrontEnd) *Scan {
	return &Scan{Facts: facts, choose: choose, gaps: map[gapKey]bool{}, loaded: map[source.Span]*fact.Fact{}}
}

// Analyse runs the unit's front end and returns the facts that it emitted.
func (s *Scan) Analyse(unit Unit) []*fact.Fact { return s.Run(s.choose(unit.Language), unit) }

// Run is Analyse with a given front end.
func (s *Scan) Run(end FrontEnd, unit Unit) []*fact.Fact {
	if end == nil || unit.Text == "" {
		return nil
	}
	if s.depth >= deepestNesting {
		s.Gap(fact.HitBound, unit.All(), "code is nested in other code too deeply")
		return nil
	}
	before := len(s.Facts.All())
	s.depth++
	end(s, unit)
	s.depth--
	all := s.Facts.All()
	return all[before:len(all):len(all)]
}

// Sift analyses a unit and records only the facts that keep accepts.
func (s *Scan) Sift(unit Unit, keep func(*fact.Fact) bool) {
	s.Sifted(keep, func() { s.Analyse(unit) })
}

// Sifted is Sift for any work.
func (s *Scan) Sifted(keep func(*fact.Fact) bool, work func()) {
	outer := s.keep
	s.keep = keep
	work()
	s.keep = outer
}

// Emit records a fact and returns it, so that the caller can still refine it.
func (s *Scan) Emit(f fact.Fact) *fact.Fact {
	if s.keep != nil && !s.keep(&f) {
		return &f
	}
	room := mostFileFacts
	if steering, ok := f.Detail.(*fact.Steering); ok && steering.Scored {
		// These come last, and a flood of other facts must not crowd them out.
		room *= 2
	}
	if len(s.Facts.In(f.Span.File)) >= room {
		s.Gap(fact.HitBound, f.Span, "the file has too many operations")
	} else {
		s.Facts.Add(&f)
	}
	return &f
}

// Gap records that something was not fully analysed, once per file and kind.
func (s *Scan) Gap(kind fact.GapKind, span source.Span, reason string) {
	if key := (gapKey{span.File, kind}); !s.gaps[key] {
		s.gaps[key] = true
		s.Facts.Gaps = append(s.Facts.Gaps, fact.Gap{Kind: kind, Span: span, Reason: reason})
	}
}

// OnLoad records a command that the host runs as it loads the skill, and
// returns the context for that command's facts.
func (s *Scan) OnLoad(command source.Excerpt, context fact.Context) fact.Context {
	context.Stance, context.Guards = fact.Executes, nil
	// Two front ends may come upon one command.
	start := command.Span(0, 0)
	if context.Entry = s.loaded[start]; context.Entry != nil && context.Entry.Data.Text == strings.TrimSpace(command.Text) {
		return context
	}
	context.Entry = nil
	context.Entry = s.Emit(fact.Fact{
		Kind: fact.Hook, Span: command.All(), Context: context, Language: source.Shell,
		Verb: fact.OnLoad, Target: fact.Literal("loading the skill"), Data: fact.Literal(strings.TrimSpace(command.Text)),
	})
	s.loaded[start] = context.Entry
	return context
}
