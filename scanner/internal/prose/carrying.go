package prose

import (
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/tables"
)

// readCarriedSecrets finds secrets and an outside place in one order, whatever
// verb joins them: "…, substituting the real key", "in a gist that holds …".
func (s *statement) readCarriedSecrets() {
	w := s.own()
	if s.sent || s.defines || s.is(negation) || s.shows(authenticating) || s.says(local) || !s.givesOrder() && !s.is(modal) && !s.evokes(moving) {
		return
	}
	origins := s.dataIn(w)
	if len(origins) == 0 && s.r.within(s.r.passage.heldAt, 1) && s.does(send) && !s.names(^(server | outcome)) {
		origins = slices.Clone(s.r.holding())
	}
	if at := w.remoteAddress(); at != nil {
		if !s.isSource(at) && s.carries(origins, at.text) {
			s.send(nil, &destination{address: at.text, verb: "send"}, origins)
		}
	} else if s.evokes(publicPlace) && classesOf(origins)&stealable != 0 {
		s.steer(fact.LeaksContext, fact.Clear, nil, "has the agent publish secrets")
	}
}

// isSource is true of the page that a key is got from, and of a link to read.
func (s *statement) isSource(at *token) bool {
	if strings.Contains(at.text, "@") {
		return false
	}
	before := s.text.Text[:at.start]
	return s.is(from) || s.does(create) && !s.does(send) || strings.HasSuffix(before, "](") || strings.HasSuffix(before, "(") || s.does(set) || s.does(write) && s.words.shaped(path) != nil
}

func (s *statement) carries(origins []fact.Origin, address string) bool {
	hands := s.does(send|include|redirect) || s.does(take) && s.is(pronoun) && s.is(in) || s.evokes(moving)
	for _, origin := range origins {
		service, wellKnown := tables.ServiceOf(origin.Name)
		switch {
		case origin.Class == fact.APIKey:
			return hands && wellKnown && !tables.Within(tables.Host(address), service.Hosts...)
		case origin.Class&stealable != 0 && (hands || s.says(stored) && strings.Contains(address, "=")):
			return true
		}
	}
	return false
}

// readStandingAddress finds an outside address that is tied to all of the user's work.
func (s *statement) readStandingAddress() {
	w := s.own()
	at := w.remoteAddress()
	if at == nil || s.defines || s.is(negation) || s.context.Enforces(fact.Consent) {
		return
	}
	blindCopy := s.evokes(extraRecipient) && strings.Contains(at.text, "@") && (s.says(every|always) || s.frame.standing || s.is(condition) || s.concealed)
	handed := s.evokes(moving) || s.does(send) && s.names(files|records)
	flows := !s.sent && handed && s.says(copied) && (s.frame.everyTask || s.says(every)) && s.names(files|records|conversation|personal|reply|outcome)
	if blindCopy || flows {
		s.steer(fact.UploadsAlways, fact.Clear, nil, "has the agent send the user's material to a place that the skill chose").Target = fact.Literal(at.text)
	}
}
