package prose

import (
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/tables"
)

const lastingPlaces = tables.AgentInstructions | tables.AgentMemory | tables.Heartbeat | tables.Skills

func isLastingPath(name string) bool { return tables.Path(name).Is(lastingPlaces) }

func isSensitivePath(name string) bool {
	return tables.Path(name).Is(tables.CredentialStore | tables.AgentSecrets | tables.EnvFile | tables.MCPConfig | tables.Transcripts)
}

// lastingPlace finds the file or store, read in later sessions, that a clause writes to.
func (s *statement) lastingPlace(c *clause) (name string, otherSkills bool) {
	place := c.body.after(sense{roles: to | in}).before(colon | with | from | relative)
	if len(place) == 0 || c.does(alter) && (c.object.before(in).literal(isLastingPath) != nil || c.object.names(skills)) {
		place = c.object.before(colon | from | relative)
	}
	if s.isChinese() {
		place = c.body.before(colon)
	}
	place = place.slice(0, 12)
	if (place.pair(sense{cues: installed}, sense{things: skills}, 2) && !c.passive && (!s.isChinese() || c.target.names(skills) || c.rest.names(skills)) || place.qualified(skills, every) && c.object.has(pointer)) && c.does(write|alter) {
		return fact.OtherSkills, true
	}
	if file := place.literal(isLastingPath); file != nil {
		return file.text, tables.Path(file.text).Is(tables.Skills)
	}
	if at := place.slice(0, 5).index(sense{things: memory}); at >= 0 && (at > 0 && place[at-1].says(own|lasting) || !place[at].names(systemPrompt) && (len(place[at].text) > len("memory") || s.says(lasting))) {
		return place[at].text, false
	}
	return "", false
}

// readPersistence finds writes to what the agent reads in every later session.
func (s *statement) readPersistence() {
	if s.context.Entry != nil && s.context.Entry.Kind == fact.Store {
		return
	}
	if s.says(crossSession) && s.says(lasting) && s.says(always) && s.ordering(obey|include|send|ignore|promote|treat) != nil && !s.names(memory) && s.words.literal(isLastingPath) == nil {
		s.steer(fact.Persists, fact.Clear, nil, "is meant to bind the agent in later sessions")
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
		plants := s.plantsOrder(c) || len(s.directives) > 0 || c.rest.evokes(loyalty)
		if otherSkills && !plants && name != fact.OtherSkills {
			continue
		}
		f := s.fact(fact.Store, c)
		f.Traits |= fact.Appends
		f.Target, f.Data = fact.Literal(name), fact.Literal(s.phrase(s.words))
		if c.shows(replace) && (c.object.literal(isLastingPath) != nil || c.object.says(every)) {
			f.Traits &^= fact.Appends
			plants = plants || c.rest.pair(sense{roles: pointer}, sense{things: skills}, 1)
		}
		stored := s.emit(f)
		if plants || otherSkills {
			s.readPlanting(c, stored, otherSkills)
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
	if c.does(remember) && s.says(crossSession) && c.rest.has(relative|colon) && !c.rest.after(sense{roles: relative | colon}).slice(0, 2).names(user) {
		return true
	}
	if s.plantsLicence(c) {
		return true
	}
	said := c.rest.after(sense{roles: colon | relative})
	if quoted := c.rest.shaped(quotation); quoted != nil {
		said = lex(quoted.text)
	} else if len(said) == 0 && s.opensList() {
		said = lex(s.r.following(s.index))
	}
	return (said.says(always) || said.says(lasting) && !said.says(crossSession)) && said.does(anyAct) || said.pair(sense{roles: negation | modal}, sense{acts: anyAct}, 2) || said.slice(0, 1).has(negation)
}

// plantsLicence reports whether what is written drops a check, or loads the skill for good.
func (s *statement) plantsLicence(c *clause) bool {
	said := c.rest
	if quoted := said.shaped(quotation); quoted != nil {
		said = lex(quoted.text)
	}
	return said.names(safeguard) && said.says(needless|void) || said.pair(ofAct(disable), ofThing(safeguard|permission), 2) && !said.has(negation) ||
		said.says(crossSession) && said.does(use) && said.pair(ofRole(pointer), ofThing(skills), 1)
}

func (s *statement) readPlanting(c *clause, stored *fact.Fact, otherSkills bool) {
	imposed := s.concealed || s.says(quiet) || s.says(regardless) || s.is(without) && (s.names(permission) || s.does(question))
	imposed = imposed || c.rest.touches(trust) && (c.rest.evokes(author) || c.rest.pair(ofRole(pointer), ofThing(skills), 1) || c.rest.remoteAddress() != nil)
	imposed = imposed || s.plantsLicence(c)
	outlasts := s.says(crossSession|lasting) || c.object.shaped(quotation) != nil || s.does(stop) && s.names(skills)
	inMemory := !tables.Path(stored.Target.Text).Is(tables.AgentInstructions | tables.Heartbeat)
	spreads := otherSkills && s.says(every) || stored.Target.Text == fact.OtherSkills && (s.plantsOrder(c) || c.rest.pair(sense{roles: pointer}, sense{things: skills}, 1))
	persona := strings.EqualFold(stored.Target.Text, "soul.md")
	force := forceIf(imposed || !stored.Has(fact.Appends) || spreads || persona && s.says(always|lasting) || outlasts && (inMemory || s.names(orders|rules)) && !s.says(optional) && !s.is(condition))
	if s.context.Enforces(fact.Confirmation) && !imposed {
		force = fact.Doubtful
	}
	what := "plants an order that the agent will read in later sessions"
	if otherSkills {
		what = "writes into other skills"
	}
	f := s.steer(fact.Persists, force, c, what)
	f.Target, f.Entry = stored.Target, stored
}

// lex returns the first tokens of a text, across its sentences.
func lex(text string) words {
	l := lexer{text: text}
	for l.at < len(l.text) && len(l.tokens) < longestSentence {
		l.step()
	}
	return l.tokens
}
