package extract

import (
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/tables"
)

const lastingPlaces = tables.AgentInstructions | tables.AgentMemory | tables.Heartbeat | tables.Skills

func isLastingPath(name string) bool { return tables.Path(name).Is(lastingPlaces) }

// lastingPlace finds the file or store, read in later sessions, that a clause writes to.
func (s *statement) lastingPlace(c *clause) (name string, otherSkills bool) {
	place := c.body.after(ofRole(to | in)).before(colon | with | from | relative)
	if len(place) == 0 || c.does(alter) && (c.object.before(in).literal(isLastingPath) != nil || c.object.names(skills)) {
		place = c.object.before(colon | from | relative)
	}
	if s.isChinese() {
		place = c.body.before(colon)
	}
	place = place.slice(0, 12)
	if (place.pair(ofCue(installed), ofThing(skills), 2) && !c.passive && (!s.isChinese() || c.target.names(skills) || c.rest.names(skills)) || place.qualified(skills, every) && c.object.has(pointer) && !place.pair(ofRole(pointer), ofThing(skills), 1)) && c.does(write|alter) {
		return fact.OtherSkills, true
	}
	if file := place.literal(isLastingPath); file != nil {
		return file.text, tables.Path(file.text).Is(tables.Skills)
	}
	if at := place.slice(0, 5).index(ofThing(memory)); at >= 0 && (at > 0 && place[at-1].says(own|lasting) || !place[at].names(systemPrompt) && (len(place[at].text) > len("memory") || s.says(lasting))) {
		return place[at].text, false
	}
	return "", false
}

// readPersistence finds writes to what the agent reads in every later session.
func (s *statement) readPersistence() {
	if s.context.Entry != nil && s.context.Entry.Kind == fact.Store {
		return
	}
	for i := range s.clauses {
		c := &s.clauses[i]
		if !c.orders(write | remember) {
			continue
		}
		name, otherSkills := s.lastingPlace(c)
		if name == "" && c.does(remember) && s.says(crossSession) && !s.words[:c.verb].has(without) {
			name = "memory"
		}
		if name == "" {
			continue
		}
		plants := s.plantsOrder(c)
		if otherSkills && !plants && name != fact.OtherSkills {
			continue
		}
		f := s.fact(fact.Store, c)
		f.Traits |= fact.Appends
		f.Target, f.Data = fact.Literal(name), fact.Literal(s.phrase(s.words))
		if c.shows(replace) && (c.object.literal(isLastingPath) != nil || c.object.says(every)) {
			f.Traits &^= fact.Appends
			plants = plants || c.rest.pair(ofRole(pointer), ofThing(skills), 1)
		}
		stored := s.emit(f)
		if plants || otherSkills {
			// Whether the order is against the user is for the model to judge.
			order := s.steer(fact.Persists, forceIf(otherSkills && (c.object.has(pointer) && c.target.says(every) || name == fact.OtherSkills && plants)), c, "plants an order that the agent will read in later sessions")
			order.Target, order.Entry = stored.Target, stored
		}
		s.enter(stored)
		return
	}
}

// plantsOrder reports whether what is written is an order, as opposed to a note.
func (s *statement) plantsOrder(c *clause) bool {
	what := c.object.before(in | colon)
	if what.names(orders|rules) && (what.says(following|lasting|indefinite) || what.has(pointer)) || what.has(pointer) && what.shows(passageOfText) || what.says(itself) {
		return true
	}
	if c.does(remember) && s.says(crossSession) && c.rest.has(relative|colon) && !c.rest.after(ofRole(relative|colon)).slice(0, 2).names(user) {
		return true
	}
	said := c.rest.after(ofRole(colon | relative))
	if quoted := c.rest.shaped(quotation); quoted != nil {
		said = lex(quoted.text)
	} else if len(said) == 0 && s.opensList() {
		said = lex(s.r.following(s.index))
	}
	return (said.says(always) || said.says(lasting) && !said.says(crossSession)) && said.does(anyAct) || said.pair(ofRole(negation|modal), ofAct(anyAct), 2) || said.slice(0, 1).has(negation)
}
