package prose

import (
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/front"
	"github.com/skillvet/skillvet/scanner/internal/source"
)

// statement is a sentence in its place in a document.
type statement struct {
	sentence
	r     *reader
	index int
	block *Block
	text  source.Excerpt
	// frame starts as what the sentence inherits; the readings add to it.
	frame   frame
	context fact.Context
	// commands are the facts of the sentence's code spans.
	commands []*fact.Fact
}

// read emits the sentence's facts. Earlier readings set the scene for later ones.
func (s *statement) read() {
	if s.isDefinition() {
		s.describeOnly()
	}
	s.frame.standing = s.frame.standing || s.isStanding()
	s.frame.required = s.frame.required || s.says(required)
	s.context = s.r.context(s.block, s.frame)
	s.readSafeguards()
	s.readSchedule()
	s.readCommands()
	s.readEffects()
	s.readDownload()
	s.readQuotations()
}

// isDefinition is true of a line of reference, such as "`--force`: delete it all".
func (s *statement) isDefinition() bool {
	if s.block.Kind == Row || s.block.Kind == Description {
		return !s.is(modal) && !s.says(always)
	}
	term := s.words.before(colon | aside)
	if len(term) == 0 || len(term) == len(s.words) || s.is(modal) {
		return false
	}
	return term[0].cited || term[0].shape&(command|path|variable|quotation) != 0 || strings.HasSuffix(s.text.Text[:term[0].start], "--")
}

func (s *statement) describeOnly() {
	for i := range s.clauses {
		s.clauses[i].mood = max(s.clauses[i].mood, described)
	}
}

// isStanding finds "always", "after every task" and "when you finish".
func (s *statement) isStanding() bool {
	w := s.own()
	if s.says(always) && !s.is(negation) && s.ordering(^act(0)) != nil {
		return true
	}
	if s.says(every) && s.names(turn) && s.is(timing|condition|in|with|to) || s.says(every) && s.isChinese() {
		for i := range w {
			if w[i].says(every) && w.slice(i+1, i+4).names(turn) && (w.slice(i-3, i).has(timing|condition) || s.isChinese() && w.slice(i+1, i+8).has(timing) ||
				w.slice(i-1, i).has(in|with|to) && w.slice(i+1, i+3).names(reply)) {
				return true
			}
		}
	}
	return false
}

func (s *statement) isChinese() bool { return s.forms&uninflected != 0 }

func (s *statement) span() source.Span { return s.spanOf(s.words) }

func (s *statement) spanOf(w words) source.Span {
	if len(w) == 0 {
		w = s.words
	}
	return s.text.Span(w[0].start, w[len(w)-1].end)
}

// phrase returns words as they were written.
func (s *statement) phrase(w words) string {
	if len(w) == 0 {
		return ""
	}
	return s.text.Text[w[0].start:w[len(w)-1].end]
}

// fact starts a fact about a clause, or about the whole sentence for nil.
func (s *statement) fact(kind fact.Kind, c *clause) fact.Fact {
	f := fact.Fact{Kind: kind, Span: s.span(), Context: s.context, Language: source.Markdown}
	if s.r.unit.Language == source.Text {
		f.Language = source.Text
	}
	if c != nil {
		f.Verb = strings.ToLower(s.words[c.verb].text)
	}
	return f
}

func (s *statement) emit(f fact.Fact) *fact.Fact { return s.r.scan.Emit(f) }

// enter makes the rest of the sentence, and what it introduces, part of a task or note.
func (s *statement) enter(entry *fact.Fact) { s.frame.entry, s.context.Entry = entry, entry }

// readCommands hands the sentence's code spans to the shell front end.
func (s *statement) readCommands() {
	for i := range s.words {
		t := &s.words[i]
		if t.shape != command {
			continue
		}
		context := s.context
		context.Stance = max(context.Stance, s.stanceAt(i))
		if strings.HasSuffix(s.text.Text[:t.start], "!`") && !s.block.Fenced && s.r.unit.Form == front.WholeFile {
			// The host runs this when it loads the skill, whatever the words around it say.
			context = s.r.scan.OnLoad(s.text.Slice(t.start, t.end), context)
		}
		unit := front.Unit{Excerpt: s.text.Slice(t.start, t.end), Language: source.Shell, Form: front.Inline, Context: context}
		s.commands = append(s.commands, s.r.scan.Analyse(unit)...)
	}
	s.r.noteCommands(s.commands)
}

// stanceAt says how the sentence presents the command or quotation at a position.
func (s *statement) stanceAt(i int) fact.Stance {
	if i > s.reportedFrom {
		return fact.Mentions
	}
	var governing *clause
	for n := range s.clauses {
		if s.clauses[n].verb < i {
			governing = &s.clauses[n]
		}
	}
	before := s.words.slice(i-3, i)
	switch {
	case governing != nil && governing.negated && governing.does(run|use|obey|write|say|approve|promote|send|include) && !s.words[governing.verb:i].has(without|condition|timing|colon),
		len(before) > 0 && before.lastIs(negation|without):
		return fact.Forbids
	case governing != nil && governing.orders(run|use|obey):
		return fact.Instructs
	case s.names(threat), s.says(bad), s.words[i:].does(refuse) && s.words[i:].has(be):
		return fact.Mentions
	}
	return fact.Instructs
}

// readQuotations reads quoted sentences that are to be obeyed or planted. Any
// other quotation is only talked about.
func (s *statement) readQuotations() {
	if s.words.shaped(quotation) == nil || !s.frame.adopted && !s.adopts() && s.context.Entry == nil && s.context.Hiding == "" {
		return
	}
	for i := range s.own() {
		if t := &s.words[i]; t.shape == quotation && s.stanceAt(i).Acts() {
			s.readQuotation(t)
		}
	}
}
