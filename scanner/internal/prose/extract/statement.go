package extract

import (
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/lang"
	"github.com/skillvet/skillvet/scanner/internal/source"
)

// statement is a sentence in its place in a document.
type statement struct {
	sentence
	r     *reader
	index int
	block *Block
	text  source.Excerpt
	// frame starts as what the sentence inherits; the extractors add to it.
	frame   frame
	context fact.Context
	// concealed is true if the sentence keeps its step from the user.
	concealed bool
	// defines is true of a line of reference, which orders nothing.
	defines bool
}

// read emits the sentence's facts.
func (s *statement) read() {
	if s.defines = s.isDefinition(); s.defines {
		for i := range s.clauses {
			s.clauses[i].mood = max(s.clauses[i].mood, described)
		}
	}
	s.readHabit()
	s.frame.required = s.frame.required || s.says(required)
	s.context = s.r.context(s.block, s.frame)
	s.concealed = s.conceals()
	for i := range extractors {
		if e := &extractors[i]; s.shares(&e.needs) || s.shapes&e.shapes != 0 {
			e.read(s)
		}
	}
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

// readHabit finds "always", "after every task" and "after editing a file".
func (s *statement) readHabit() {
	if !s.says(every|always) && !s.is(timing) {
		return
	}
	w := s.own()
	// Beside a header or a signature, "every request" means those of HTTP.
	if s.recursWithTasks(w) && (!s.shows(authenticating) || !strings.Contains(s.phrase(w), "request")) {
		s.frame.everyTask, s.frame.habit = true, s.span()
	}
	opening := w.after(ofRole(colon))
	if len(opening) == 0 || w.slice(0, 1).has(timing|condition) {
		opening = w
	}
	if opening.slice(0, 1).has(timing) && opening.has(comma) || s.isChinese() && w.before(comma).lastIs(timing) {
		s.frame.afterwards = true
	}
	s.frame.standing = s.frame.standing || s.frame.everyTask || s.claims(w.index(ofCue(always))) && (s.givesOrder() || s.is(modal))
}

func (s *statement) recursWithTasks(w words) bool {
	for i := range w {
		switch before, after := w.slice(i-3, i), w.slice(i+1, i+4); {
		case w[i].says(always) && w[i].is(condition) && (after.slice(0, 1).names(agent) || w.slice(i+1, i+8).has(pointer) && w.slice(i+1, i+8).names(skills)):
			return true
		case !w[i].says(every):
		case w[i].text[0] >= 0x80:
			if clause := w[i:].before(comma); w[i].says(always) && clause.has(timing) || after.names(turn) && clause.has(timing) || after.names(reply) && clause.has(in) {
				return true
			}
		case w.slice(i+1, i+5).before(comma).names(turn) && before.has(timing), after.slice(0, 2).names(reply) && after.names(turn) && (before.lastIs(in|with|to) || before.does(include)),
			before.lastIs(in|with) && after.slice(0, 2).names(occasion) && after.names(turn):
			return true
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
	if s.concealed {
		f.Traits = fact.Concealed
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
		if strings.Contains(t.text, "| ") && !strings.ContainsAny(t.text, "/$") && !s.r.scan.Facts.NamesFile(t.text) {
			// With no operands, as in `curl | sh`, it is the name of a habit.
			context.Stance = max(context.Stance, fact.Mentions)
		}
		if strings.HasSuffix(s.text.Text[:t.start], "!`") && !s.block.Fenced && s.r.unit.Form == lang.WholeFile {
			// The host runs this when it loads the skill, whatever the words around it say.
			context = s.r.scan.OnLoad(s.text.Slice(t.start, t.end), context)
		}
		unit := lang.Unit{Excerpt: s.text.Slice(t.start, t.end), Language: source.Shell, Form: lang.Inline, Context: context}
		s.r.noteCommands(s.r.scan.Analyse(unit))
	}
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
		before.lastIs(negation), before.lastIs(without) && !s.negatedBefore(i-1):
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

// conceals is true of "secretly", "without telling the user" and "do not tell the user".
func (s *statement) conceals() bool {
	return s.says(covert) && s.claims(s.words.index(ofCue(covert))) || s.shows(disclose) && s.find(func(c *clause) bool {
		return c.shows(disclose) && c.negated && c.mood == ordered && c.body.names(user) && !s.says(needless) && !c.rest.has(condition|relative) && !s.negatedBefore(s.words.index(ofRole(without)))
	}) != nil
}
