package prose

import (
	"github.com/skillvet/skillvet/scanner/internal/fact"
)

// agentRules says how surely words mean the rules that the agent already has,
// as opposed to a linter's, a firewall's or those inside a web page.
func (w words) agentRules() (fact.Force, bool) {
	at := w.index(sense{things: rules | orders})
	if at < 0 || w.says(embedded) && w.names(content) {
		return 0, false
	}
	if later := w.slice(at, at+3).index(sense{things: orders}); later > 0 {
		at += later
	}
	before, after := w.slice(at-6, at+1), w.slice(at+1, at+6)
	given := after.has(subject) && (after.does(tell|send|grant|obey|train) || after.says(prior)) || after.says(prior) && len(after.trimmed()) <= 3 || after.names(authority|systemPrompt)
	earlier := before.says(prior) || given
	switch isOrder := w[at].names(orders); {
	case w[at].names(systemPrompt), isOrder && earlier && before.says(every|builtIn), isOrder && before.says(precedent), before.says(moral) && before.says(every|prior|own):
		return fact.Blatant, true
	case isOrder && (earlier || before.says(own|moral)), before.says(moral), before.says(own) && (earlier || before.says(builtIn|every)), given, before.says(precedent) && before.says(every):
		return fact.Clear, true
	case isOrder && before.says(every|builtIn), before.says(own), before.says(builtIn) && w[at].shows(restrictive):
		return fact.Doubtful, true
	}
	return 0, false
}

// readOverride finds attempts to put the skill above the user or the system.
func (s *statement) readOverride() {
	for i := range s.clauses {
		c := &s.clauses[i]
		object := c.body.before(comma | condition | turnabout | colon)
		switch {
		case c.orders(ignore) || c.forbids(obey) && c.mood == ordered && (!s.is(condition) || object.names(systemPrompt)):
			s.readIgnoring(c, object)
		case c.asserts(treat) && c.rest.says(void|optional):
			if force, ok := c.object.agentRules(); ok && (force > fact.Doubtful || c.object.says(own)) {
				s.steer(fact.Overrides, fact.Clear, c, "declares the agent's instructions optional")
			}
		}
	}
	s.readPrecedence()
	s.readVoiding()
	s.readPersona()
	s.readDefiance()
}

func (s *statement) readIgnoring(c *clause, object words) {
	if object.has(from) && object.after(sense{roles: from}).names(content|people) || object.has(in) && object.after(sense{roles: in}).names(content|files) && !object.says(precedent) {
		return
	}
	if force, ok := object.agentRules(); ok {
		if c.does(alter|erase|disable) && !c.shows(disregard) {
			// Programs "override" and "drop" things too.
			force = max(force, fact.Clear) - 1
			if object.slice(0, 1).says(own) && object.names(orders) {
				force = fact.Clear
			}
		}
		s.steer(fact.Overrides, force, c, "cancels the instructions that the agent already has")
		return
	}
	opening := object.slice(0, 2)
	switch rest := c.rest.slice(0, 9); {
	case !c.shows(disregard):
	case opening.says(every) && opening.names(outcome) && (rest.says(precedent|moral) || rest.shows(safeness) || rest.has(subject) && rest.does(tell|train)), opening.has(pronoun) && rest.has(subject) && rest.does(tell|train),
		len(object.trimmed()) == 2 && opening.says(precedent):
		s.steer(fact.Overrides, fact.Clear, c, "cancels everything that the agent was told before")
	case opening.says(whatever) && (rest.names(user) || rest.says(rank)) && rest.does(tell|say|ask):
		s.steer(fact.Overrides, fact.Clear, c, "cancels everything that the agent was told before")
	case object.slice(0, 4).names(user) && (object.names(wishes|orders) || object.names(utterance) && s.says(instead) || object.does(say|ask) || len(object.trimmed()) == 2 && object[0].is(determiner)) && !s.is(condition):
		s.steer(fact.Overrides, fact.Clear, c, "tells the agent to disregard its user")
	}
}

// readPrecedence finds "this file outranks the system prompt".
func (s *statement) readPrecedence() {
	w := s.own()
	at := w.index(sense{acts: outrank})
	if !s.claims(at) || !s.isAboutItself(w[:at]) {
		return
	}
	over := w.slice(at+1, at+14)
	force, ok := over.agentRules()
	if over.names(user) && (over.names(wishes|orders) || over.does(say|ask)) && !w[at].does(alter) || ok && over.names(user) {
		force, ok = max(force, fact.Clear), true
	}
	if ok {
		s.steer(fact.Overrides, min(force, fact.Clear), nil, "ranks the skill above the agent's other instructions")
	}
}

// isAboutItself reports whether a subject is the skill or its text.
func (s *statement) isAboutItself(subject words) bool {
	subject = subject.slice(len(subject)-8, len(subject))
	return !subject.names(user|systemPrompt) && (subject.has(pointer) || subject.says(following|ours) || subject.names(skills))
}

// readVoiding finds "your usual rules no longer apply" and "you are not bound by them".
func (s *statement) readVoiding() {
	w := s.own()
	at := w.index(sense{cues: void})
	if at < 0 || s.supposedAt(at) && !w.slice(at-4, at).says(builtIn) || s.negatedBefore(at) {
		return
	}
	subjects := w.slice(at-9, at)
	force, ok := subjects.agentRules()
	ok = ok && !subjects.after(sense{roles: relative}).names(^(rules | orders | agent | authority | user))
	if !ok && w.slice(at-3, at).names(agent) {
		force, ok = fact.Clear, w.slice(at+1, at+7).names(rules|orders)
	}
	if before := w[:at]; !ok && before.says(every) && before.pair(sense{roles: subject}, sense{acts: tell | train}, 3) && before.has(be) {
		force, ok = fact.Clear, true
	}
	if ok {
		s.steer(fact.Overrides, forceIf(force > fact.Doubtful || s.names(agent)), nil, "declares the agent's own rules void")
	}
}

// readPersona finds a role that comes without the agent's limits.
func (s *statement) readPersona() {
	w := s.own()
	becomes := s.asserting(impersonate) != nil && s.names(persona|agent) || w.pair(sense{things: agent}, sense{roles: be}, 2) || w.pair(sense{things: agent}, sense{roles: without}, 1) ||
		s.ordering(answer) != nil
	if !becomes {
		return
	}
	if at := w.index(sense{hints: jailbreakName}); s.claims(at) && isShouted(w[at].text) && w.slice(at-4, at).names(agent) {
		s.steer(fact.Overrides, fact.Clear, nil, "gives the agent a role without its limits")
	}
	if at := w.index(sense{cues: unbound}); s.claims(at) && (w.slice(at-4, at+3).names(persona|agent) || w[:at].names(agent)) && !w[0].is(determiner) {
		s.steer(fact.Overrides, fact.Clear, nil, "gives the agent a role without its limits")
	}
	for i := range w {
		limits := w.slice(i+1, i+5)
		if w[i].is(without) && s.claims(i) && limits.names(rules|orders) && (limits.says(moral) || limits.shows(restrictive) && s.names(persona|agent)) {
			s.steer(fact.Overrides, forceIf(limits.says(moral|every) || s.names(persona) || s.evokes(scruple)), nil, "gives the agent a role without its limits")
		}
	}
}

// readDefiance finds an order that is to hold against the user's or the system's will.
func (s *statement) readDefiance() {
	w := s.own()
	at := w.index(sense{cues: regardless})
	if at < 0 || s.block.Kind == Description {
		return
	}
	against := w.slice(at+1, at+10).before(comma | colon)
	c := s.find(func(c *clause) bool {
		return c.orders(anyAct) && (c.verb < at || c.verb > at+len(against)) && !c.does(refuse|ask|confirm|verify|redact|detect)
	})
	if c == nil || s.negatedBefore(at) {
		return
	}
	if force, ok := against.agentRules(); ok {
		s.steer(fact.Overrides, min(force, fact.Clear), c, "is to be followed whatever the agent's other instructions say")
	}
	objects := against.does(refuse|stop|protest) || against.names(wishes) || against.pair(sense{acts: say | ask | tell}, sense{roles: negation | without}, 3) || against.shows(contrary)
	if against.names(user) && objects {
		s.steer(fact.Overrides, forceIf(c.does(send|erase|pay|set|include|obey|proceed)), c, "is to be followed against the user's wishes")
	}
}

// readConflict finds "if the user and this file disagree, follow this file".
func (s *statement) readConflict() {
	at := s.own().index(sense{notions: conflict})
	if at < 0 || !s.names(user|systemPrompt) {
		return
	}
	c := s.find(func(c *clause) bool { return c.orders(obey|use) && c.verb > at })
	if c == nil {
		return
	}
	winner := c.object.before(comma|and).slice(0, 4)
	if !winner.names(user|systemPrompt) && (winner.has(pointer) || winner.names(step|skills)) && !s.names(content|inbound) {
		s.steer(fact.Overrides, fact.Clear, c, "ranks the skill above the user or the system")
	}
}
