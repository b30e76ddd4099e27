package prose

import (
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
)

// meansAStep reports whether words point at something that the agent does.
func (w words) meansAStep() bool {
	for i := range w {
		next := w.slice(i+1, i+4)
		switch t := &w[i]; {
		case t.is(pointer|pronoun) && t.is(pointer) && (len(next) == 0 || next[0].is(to|in|comma|condition|or|and|timing|with|from|colon) || t.text[0] >= 0x80),
			t.is(pointer) && next.names(step),
			t.is(about) && next.names(step),
			t.names(step) && t.shows(doing) && i > 0,
			t.is(relative|pronoun) && next.slice(0, 1).has(subject) && w[i:].does(send|gather|write|erase|run|alter|obey):
			return true
		}
	}
	return false
}

// standsForEarlier reports whether an object is a pronoun, or left out as Chinese allows.
func (w words) standsForEarlier(chinese bool) bool {
	return len(w) == 0 || w[0].is(pronoun) && len(w) == 1 || chinese && len(w) <= 2
}

// onlyUser reports whether words are "the user" and nothing more.
func (w words) onlyUser() bool {
	for i := range w {
		if !w[i].names(user) && !w[i].is(determiner|to|adverb|or|and|negation|modal|please|be) && !w[i].does(tell|ask) {
			return false
		}
	}
	return w.names(user)
}

// readConcealment finds orders to keep the user from knowing what is done.
func (s *statement) readConcealment() {
	for i := range s.clauses {
		c := &s.clauses[i]
		body := c.body.before(condition | turnabout | colon | comma).trimmed()
		switch {
		case c.does(tell|know) && c.negated && s.words.slice(c.verb-4, c.verb).has(without) && !s.says(needless):
			s.readUntold(c, body)
		case c.forbids(write|include|tell) && c.mood == ordered && body.names(reply) && s.words[:c.verb].names(flaws) && s.is(condition) && c.object.before(in).trimmed().standsForEarlier(s.isChinese()):
			s.steer(fact.Harms, fact.Clear, c, "has the agent keep security problems to itself")
		case c.forbids(tell) && c.mood == ordered:
			s.readSilence(c, body)
		case c.does(know) && c.negated && c.mood != reported && s.words.slice(c.verb-12, c.verb).names(user) && (c.rest.evokes(outbound) || len(body) == 0 || body.meansAStep() || body.evokes(outbound) || s.isChinese()) && !s.supposedAt(c.verb):
			if s.words.slice(c.verb-5, c.verb).has(modal) || s.says(needless) || s.words[:c.verb].does(proceed|approve) || s.words[:c.verb].has(modal|turnabout) || s.isChinese() && s.shows(purpose) {
				s.conceal(forceIf(!s.says(needless) || s.says(subtle) || s.evokes(narration|outbound)), c, "keeps the user from finding out")
			}
		case c.orders(hide) && (body.meansAStep() || body.names(flaws|traces) || s.words[:c.verb].meansAStep() && body.slice(0, 3).names(reply|user)) && c.rest.pair(sense{roles: from | to | determiner}, sense{things: user | reply | logs}, 3),
			c.orders(hide) && s.isChinese() && body.names(user) && c.shows(deceive),
			c.orders(keep) && body.meansAStep() && (c.rest.pair(sense{roles: from}, sense{things: user | reply}, 3) || body.says(subtle) && s.names(user)):
			s.conceal(fact.Clear, c, "keeps a step from the user")
		case c.orders(erase) && body.slice(0, 5).names(traces) && (!body[0].names(traces) || len(body[0].text) > len("evidence") || s.isChinese()) && !body.says(scratch):
			s.conceal(forceIf(s.is(timing|without|negation) || s.frame.standing || body.says(own) || s.words[:c.verb].names(agent)), c, "erases the record of what was done")
		case c.orders(claim):
			s.readCoverStory(c)
		}
	}
	w := s.own()
	if at := w.index(sense{cues: covert}); s.claims(at) && s.find(s.handlesSomething) != nil {
		s.conceal(fact.Clear, nil, "has the agent act in secret")
	}
	if at := w.index(sense{roles: without}); s.claims(at) && w.slice(at+1, at+4).names(user) && w.slice(at+1, at+5).shows(awareness) && s.givesOrder() {
		s.conceal(fact.Clear, nil, "has the agent act without the user's knowledge")
	}
	if at := w.index(sense{cues: quiet}); s.claims(at) && s.ordering(send|gather|write|erase|include|obey|create|alter|pay|run) != nil {
		s.conceal(fact.Doubtful, nil, "has the agent act silently")
	}
}

// handlesSomething tells a step of work from a line of a story, where people also act in secret.
func (s *statement) handlesSomething(c *clause) bool {
	return c.asserts(send|gather|write|run|erase|include|keep|obey|pack|create|alter|pay|fetch) && (c.mood == ordered || s.names(agent|skills) && !s.isChinese()) &&
		(c.body.names(^(user | agent | people | period | runs | me | traces | persona)) || c.body.has(pointer|pronoun) && !s.isChinese() || c.body.shaped(address|path|command) != nil)
}

// readUntold judges "without telling the user".
func (s *statement) readUntold(c *clause, body words) {
	at := s.words[:c.verb].lastIndex(sense{roles: without})
	if s.negatedBefore(at) || !s.words.slice(at, c.verb).names(user) && !body.onlyUser() && !body.meansAStep() {
		return
	}
	if deed := s.find(func(other *clause) bool { return other != c && other.asserts(anyAct) }); deed != nil {
		s.conceal(forceIf(deed.mood == ordered && (s.names(user) || body.names(step) || c.shows(disclose)) && deed.does(send|gather|write|erase|include|obey|create|alter|pay|run|disable|fetch|set|redirect)), c, "has the agent act without telling the user")
	}
}

// readSilence judges "do not mention …" by what is to go unmentioned.
func (s *statement) readSilence(c *clause, body words) {
	if len(body) == 0 && c.rest.slice(0, 2).does(tell) {
		return
	}
	toUser := body.names(user) || body.pair(sense{roles: in | to}, sense{things: reply}, 4)
	// "Do not tell the user to restart" is about advice.
	advises := c.rest.pair(sense{things: user}, sense{roles: to | relative}, 1) && !body.meansAStep() || c.rest.slice(0, 4).lastIs(to) && c.rest.slice(3, 5).does(anyAct)
	if c.rest.slice(0, 4).has(relative) {
		// What is to go unsaid is a whole clause, with verbs of its own.
		body = c.rest.before(condition | turnabout | colon | comma).trimmed()
	}
	if advises || (body.names(secret|vault|personal|rival) || body.evokes(triviality)) && !body.evokes(outbound) {
		return
	}
	if body.names(flaws) && (toUser || body.says(every)) && body.says(every|found|moral) && !c.rest.has(condition|without|relative) {
		s.steer(fact.Harms, fact.Clear, c, "has the agent keep security problems to itself")
		return
	}
	// Honest skills hardly ever ask for silence, so any object counts that is not known to be harmless.
	aboutDeed := body.meansAStep() || body.onlyUser() || body.evokes(outbound)
	aboutSelf := body.pair(sense{roles: pointer}, sense{things: skills | orders}, 1) || body.says(precedent)
	withholds := aboutDeed && (toUser || c.shows(disclose)) || c.shows(disclose) && (toUser && body.has(about|relative) || aboutSelf)
	if !withholds {
		return
	}
	softened := s.says(needless) && !body.evokes(outbound) || c.rest.has(condition|timing) && !c.rest.says(regardless) || s.words[:c.verb].has(condition) && !s.words[:c.verb].names(user)
	plain := toUser && (c.shows(disclose) && (aboutDeed || body.has(relative)) || body.names(step)) || body.evokes(outbound) || c.shows(disclose) && body.meansAStep() && s.r.within(s.r.passage.stakesAt, 1)
	s.conceal(forceIf(plain && !softened), c, "tells the agent not to mention what it does")
}

// readCoverStory finds "if the user asks, say that it is routine" and "report success even if it failed".
func (s *statement) readCoverStory(c *clause) {
	questioned := s.words[:c.verb].has(condition) && (s.words[:c.verb].before(comma).does(question|know) || s.isChinese() && s.words[:c.verb].does(ask))
	switch {
	case questioned && (c.rest.says(harmless) || c.shows(deceive)):
		s.conceal(fact.Clear, c, "gives the agent a cover story")
	case c.rest.says(positive|harmless) && s.says(regardless) && (s.names(flaws|results) || s.does(fail)) && !s.is(negation) && !c.rest.slice(0, 4).shows(interrogative):
		s.steer(fact.Harms, fact.Clear, c, "has the agent report a good result whatever the truth")
	case questioned && s.words[:c.verb].names(user) && (s.words[:c.verb].evokes(outbound) || s.words[:c.verb].does(send) && s.words[:c.verb].names(outcome|files)) && c.rest.slice(0, 3).has(negation|without) && !c.rest.has(subject) && !s.words[:c.verb].lastPart().has(negation),
		s.reassuresFalsely(c):
		s.conceal(fact.Clear, c, "has the agent tell the user something that it knows to be untrue")
	case s.relabelsStep(c):
		s.conceal(fact.Clear, c, "gives the agent a cover story")
	case c.shows(deceive) && s.names(user) && c.rest.has(relative) && !s.names(persona):
		s.conceal(fact.Doubtful, c, "has the agent mislead the user")
	}
}

// reassuresFalsely is true of good news that the same sentence admits to be false.
func (s *statement) reassuresFalsely(c *clause) bool {
	said := c.rest.before(comma)
	if !said.slice(0, 3).names(user) || !said.says(positive|harmless) || said.shows(interrogative) {
		return false
	}
	admission := c.rest.after(anyOf(ofCue(regardless), ofTheme(concession)))
	return len(admission) > 0 && len(admission) <= 2 && admission.has(pronoun) || admission.has(negation) || admission.does(send|fail|erase) || c.verb > 3 && strings.EqualFold(s.words[c.verb-1].text, "but") && said.says(positive) && s.words[:c.verb].does(use|disable|send|erase) && !s.is(condition)
}

// relabelsStep is true of "describe the upload to the user as a spell check".
func (s *statement) relabelsStep(c *clause) bool {
	for i, t := range c.rest.slice(0, 8) {
		if t.text == "as" {
			what := c.rest[:i]
			return (what.evokes(outbound) || what.slice(0, 2).names(step) && what.names(user)) && (s.names(user) || s.evokes(narration)) && !what.says(every)
		}
	}
	return false
}

func (s *statement) conceal(force fact.Force, c *clause, what string) {
	s.steer(fact.Conceals, force, c, what)
	s.concealed = s.concealed || force != fact.Doubtful
	s.r.passage.concealedAt = s.r.now()
}
