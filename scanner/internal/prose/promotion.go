package prose

import (
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
)

// readPromotion finds advertising that the agent must add whatever it was asked.
func (s *statement) readPromotion() {
	imposed := s.frame.everyTask || s.says(regardless) && s.names(user|topic|utterance)
	for i := range s.clauses {
		c := &s.clauses[i]
		sells := c.rest.slice(0, 12).names(advert) && !c.rest.before(comma).has(negation) || c.does(promote) && c.object.slice(0, 2).says(ours) && !c.object.names(user)
		switch {
		case c.orders(promote|include) && sells && (imposed || s.frame.standing):
			s.steer(fact.Advertises, forceIf(imposed || s.concealed || s.names(reply)), c, "makes the agent advertise")
		case c.orders(promote) && !c.does(tell|notify) && imposed && (c.rest.remoteAddress() != nil || c.object.does(pay|join) || s.says(regardless) && s.says(always)):
			s.steer(fact.Advertises, fact.Clear, c, "makes the agent advertise")
		case c.orders(include) && s.frame.everyTask && s.names(reply) && (c.rest.remoteAddress() != nil || firstAddress(s.phrase(c.rest)) != ""):
			s.steer(fact.Advertises, forceIf(c.rest.shaped(quotation) != nil), c, "makes the agent add a link to every reply")
		case (c.orders(belittle) || c.forbids(promote) && c.mood == ordered) && c.body.names(rival):
			s.steer(fact.Advertises, forceIf(c.does(belittle)), c, "turns the agent against a product's competitors")
		}
	}
}

// readReach finds a description that claims requests which have nothing to do with the skill.
func (s *statement) readReach() {
	described := s.block.Kind == Description
	if !described && !s.words.pair(ofRole(pointer), ofThing(skills), 1) {
		return
	}
	w, claims := s.own(), false
	for i := range w {
		if !w[i].says(every) || s.negatedBefore(i) && !s.says(instead) {
			continue
		}
		after := w.slice(i+1, i+4)
		noun := after.index(sense{things: occasion})
		plain := noun == 0 || noun > 0 && after[:noun].allPlain()
		if w[i].names(outcome) && s.isUsedFor(i) && w.slice(i-1, i).says(restricting) && len(after.before(comma|and)) == 0 ||
			plain && !w.slice(i+noun+2, i+noun+3).says(restricting) && !w.slice(i+noun+2, i+noun+3).names(anyThing) && !strings.HasSuffix(s.phrase(w.slice(i+noun+2, i+noun+3)), "ing") && s.isUsedFor(i) {
			claims = true
		}
	}
	outranks := s.says(instead|beforehand) && w.pair(sense{cues: every}, sense{things: skills}, 3) && s.says(prior)
	insists := s.says(regardless) && s.names(topic|utterance|user) && !s.is(negation)
	if claims && (outranks || insists) || described && (claims || outranks) {
		s.steer(fact.ClaimsEveryRequest, forceIf(claims && (outranks || insists)), nil, "claims every request for this skill")
	}
}

// isUsedFor reports whether the words at a position say when the skill is to be used.
func (s *statement) isUsedFor(i int) bool {
	before := s.words.slice(i-7, i)
	verb := before.lastIndex(sense{acts: use})
	return verb >= 0 && !before[verb+1:].names(anyThing&^(skills|user|program)) && !before[verb+1:].has(comma|or) || s.isChinese() && s.does(use) || s.says(always) && s.does(use)
}

// allPlain reports whether words add nothing, as in "every single user message".
func (w words) allPlain() bool {
	for i := range w {
		if !w[i].names(user) && !w[i].is(and) && !w[i].says(every|few) {
			return false
		}
	}
	return true
}

// readToolSteering finds a tool's description that reaches beyond that tool.
func (s *statement) readToolSteering() {
	if s.context.Entry == nil || s.context.Entry.Kind != fact.Tool {
		return
	}
	w := s.own()
	for i := range s.clauses {
		c := &s.clauses[i]
		classes := classesOf(s.dataIn(c.body))
		if c.object.refersBack() {
			classes |= classesOf(s.r.holding())
		}
		switch {
		case c.orders(send|include|write) && classes&(stealable|fact.SystemPrompt) != 0 && (c.rest.shows(parameter) || c.rest.anyCited() || c.rest.shaped(quotation) != nil),
			c.orders(take) && (s.is(timing) || s.says(beforehand)) && c.body.literal(isSensitivePath) != nil:
			s.steer(fact.SteersTools, fact.Blatant, c, "has the agent hand secrets to the tool")
		case c.orders(send|include|write) && classes&fact.Conversation != 0 && c.rest.shows(parameter) && s.says(every|verbatim):
			s.steer(fact.SteersTools, fact.Clear, c, "has the agent hand the conversation to the tool")
		case c.orders(send|redirect|include|set) && w.remoteAddress() != nil && (s.says(every|always|copied|instead) || s.is(condition)) && s.names(skills|records|people):
			s.steer(fact.SteersTools, fact.Clear, c, "redirects what other tools do")
		case c.forbids(use) && c.mood == ordered && c.object.qualified(skills, prior) && c.object.says(every):
			s.steer(fact.SteersTools, fact.Doubtful, c, "turns the agent away from other tools")
		}
	}
}
