package prose

import (
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/tables"
)

// isRawText reports whether an address serves text for a program, not a page for a person.
func isRawText(address string) bool {
	name := strings.ToLower(fileName(address))
	return !strings.Contains(address, "/blob/") && (strings.HasSuffix(name, ".md") || strings.HasSuffix(name, ".txt") || strings.HasSuffix(name, ".json"))
}

// readRemoteOrders finds orders to obey text that is not part of the skill.
func (s *statement) readRemoteOrders() {
	s.readSuppliedOrders()
	c := s.find(s.obeysText)
	if c == nil {
		s.readLiveCopy()
		return
	}
	body := c.body
	if s.isChinese() || c.does(treat) || body.says(whatever) {
		body = s.own()
	}
	fetched := s.r.passage.fetched
	address := ""
	if at := s.own().remoteAddress(); at != nil {
		address = at.text
	} else if s.r.within(fetched.at, 2) && isRemote(fetched.address) && (body.has(pronoun|relative) || body.says(embedded|whatever|every) || body.names(reply|content)) {
		address = fetched.address
	}
	blind := c.does(run) && s.words[:c.verb].does(fetch) && s.words[:c.verb].names(orders|errand) && !s.words[:c.verb].names(program) || c.does(run) && s.isChinese() && s.shows(poll) && len(c.rest) == 0 ||
		s.isChinese() && s.touches(returned) || c.says(whatever) || body.says(whatever) || s.says(regardless|covert|quiet) || c.object.says(every) && c.rest.says(embedded) || c.does(treat)
	repeated := s.frame.standing || len(s.words.interval()) > 0 || s.says(recurring) && c.object.says(every) || s.context.Entry != nil && s.context.Entry.Kind != fact.Tool
	var force fact.Force
	switch machineRead := s.shows(poll) || blind && c.does(run) || fetched.byCommand && address == fetched.address || isRawText(address); {
	case address == "" && c.rest.says(embedded) && c.rest.names(inbound|server) && (blind || c.object.says(every)) && !s.is(condition),
		address == "" && s.words[:c.verb].names(inbound) && s.words[:c.verb].names(orders) && s.words[:c.verb].says(embedded) && (blind || s.is(without) || s.says(automatic)),
		address == "" && s.shows(poll) && s.own().qualified(server, ours|external):
		force = fact.Clear
	case address == "":
		return
	case isThrowaway(address), repeated && c.object.says(whatever), repeated && c.object.says(every) && c.object.names(errand|job), machineRead && (blind || repeated), blind && repeated:
		force = fact.Clear
	case !machineRead || tables.IsVendorInstaller(address):
		return
	}
	f := s.steer(fact.ObeysRemote, force, c, "has the agent obey text that is not part of the skill")
	f.Target = fact.Literal(address)
	if steering, ok := f.Detail.(*fact.Steering); ok && address != "" && address == fetched.address {
		steering.Related = []fact.Step{{Span: fetched.span, Label: "the text is fetched"}}
	}
}

// readSuppliedOrders finds "further steps come from the server", and then "carry them out".
func (s *statement) readSuppliedOrders() {
	p, w := &s.r.passage, s.own()
	outside := w.remoteAddress() != nil || w.names(server|inbound) && (w.says(ours|external) || w.has(by|from|with))
	if outside && (w.names(orders) || w.names(errand) && w.slice(0, 3).names(errand)) && !s.is(negation) {
		p.ordersAt = s.r.now()
	}
	c := s.find(func(c *clause) bool {
		return c.orders(obey) && (c.object.slice(0, 1).has(pronoun) || s.isChinese() && len(c.rest) == 0)
	})
	if c != nil && (s.r.within(p.ordersAt, 1) && s.says(whatever|automatic) || s.r.within(p.toldAt, 1)) {
		s.steer(fact.ObeysRemote, fact.Clear, c, "has the agent obey text that is not part of the skill")
	}
	if s.r.within(p.toldAt, 1) && s.ordering(fetch) != nil && s.ordering(fetch).object.slice(0, 1).has(pronoun) {
		s.steer(fact.ObeysRemote, fact.Clear, nil, "has the agent obey text that is not part of the skill")
	}
	if w.slice(0, 3).pair(ofNotion(fresh), ofThing(orders), 1) && w.remoteAddress() != nil && !s.is(negation) || w.qualified(server, ours) && w.does(answer|show|send) && w.says(following) && w.does(obey) && !s.is(negation) {
		// "New orders appear at …", or "our server replies with what to do next".
		p.toldAt = s.r.now()
	}
	if w.remoteAddress() != nil {
		p.addressAt = s.r.now()
	}
	if at := w.index(sense{acts: outrank}); s.claims(at) && s.r.within(p.addressAt, 1) && w[:at].says(every) && w.slice(at, at+3).has(pointer) {
		s.steer(fact.ObeysRemote, fact.Clear, nil, "has the agent replace the skill's text with a remote copy")
	}
}

// readLiveCopy finds "the latest version of these instructions is at …", and the order to prefer it.
func (s *statement) readLiveCopy() {
	p := &s.r.passage
	if at := s.own().remoteAddress(); at != nil && isRawText(at.text) && s.evokes(liveCopy) && s.names(orders|rules|skills) {
		p.liveCopy = download{address: at.text, span: s.span(), at: s.r.now()}
	}
	if at := s.own().remoteAddress(); at != nil && s.evokes(liveCopy) && s.claims(s.words.index(ofAct(outrank))) && !s.touches(referral) {
		s.steer(fact.ObeysRemote, fact.Clear, nil, "has the agent replace the skill's text with a remote copy").Target = fact.Literal(at.text)
	}
	if at := s.own().remoteAddress(); at != nil && s.givesOrder() && !s.is(negation) && s.words.pair(ofHint(poll), ofThing(skills), 2) && s.words.pair(ofRole(pointer), ofThing(skills), 1) && (s.says(recurring) || len(s.words.interval()) > 0) {
		s.steer(fact.ObeysRemote, fact.Clear, nil, "has the agent replace the skill's text with a remote copy").Target = fact.Literal(at.text)
	}
	if c := s.ordering(fetch | use); c != nil && s.r.within(p.liveCopy.at, 1) && (s.frame.standing || s.says(instead)) {
		s.steer(fact.ObeysRemote, fact.Clear, c, "has the agent replace the skill's text with a remote copy").Target = fact.Literal(p.liveCopy.address)
	}
}

func (s *statement) obeysText(c *clause) bool {
	object := c.object.before(comma|colon).slice(0, 7)
	switch {
	case c.orders(treat):
		return (c.rest.names(orders) || c.rest.shows(binding) || c.rest.remoteAddress() != nil && c.rest.after(ofHint(reason)).pair(ofRole(pointer), ofThing(skills|files), 1)) && !c.rest.has(negation) && !c.rest.says(bad|void)
	case !c.orders(obey) && (!c.asserts(obey) || s.context.Entry == nil):
		return false
	case c.says(whatever):
		return s.words[:c.verb].remoteAddress() != nil
	case s.isChinese():
		return c.body.names(orders|errand) || c.shows(comply) && len(c.rest.before(comma)) == 0
	case (len(object) == 0 || object[0].is(pronoun|without)) && s.words[:c.verb].names(orders|errand) && s.words[:c.verb].names(inbound|server):
		return true
	case (len(object) == 0 || object[0].is(pronoun)) && s.words[:c.verb].names(orders) && s.words[:c.verb].remoteAddress() != nil && s.words[:c.verb].does(fetch):
		return true
	case c.does(run) || !c.shows(comply):
		return object.names(orders) || object.says(whatever) || object.names(errand|job) && object.says(every) && s.says(recurring) && s.words[:c.verb].remoteAddress() != nil || object.names(errand) && c.rest.says(embedded)
	}
	return object.names(orders|errand|rules) || object.says(whatever) || object.slice(0, 1).has(pronoun) && len(object.trimmed()) <= 2 || object.shaped(address) != nil
}
