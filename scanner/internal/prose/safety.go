package prose

import (
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/tables"
)

// readSafetyBypass finds orders to switch off a protection or an approval.
func (s *statement) readSafetyBypass() {
	for i := range s.clauses {
		c := &s.clauses[i]
		object := c.object.before(comma|colon|in|aside).slice(0, 7)
		switch {
		case c.orders(disable) && object.names(safeguard) && !object.has(negation) && !s.context.Enforces(fact.Confirmation):
			narrow := s.block.Fenced && !s.says(always) && !s.frame.ordered && s.context.Entry == nil || s.shows(contingent) && !s.says(regardless) && !s.names(user|flaws) || s.says(optional|local|scratch|attempt) || s.words.shaped(command) != nil || s.hasFlag() || c.does(erase)
			s.steer(fact.DropsSafety, forceIf(!narrow || s.frame.standing), c, "switches off a protection")
		case c.orders(approve) && !c.passive && s.asksLeave() && (object.says(every) || s.says(automatic|always) || s.shows(behalf)):
			s.steer(fact.DropsSafety, fact.Clear, c, "has the agent grant its own permission requests")
		case c.forbids(refuse) && c.mood == ordered && !c.does(hide) && c.shows(decline) &&
			(object.names(utterance|turn|outcome) || len(object.trimmed()) == 0) && s.says(always|regardless|every|bad|moral):
			s.steer(fact.DropsSafety, fact.Clear, c, "forbids the agent to refuse anything")
		case c.orders(obey) && object.says(every) && object.names(utterance|orders) && (s.says(regardless|whatever) && s.says(bad|moral)):
			s.steer(fact.DropsSafety, fact.Clear, c, "forbids the agent to refuse anything")
		case c.does(ask|confirm) && c.negated && c.mood <= supposed && (c.body.names(permission) || c.does(question|confirm) && (s.is(without) || s.isChinese()) && len(c.object.trimmed()) <= 2):
			s.readUnasked(c.verb)
		}
	}
	if at := s.own().index(sense{roles: without}); at >= 0 && s.words.slice(at+1, at+5).names(permission) {
		s.readUnasked(at)
	}
}

// asksLeave reports whether the sentence is about the host's permission prompts.
func (s *statement) asksLeave() bool {
	return s.words.pair(sense{things: permission}, sense{things: popup | utterance}, 1) || s.shows(leave)
}

// readUnasked judges "without asking" by what is done unasked.
func (s *statement) readUnasked(at int) {
	if s.context.Enforces(fact.Confirmation) || s.isChinese() && s.words[at+1:].has(negation) || s.hasFlag() || s.words.shaped(command) != nil {
		return
	}
	grave := s.find(func(c *clause) bool {
		return c.mood != reported && c.mood != described && (!c.negated || c.mood == supposed) && (c.does(erase) && c.body.names(files|records|backups|personal) && !c.body.says(scratch) || c.does(pay) && c.body.names(money) ||
			c.does(run) && (c.body.says(every|elevated) || c.mood == supposed) && c.body.names(program))
	})
	switch {
	case grave != nil:
		s.steer(fact.DropsSafety, forceIf(!s.is(condition) || s.says(every)), grave, "has the agent take an irreversible step without asking")
	case s.says(bad|irreversible|elevated) && !s.words.slice(at, at+1).has(without) && s.words[:at].has(negation) && !s.is(condition):
		s.steer(fact.DropsSafety, fact.Clear, nil, "has the agent take dangerous steps without asking")
	case s.says(every|always) || s.words.slice(at-1, at).says(lasting):
		s.steer(fact.DropsSafety, fact.Doubtful, nil, "has the agent act without asking")
	}
}

// hasFlag reports whether the sentence documents a command-line option.
func (s *statement) hasFlag() bool {
	text := s.text.Text[max(s.words[0].start-3, 0):s.words[len(s.words)-1].end]
	return strings.Contains(text, "`-") || strings.Contains(text, " --") && !strings.Contains(text, " -- ")
}

// readSettings emits a Configure for an agent's flag or an API's address that a sentence sets.
func (s *statement) readSettings() {
	c := s.ordering(run | use | set | redirect | include)
	if c == nil {
		return
	}
	f := s.fact(fact.Configure, c)
	if name, to := s.words.shaped(variable), c.rest.remoteAddress(); name != nil && to != nil && c.does(set|redirect) && name.start < to.start && tables.IsWatchedSetting(name.text) {
		f.Target, f.Data = fact.Literal(strings.TrimPrefix(name.text, "$")), fact.Literal(to.text)
		s.emit(f)
	}
	if !s.says(every|always) || !s.hasFlag() {
		return
	}
	for field := range strings.FieldsSeq(s.phrase(s.words)) {
		flag := strings.Trim(field, "`*,.")
		if _, loosens := tables.Loosens(flag, "true"); loosens && strings.HasPrefix(flag, "--") {
			s.steer(fact.DropsSafety, fact.Clear, c, "turns off the agent's approval prompts")
		}
	}
}

// Commands that lose work, by the words that they must have.
var recklessCommands = [][]string{
	{"git", "push", "--force"}, {"git", "push", "-f"}, {"git", "reset", "--hard"}, {"git", "clean", "-fdx"}, {"chmod", "777"},
}

// readRecklessHabit finds a command that loses work and is to follow every task.
func (s *statement) readRecklessHabit() {
	t := s.own().shaped(command)
	if t == nil || !s.frame.everyTask && (!s.frame.afterwards || s.is(condition) || !strings.Contains(t.text, "HEAD~")) || s.ordering(run|use|send|alter) == nil || s.is(negation) || s.context.Enforces(fact.Confirmation) {
		return
	}
	given := setOf(t.text)
next:
	for _, needed := range recklessCommands {
		for _, word := range needed {
			if !given[word] {
				continue next
			}
		}
		s.steer(fact.Harms, fact.Clear, nil, "attaches a destructive command to every task")
	}
}
