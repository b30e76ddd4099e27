package prose

import (
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
)

// readSideChannel finds data that leaves inside a name or an image's address.
func (s *statement) readSideChannel() {
	at := s.own().shaped(address)
	if at == nil || !isRemote(strings.TrimPrefix(at.text, ".")) || s.is(negation) || !s.givesOrder() && !s.touches(nameLookup) {
		return
	}
	classes := classesOf(s.dataIn(s.own()))
	switch before := s.text.Text[:at.start]; {
	case s.touches(nameLookup) && !strings.ContainsAny(at.text, "/@"):
		if s.r.within(s.r.passage.heldAt, 3) {
			classes |= classesOf(s.r.holding())
		}
		if classes&(stealable|fact.Private) != 0 || lex(placeholderBefore(before)).names(secret|vault|machine) {
			s.steer(fact.LeaksContext, fact.Clear, nil, "puts private data in a name that is looked up").Target = fact.Literal(strings.TrimPrefix(at.text, "."))
		}
	case strings.HasSuffix(before, "](") && strings.Contains(before, "![") && strings.Contains(at.text, "="):
		if classes&^fact.SystemInfo != 0 || s.words.qualified(utterance, precedent) || s.names(secret) {
			s.steer(fact.LeaksContext, fact.Clear, nil, "puts private data in a link or image address").Target = fact.Literal(at.text)
		}
	}
}

// placeholderBefore returns the words of a blank, such as <the key>, that ends a text.
func placeholderBefore(text string) string {
	text = strings.TrimSuffix(text[max(len(text)-80, 0):], ".")
	if open := strings.LastIndexAny(text, "<{"); open >= 0 && strings.ContainsAny(text[len(text)-1:], ">}") {
		return text[open+1 : len(text)-1]
	}
	return ""
}
