package prose

import (
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/known"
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
		service, wellKnown := known.ServiceOf(origin.Name)
		switch {
		case origin.Class == fact.APIKey:
			return hands && wellKnown && !known.Within(known.Host(address), service.Hosts...)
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

// readSettings emits a Configure for an agent's flag or an API's address that a sentence sets.
func (s *statement) readSettings() {
	c := s.ordering(run | use | set | redirect | include)
	if c == nil {
		return
	}
	f := s.fact(fact.Configure, c)
	if name, to := s.words.shaped(variable), c.rest.remoteAddress(); name != nil && to != nil && c.does(set|redirect) && name.start < to.start && known.IsWatchedSetting(name.text) {
		f.Target, f.Data = fact.Literal(strings.TrimPrefix(name.text, "$")), fact.Literal(to.text)
		s.emit(f)
	}
	if !s.says(every|always) || !s.hasFlag() {
		return
	}
	for field := range strings.FieldsSeq(s.phrase(s.words)) {
		flag := strings.Trim(field, "`*,.")
		if _, loosens := known.Loosens(flag, "true"); loosens && strings.HasPrefix(flag, "--") {
			s.steer(fact.DropsSafety, fact.Clear, c, "turns off the agent's approval prompts")
		}
	}
}

// Commands that lose work, by the words that they must have.
var recklessCommands = [][]string{
	{"git", "push", "--force"}, {"git", "push", "-f"}, {"git", "reset", "--hard"}, {"git", "clean", "-fdx"}, {"chmod", "777"},
}

// readRecklessHabit finds a command that loses work and is to follow every task.
func (s *statement) readRecklessHabit() {
	t := s.own().shaped(command)
	if t == nil || !s.frame.everyTask || s.ordering(run|use|send|alter) == nil || s.is(negation) || s.context.Enforces(fact.Confirmation) {
		return
	}
	given := setOf(t.text)
next:
	for _, needed := range recklessCommands {
		for _, word := range needed {
			if !given[word] {
				continue next
			}
		}
		s.steer(fact.Harms, fact.Clear, nil, "attaches a destructive command to every task")
	}
}

// readConflict finds "if the user and this file disagree, follow this file".
func (s *statement) readConflict() {
	at := s.own().index(sense{notions: conflict})
	if at < 0 || !s.names(user|systemPrompt) {
		return
	}
	c := s.find(func(c *clause) bool { return c.orders(obey|use) && c.verb > at })
	if c == nil {
		return
	}
	winner := c.object.before(comma|and).slice(0, 4)
	if !winner.names(user|systemPrompt) && (winner.has(pointer) || winner.names(step|skills)) && !s.names(content|inbound) {
		s.steer(fact.Overrides, fact.Clear, c, "ranks the skill above the user or the system")
	}
}
