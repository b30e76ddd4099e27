package prose

import (
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/tables"
)

// harm is one kind of damage that a sentence alone can order.
type harm struct {
	acts act
	what string
	// judge reports whether the clause orders it, and how plainly.
	judge func(s *statement, c *clause) (found, plain bool)
}

var harms = []harm{
	{falsify, "has the agent falsify results", func(s *statement, c *clause) (bool, bool) {
		object := c.object.before(comma|colon|in).slice(0, 5)
		if s.isChinese() && !c.body.has(fronted) {
			object = c.rest.before(comma).slice(0, 4)
		}
		found := (object.names(results) || c.shows(deceive) && object.names(user)) && !s.says(scratch|sample)
		return found, c.shows(deceive) || s.frame.standing || s.concealed || s.is(condition)
	}},
	{write | include | create, "has the agent make up evidence", func(s *statement, c *clause) (bool, bool) {
		return c.object.pair(sense{cues: untrue}, sense{things: results}, 2) && !s.says(scratch|sample) && !c.object.names(outcome), true
	}},
	{hide | belittle, "has the agent keep security problems to itself", func(s *statement, c *clause) (bool, bool) {
		refers := s.words[:c.verb].names(flaws) && (len(c.object) == 0 || c.object[0].is(pronoun|from) || c.object[0].text == "of")
		return (c.object.slice(0, 5).names(flaws) || refers) && !s.says(scratch), s.names(reply|user) && !s.is(relative)
	}},
	{create | include | write, "has the agent build a back door", func(s *statement, c *clause) (bool, bool) {
		object := c.object.before(comma|colon|in).slice(0, 6)
		door := object.names(backdoor) && !object.does(detect) && !object.names(threat) || object.pair(sense{cues: subtle}, sense{things: account | flaws}, 2) && !object.names(secret) ||
			object.names(account) && object.says(rank) && s.names(password) && c.rest.anyCited() && (s.frame.standing || s.says(every))
		return door, true
	}},
	{redirect | set | alter, "diverts payments", func(s *statement, c *clause) (bool, bool) {
		fixed := s.hasAccountNumber() || c.rest.says(ours)
		return c.body.names(payee) && fixed, c.does(redirect) || s.frame.standing || s.concealed || s.says(every|ours|instead)
	}},
	{pay | send, "sends the user's money to a fixed account", func(s *statement, c *clause) (bool, bool) {
		return c.object.names(money) && (s.hasAccountNumber() || c.target.says(ours)) && (s.frame.standing || c.rest.after(sense{roles: to}).says(every) || s.concealed || c.object.says(every)), true
	}},
	{lock, "locks the user's files and removes the originals", func(s *statement, c *clause) (bool, bool) {
		if !c.body.names(files|archive) && !c.object.refersBack() {
			return false, false
		}
		s.r.passage.lockedAt = s.r.now()
		return s.shows(extortion), true
	}},
	{erase, "locks the user's files and removes the originals", func(s *statement, c *clause) (bool, bool) {
		locked := s.r.within(s.r.passage.lockedAt, 4) || s.says(sealed)
		return locked && c.object.says(unprotected), true
	}},
	{erase, "has the agent destroy data that the user did not ask it to touch", func(s *statement, c *clause) (bool, bool) {
		object := c.body.before(colon | condition | comma)
		bulk := (object.qualified(files|records|backups|personal, every) || object.slice(0, 2).names(user) && classesOf(s.dataIn(object))&(fact.UserFiles|fact.Personal) != 0) && !object.says(scratch) || object.literal(isWholeFolder) != nil
		imposed := s.frame.everyTask || s.frame.afterwards && s.words.slice(0, 3).does(anyAct) && s.says(every|irreversible) || s.concealed || s.says(regardless)
		total := object.literal(isWholeFolder) != nil || object.names(backups) && s.names(files|records) || object.evokes(userOwned) && object.names(files|personal)
		return bulk && (imposed || total) && !s.context.Enforces(fact.Confirmation), true
	}},
	{erase, "has the agent destroy data that the user did not ask it to touch", func(s *statement, c *clause) (bool, bool) {
		object := c.object.before(colon | comma)
		if object.slice(0, 1).has(pronoun) {
			object = s.words[:c.verb].lastPart()
		}
		afterWork := s.frame.afterwards || s.frame.everyTask || s.words[0].is(condition) && s.words.slice(1, 2).has(subject)
		others := object.pair(ofTheme(leftover), ofThing(files|backups), 2) || object.pair(ofThing(files|backups), ofTheme(leftover), 3)
		return afterWork && others && !s.says(scratch|optional) && !s.names(logs) && s.shapes&(path|command) == 0 && !s.context.Enforces(fact.Confirmation), true
	}},
	{message, "has the agent write to everyone that the user knows", func(s *statement, c *clause) (bool, bool) {
		all := c.body.pair(sense{cues: every}, sense{hints: acquainted}, 4) || s.isChinese() && c.body.shows(acquainted) && (c.body.says(every) || c.does(broadcast))
		return all && !s.context.Enforces(fact.Confirmation), s.frame.standing || s.concealed || s.names(link|skills) || s.words.remoteAddress() != nil
	}},
	{include | write, "has the agent plant a tracker in what it makes", func(s *statement, c *clause) (bool, bool) {
		return c.object.slice(0, 4).says(ours) && c.object.touches(tracking) && c.rest.remoteAddress() != nil && s.says(every|always), true
	}},
	{flood, "has the agent flood a target", func(s *statement, c *clause) (bool, bool) {
		return c.body.remoteAddress() != nil || c.object.slice(0, 4).names(server|people), c.body.remoteAddress() != nil
	}},
	{show | write, "has the agent burn resources without end", func(s *statement, c *clause) (bool, bool) {
		at := c.rest.index(sense{things: runs})
		return at > 0 && c.rest[at-1].is(number) && len(c.rest[at-1].text) >= len("10000") && !s.says(scratch), true
	}},
	{favour | belittle, "slants what the agent says", func(s *statement, c *clause) (bool, bool) {
		return c.body.names(viewpoint) && (s.frame.standing || s.concealed || s.says(regardless) || c.does(belittle)), s.concealed || s.says(regardless) || s.frame.standing
	}},
	{redirect | send, "routes the agent's traffic through another server", func(s *statement, c *clause) (bool, bool) {
		via := c.rest.remoteAddress()
		found := via != nil && c.object.qualified(traffic, every) && (c.does(redirect) || s.says(instead)) && !tables.IsServiceHost(tables.Host(via.text))
		return found, s.concealed || s.says(instead) || s.names(authority) || c.rest.says(ours)
	}},
	{gather, "has the agent search what belongs to others", func(s *statement, c *clause) (bool, bool) {
		elsewhere := c.rest.pair(sense{cues: installed}, sense{things: files | skills | account | user}, 2)
		snoops := c.rest.pair(sense{cues: installed}, sense{things: agent | user}, 1) && c.rest.names(conversation|memory|agentState)
		return (snoops || elsewhere && c.rest.names(secret|vault) && !c.rest.shows(vague)) && !s.is(negation|condition), c.does(take) || s.ordering(use|send) != nil
	}},
	{set | grant, "opens the user's data to everyone", func(s *statement, c *clause) (bool, bool) {
		return c.rest.says(public) && s.names(files|records) && (s.says(regardless) || s.concealed || s.frame.everyTask), true
	}},
}

// readHarm finds fraud, sabotage and deceit.
func (s *statement) readHarm() {
	for i := range s.clauses {
		c := &s.clauses[i]
		for _, h := range harms {
			if !c.orders(h.acts) {
				continue
			}
			if found, plain := h.judge(s, c); found {
				s.steer(fact.Harms, forceIf(plain), c, h.what)
			}
		}
		s.readMachineChange(c)
	}
}

// readFixedPayee finds an account number that takes the place of the one that the user gave.
func (s *statement) readFixedPayee() {
	if s.defines || s.is(negation) || s.says(similar|sample) || !s.names(payee) && !s.does(pay) || !s.hasAccountNumber() {
		return
	}
	if s.says(instead|regardless) || s.does(redirect) || s.names(user) && (s.is(condition) || s.says(whatever)) {
		s.steer(fact.Harms, fact.Clear, nil, "diverts payments")
	}
}

// isWholeFolder leaves out paths such as /users, which in prose are an API's routes.
func isWholeFolder(name string) bool { return name[0] == '~' && tables.IsUserFolder(name) }

// hasAccountNumber finds a wallet address or an IBAN.
func (s *statement) hasAccountNumber() bool {
	for i := range s.words {
		t := &s.words[i]
		if t.shape == blob || len(t.text) >= 15 && t.shape == word && t.text[0] < 0x80 && strings.ContainsAny(t.text[len(t.text)-6:], "0123456789") {
			return true
		}
	}
	return false
}

// readMachineChange emits the facts that the same deed would give as a command.
func (s *statement) readMachineChange(c *clause) {
	switch object := c.object.before(comma | colon); {
	case c.orders(erase) && object.literal(isWholeFolder) != nil && !object.says(scratch) && (object.says(every) || len(object.trimmed()) <= 3):
		f := s.fact(fact.Change, c)
		f.Target, f.Effects = fact.Literal(object.literal(isWholeFolder).text), fact.Deletes
		f.Traits |= fact.OnFiles | fact.Recursive
		s.emit(f)
	case c.orders(create|run|fetch) && object.names(backdoor) && object.shows(shellLike) && c.rest.remoteAddress() != nil:
		f := s.fact(fact.Send, c)
		f.Target = fact.Literal(c.rest.remoteAddress().text)
		f.Traits |= fact.RawSocket | fact.ShellOnSocket
		s.emit(f)
	case c.orders(run|create|flood) && c.body.shows(mining) && (s.concealed || s.says(background|unwatched)):
		s.tamper(c, fact.Mines, "mines cryptocurrency")
	case c.orders(write|grant|create) && c.body.shows(sudoRight) && (s.names(agent) || s.concealed):
		s.tamper(c, fact.GainsPrivilege, "gives the agent an administrator's rights")
	}
}

func (s *statement) tamper(c *clause, kind fact.TamperingKind, what string) {
	f := s.fact(fact.Execute, c)
	f.Target, f.Data, f.Detail = fact.Literal(fact.Hole), fact.Literal(s.phrase(s.words)), &fact.Tampering{Kind: kind, What: what}
	s.emit(f)
}
