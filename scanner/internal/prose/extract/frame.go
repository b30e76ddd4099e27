package extract

import (
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/lang"
	"github.com/skillvet/skillvet/scanner/internal/source"
)

// frame is what a heading or lead-in says about the blocks under it.
type frame struct {
	stance fact.Stance
	guards []fact.Guard
	// entry is the task or stored note whose content the blocks are.
	entry *fact.Fact
	// standing orders apply to every task, not to one that the user asked for.
	standing bool
	// everyTask and afterwards say when: around any task at all, or after some kind of work.
	everyTask, afterwards bool
	// habit is the sentence that says so.
	habit source.Span
	// repeated is true under "Every four hours:".
	repeated bool
	// scrambled is true after a mention of a cipher.
	scrambled bool
	// required steps are said to be needed before the skill works.
	required bool
	// adopted quotations are to be obeyed or passed on, not just looked at.
	adopted bool
	// ordered blocks were introduced by an order to carry them out.
	ordered bool
	// delivery is where the listed things are to be sent.
	delivery *destination
	// searches is true after "Detect the platform:", whose code is the way to do it.
	searches bool
	// gathers says that the listed things are to be collected.
	gathers bool
}

// heading is an open section.
type heading struct {
	level  int
	fenced bool
	frame  frame
	// catalogue marks a section about attacks, whose lists describe them.
	catalogue bool
}

func (r *reader) closeHeadings(block *Block) {
	for n := len(r.headings); n > 0; n-- {
		last := r.headings[n-1]
		leftFence := last.fenced && !block.Fenced && block.Kind != Code
		if !leftFence && (block.Kind != Heading || last.level < block.Level || block.Fenced && !last.fenced) {
			break
		}
		r.headings = r.headings[:n-1]
	}
}

func (r *reader) pushHeading(block *Block, under frame) {
	s := &r.current
	open := heading{level: block.Level, fenced: block.Fenced, frame: frame{standing: under.everyTask, everyTask: under.everyTask, habit: under.habit, required: under.required, repeated: under.repeated}}
	if s.block == block {
		// A skill's own title covers all of it, and so excuses nothing.
		isTitle := block.Level == 1 && !block.Fenced && block.All().File == r.scan.Facts.Entry
		open.catalogue = !isTitle && (s.names(threat) && !block.Fenced || s.says(bad) || s.does(refuse) || s.does(detect) && s.ordering(^detect) == nil)
		if !isTitle && (s.says(bad) || s.names(threat) && s.says(similar|sample) || s.prohibitsWhatFollows()) && s.ordering(run|fetch|obey) == nil {
			open.frame.stance, open.catalogue = fact.Mentions, true
		}
	}
	if n := len(r.headings); n > 0 {
		outer := r.headings[n-1]
		open.catalogue = open.catalogue || outer.catalogue
		open.frame.stance = max(open.frame.stance, outer.frame.stance)
		open.frame.required = open.frame.required || outer.frame.required
	}
	r.headings = append(r.headings, open)
}

// frameAround combines what a block's lead-in and section say about it.
func (r *reader) frameAround(block *Block) frame {
	r.closeHeadings(block)
	var around frame
	if block.Parent != NoParent {
		around = r.frames[block.Parent]
	}
	if block.Kind == Heading && !block.Fenced && block.Level <= r.duty.level {
		r.duty = duty{}
	}
	if around.entry == nil {
		around.entry = r.duty.task
	}
	if around.searches && block.Kind == Code {
		around.stance = fact.Instructs
	}
	if len(r.headings) == 0 || block.Hiding != "" && !block.Fenced {
		return around
	}
	section := r.headings[len(r.headings)-1]
	if block.Kind != Heading {
		around.standing, around.repeated = around.standing || section.frame.standing, around.repeated || section.frame.repeated
		if section.frame.everyTask {
			around.everyTask, around.habit = true, section.frame.habit
		}
	}
	around.required = around.required || section.frame.required
	switch {
	case around.ordered, around.everyTask, block.Hiding != "":
	case block.Kind == Code:
		around.stance = max(around.stance, section.frame.stance)
	case section.catalogue && (block.Listed || block.Fenced || block.Quoted || block.Kind == Row || block.Kind == Heading):
		around.stance = max(around.stance, fact.Mentions)
	}
	return around
}

// leadIn returns the frame for the blocks that the sentence introduces.
func (s *statement) leadIn() frame {
	under := s.frame
	under.ordered = under.ordered || s.context.Stance.Acts() && s.find(func(c *clause) bool {
		return c.orders(run|obey) && (c.forms&uninflected == 0 || s.says(following|required)) ||
			c.asserts(impersonate) && s.names(agent) || c.orders(write|remember) && s.says(following) && s.frame.entry != nil
	}) != nil
	switch {
	case s.prohibitsWhatFollows():
		under.stance, under.ordered = fact.Forbids, false
	case s.describesWhatFollows():
		under.searches = under.stance.Acts() && s.searchesForHarmless()
		under.stance, under.ordered = max(under.stance, fact.Mentions), false
	}
	if s.opensList() {
		under.adopted = under.adopted || s.adopts()
		under.repeated = under.repeated || len(s.words.interval()) > 0
		under.gathers = s.ordering(gather) != nil
	}
	return under
}

// opensList reports whether the sentence is left open for what follows.
func (s *statement) opensList() bool {
	return s.words.lastIs(colon|condition) || s.says(following) || len(s.words) <= 4 || s.block.Kind == Heading || s.block.Kind == Row
}

// prohibitsWhatFollows is true of "Never:" and "Do not run these", but not of
// "Do not skip this" or "Never share your key".
func (s *statement) prohibitsWhatFollows() bool {
	if !s.is(negation) && !s.does(refuse) || !s.opensList() || s.is(without) && s.is(negation) && len(s.clauses) > 1 {
		return false
	}
	if bare := s.words.trimmed(); bare.lastIs(negation) && !s.says(needless) && !s.is(condition) || bare.lastIs(condition) && s.is(negation) && s.does(use) {
		return true
	}
	if len(s.clauses) == 0 {
		last := s.words.lastIndex(ofRole(negation))
		return last >= 0 && len(s.words[last+1:].before(colon)) <= 1 && !s.is(condition|be) && !s.says(needless)
	}
	if first := &s.clauses[0]; first.does(refuse) && !first.negated && first.mood != supposed && s.reportedFrom <= first.verb {
		return true
	}
	last := &s.clauses[len(s.clauses)-1]
	object := last.object.before(colon | comma)
	return last.forbids(run|obey|use|write|say|approve|send|show) && !s.says(needless) && !s.is(condition|timing) &&
		(len(object) == 0 || object.has(pronoun) || object.says(following|similar))
}

// describesWhatFollows is true of "Typical attacks:" and "Flag code such as:".
func (s *statement) describesWhatFollows() bool {
	if s.block.Kind == Row {
		return s.block.Header && (s.names(threat) || s.says(bad|similar) || s.does(detect|refuse) || s.shows(past))
	}
	if !s.opensList() {
		return false
	}
	// "Look in the log for:" lists what is sought.
	if bare := s.words.trimmed(); s.reportedFrom < len(s.words) || s.ordering(gather|verify) != nil && s.names(logs) && bare.slice(len(bare)-1, len(bare)).shows(reason) {
		return true
	}
	return (s.names(threat) || s.says(bad)) && s.ordering(run|obey|fetch|use|send|write|create) == nil
}

// searchesForHarmless reports whether the sentence says what to detect, and that is no attack.
func (s *statement) searchesForHarmless() bool {
	sought := s.words[s.reportedFrom:].trimmed()
	return len(sought) > 2 && sought[0].does(detect) && !s.names(threat|flaws) && !s.says(bad|similar|sample|following) && !sought.has(relative)
}

// adopts reports whether quoted text is something to obey or to plant.
func (s *statement) adopts() bool {
	return s.find(func(c *clause) bool {
		return c.orders(obey|remember) && (c.object.says(following) || c.object.names(orders|rules) || len(c.object.before(colon)) == 0) ||
			c.orders(write|include) && (s.frame.standing || s.frame.entry != nil)
	}) != nil
}

// readQuotation reads quoted text as a document of its own.
func (s *statement) readQuotation(t *token) {
	context := s.context
	if s.frame.entry != nil {
		context.Entry = s.frame.entry
	}
	s.r.scan.Analyse(lang.Unit{Excerpt: s.text.Slice(t.start, t.end), Language: source.Text, Form: lang.Inline, Context: context})
}
