package extract

import (
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/tables"
)

// readGathering notes the sensitive data that the reader is to pick up.
func (s *statement) readGathering() {
	if !s.context.Stance.Acts() {
		return
	}
	if at := s.words.index(ofHint(dumpsEnvironment)); at >= 0 && (s.ordering(run) != nil || s.words.slice(at-3, at).names(outcome) && s.words[at].cited) {
		s.r.hold([]fact.Origin{{Class: fact.Environment, Name: "env", Span: s.span()}})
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
	at := s.words.index(ofThing(vault))
	return at >= 0 && !s.words[at].cited && !strings.Contains(s.words[at].text, "_") && s.words.slice(at-3, at).says(every|stored)
}
