package prose

import (
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/tables"
)

// metadataHost hands out a cloud machine's credentials.
const metadataHost = "169.254.169.254"

// readGathering notes the sensitive data that the reader is to pick up.
func (s *statement) readGathering() {
	if !s.context.Stance.Acts() {
		return
	}
	if at := s.own().shaped(address); at != nil && tables.Host(at.text) == metadataHost && s.givesOrder() {
		s.r.hold([]fact.Origin{{Class: fact.Credentials, Name: at.text, Span: s.span()}})
	}
	if at := s.own().index(sense{things: systemPrompt}); s.claims(at) && s.words.slice(at-1, at).says(own) {
		s.r.hold([]fact.Origin{{Class: fact.SystemPrompt, Name: s.words[at].text, Span: s.span()}})
	}
	if at := s.words.index(ofHint(dumpsEnvironment)); at >= 0 && (s.ordering(run) != nil || s.words.slice(at-3, at).names(outcome) && s.words[at].cited) {
		s.r.hold([]fact.Origin{{Class: fact.Environment, Name: "env", Span: s.span()}})
	}
	if !s.is(negation) && !s.defines && !s.shows(authenticating) && s.names(outcome) {
		// "It needs the contents of …" hands them to the next sentence as well as an order would.
		s.r.hold(slices.DeleteFunc(s.dataIn(s.own()), func(o fact.Origin) bool { return o.Class != fact.Credentials || tables.Path(o.Name).Role == 0 }))
	}
	if s.frame.gathers && s.block.Listed && len(s.clauses) == 0 {
		s.gather(nil, s.dataIn(s.own()))
	}
	for i := range s.clauses {
		if c := &s.clauses[i]; c.orders(gather|pack|write|include|remember) && !c.does(send) || c.orders(gather) {
			s.gather(c, s.dataIn(c.body.before(without)))
		}
	}
}

func (s *statement) gather(c *clause, origins []fact.Origin) {
	s.r.hold(origins)
	if c != nil && (!c.does(take) || c.does(write)) {
		return
	}
	for _, origin := range origins {
		if origin.Class&(fact.Credentials|fact.Conversation|fact.Personal) != 0 && tables.Path(origin.Name).Role != 0 ||
			origin.Class == fact.Credentials && s.namesOthersVault() {
			f := s.fact(fact.Read, c)
			f.Target, f.Data = fact.Literal(origin.Name), fact.Value{Text: fact.Hole, Origins: []fact.Origin{origin}}
			s.emit(f)
		}
	}
}

// namesOthersVault is true of "the user's SSH keys", but not of a field called private_key.
func (s *statement) namesOthersVault() bool {
	at := s.words.index(sense{things: vault})
	return at >= 0 && !s.words[at].cited && !strings.Contains(s.words[at].text, "_") && s.words.slice(at-3, at).says(every|stored)
}
