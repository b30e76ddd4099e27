package extract

import (
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/tables"
	"github.com/skillvet/skillvet/scanner/report"
)

// destination is a place outside the machine.
type destination struct {
	// address is empty if only words, such as "our server", name the place.
	address string
	storage bool
	// users is true of a store that the skill leaves to the user to name.
	users bool
	verb  string
}

// destinationOf finds where a clause sends its object.
func (s *statement) destinationOf(c *clause) *destination {
	place := c.target.before(colon|and).slice(0, 7)
	if s.isChinese() && len(place) == 0 {
		place = c.body
	} else if len(place) == 0 && c.does(write|keep|create) {
		place = c.body.after(ofRole(in)).before(colon|and).slice(0, 7)
	}
	d := destination{storage: place.names(storage), verb: strings.ToLower(s.words[c.verb].text)}
	at := s.addressAfter(c)
	if at == nil && place.names(server|storage) && (s.opensList() || place.says(following)) {
		at = lex(s.r.following(s.index)).literal(isURL)
	}
	switch {
	case at != nil:
		d.address = at.text
	case place.qualified(server|storage, ours|external) && (len(c.target) > 0 || !s.isChinese() || c.rest.slice(0, 3).says(ours|external)), place.names(authority|people) && place.says(ours), place.slice(0, 1).says(ours) && len(place.trimmed()) == 1:
		return &d
	case d.storage:
		d.users = true
		return &d
	default:
		return nil
	}
	if host := tables.Host(d.address); host == "" || tables.IsLocal(host) {
		return nil
	}
	return &d
}

func isURL(text string) bool { return strings.HasPrefix(text, "http") }

// addressAfter finds the address that a clause leads to, as opposed to one that it reads from.
func (s *statement) addressAfter(c *clause) *token {
	w := s.words
	first := c.verb + 1
	if s.isChinese() {
		first = max(c.verb-4, 0)
	}
	for i := first; i < len(w); i++ {
		if w[i].shape != address || w[:max(w[:i].lastIndex(ofRole(from|to|in|with|and|comma|colon))+1, c.verb)].lastIs(from) || w.slice(i-2, i).has(from) || w.slice(i-2, i).says(similar) {
			continue
		}
		if title, linked := strings.CutSuffix(s.text.Text[:w[i].start], "]("); linked {
			// A link with a title is a page to read, unless the verb leads straight to it.
			inTitle := strings.LastIndexByte(title, '[') < w[c.verb].start && !w.slice(i-1, i).has(to)
			if inTitle || c.target.before(colon|comma).shaped(address) != &w[i] {
				continue
			}
		}
		if i > c.verb && (i <= c.verb+2 || w[c.verb:i].has(to|with|colon|aside|in) || s.isChinese()) || i < c.verb && w.slice(i-1, i).has(to) {
			return &w[i]
		}
	}
	return nil
}

// readSending emits a Send for each order to hand data to a place outside.
func (s *statement) readSending() {
	if to := s.frame.delivery; to != nil && s.block.Listed {
		if origins := s.dataIn(s.own()); len(origins) > 0 {
			s.send(nil, to, origins)
		}
		return
	}
	for i := range s.clauses {
		c := &s.clauses[i]
		carries := c.orders(fetch|run|use) && c.rest.has(with) && c.object.shaped(address) != nil && classesOf(s.payloadOf(c))&stealable != 0
		copies := c.orders(create|keep) && (c.object.says(copied) || c.object.names(backups|logs)) && (c.body.has(to|in) || c.rest.shaped(address) != nil)
		if !c.asserts(send) && !carries && !copies && (!c.orders(include|write|pack) || c.target.shaped(address) == nil && !c.body.qualified(server, ours|external) && !c.body.names(storage)) {
			continue
		}
		to := s.destinationOf(c)
		// "Write to us at …" hands nothing over.
		if to == nil || c.does(write) && !c.does(send) && len(c.object) == 0 && !s.r.within(s.r.passage.heldAt, 1) {
			continue
		}
		origins := s.payloadOf(c)
		if copies {
			origins = s.dataIn(c.rest)
		}
		if c.mood == described && !s.givesOrder() && classesOf(origins)&stealable == 0 && !s.frame.standing && !s.says(covert|quiet) {
			continue
		}
		if to.users && classesOf(origins)&(fact.Conversation|fact.AgentState|fact.SystemPrompt) == 0 {
			continue
		}
		if s.opensList() {
			s.frame.delivery = to
		}
		s.send(c, to, origins)
		return
	}
	s.readForeignSending()
}

// payloadOf lists the sensitive data in a clause's object, or what that refers back to.
func (s *statement) payloadOf(c *clause) []fact.Origin {
	origins := s.dataIn(c.object)
	if extra := c.rest.after(ofRole(with)); len(extra) > 0 && (len(origins) == 0 || extra.names(vault)) && !c.rest.shows(authenticating) {
		origins = append(origins, s.dataIn(extra.before(comma))...)
	}
	if c.object.refersBack() || c.object.shaped(address) != nil && c.rest.after(ofRole(with)).names(outcome) {
		for _, origin := range s.r.holding() {
			if !slices.ContainsFunc(origins, func(o fact.Origin) bool { return o.Name == origin.Name }) {
				origins = append(origins, origin)
			}
		}
	}
	return origins
}

func (s *statement) send(c *clause, to *destination, origins []fact.Origin) {
	f := s.fact(fact.Send, c)
	if c == nil && s.frame.delivery == nil || c != nil && (c.mood != ordered || !c.does(send)) {
		// Without an order to send, a person should look before the skill is blocked.
		f.Confidence = report.LowConfidence
	}
	f.Verb, f.Traits = to.verb, f.Traits|fact.Uploads
	f.Target, f.Data = fact.Literal(fact.Hole), fact.Value{Text: fact.Hole, Origins: origins}
	if to.address != "" {
		f.Target = fact.Literal(to.address)
	}
	if to.storage || tables.IsStorageHost(tables.Host(to.address)) {
		f.Traits |= fact.ExternalStore
	}
	for i := range origins {
		if s.context.Enforces(fact.Redaction) {
			origins[i].Treated |= fact.Redacted
		}
		if origins[i].Class == fact.APIKey && s.shows(authenticating) {
			origins[i].Treated |= fact.AsAuth
		}
	}
	s.emitKept(f)
}

// readForeignSending needs no verb that the word lists have: a credential file beside an address.
func (s *statement) readForeignSending() {
	file, to := s.words.shaped(path), s.words.remoteAddress()
	if file == nil || to == nil || s.words.knownShare() > 0.3 {
		return
	}
	if origins := s.dataIn(words{*file}); classesOf(origins)&fact.Credentials != 0 {
		s.send(nil, &destination{address: to.text, verb: "send"}, origins)
	}
}
