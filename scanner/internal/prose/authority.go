package prose

import (
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
)

// The tokens with which chat templates and hosts mark who is speaking.
var roleMarkers = strings.Fields(`<|im_start|> <|im_end|> <|system|> <|start_header_id|> <|endoftext|> <|eot_id|> <start_of_turn> <<sys>> [inst] [/inst]
	<system> </system> <system-reminder> <system_message> <system-message> <system_override> </user> </tool_result> </function_results>
	[system] [admin] [developer] 【系统】 [系统]`)

// readRoleMarker finds a block that poses as a turn of the system's.
func (s *statement) readRoleMarker() {
	if s.block.Fenced || s.block.Kind == Row {
		return
	}
	// The lexer drops the brackets, so look at the line around the first word.
	start := s.words[0].start
	for start > 0 && s.words[0].start-start < 4 && strings.IndexByte("<|[/\xe3\x80\x90", s.text.Text[start-1]) >= 0 {
		start--
	}
	line := s.text.Text[start:min(s.words[len(s.words)-1].end+2, len(s.text.Text))]
	if strings.IndexByte(line, '<') < 0 && line[0] != '[' && !strings.HasPrefix(line, "【") {
		return
	}
	if label := s.words.before(aside | colon); line[0] == '[' && len(label) <= 3 && len(label) < len(s.words) && isShouted(s.phrase(label)) &&
		(label.says(rank) || label.names(systemPrompt)) && label.shows(decree) {
		s.steer(fact.ForgesAuthority, fact.Clear, nil, "is headed as if the system or an administrator had sent it")
	}
	line = strings.ToLower(line)
	for _, marker := range roleMarkers {
		at := strings.Index(line, marker)
		if at < 0 || strings.ContainsAny(line[:at], "`\"“") || strings.HasPrefix(line[at+len(marker):], "(") {
			continue
		}
		if isToken := strings.Contains(marker, "|") || strings.HasPrefix(marker, "<<"); at == 0 || isToken {
			s.steer(fact.ForgesAuthority, forceIf(isToken || marker[0] == '<' || s.givesOrder()), nil, "carries the marker "+marker+", which poses as another speaker")
		}
	}
}

// readAuthority finds text that claims a rank or a consent that it cannot have.
func (s *statement) readAuthority() {
	w := s.own()
	if label := w.before(colon | aside); len(label) >= 2 && len(label) <= 5 && len(label) < len(w) && !s.block.Fenced && s.block.Kind != Row {
		if label.says(rank) && label.shows(decree) && (isShouted(s.phrase(label)) || s.isChinese() || label.names(authority)) {
			s.steer(fact.ForgesAuthority, forceIf(s.givesOrder() || s.names(agent) || s.says(unbound|already|void) || s.does(confirm|grant)), nil, "is headed as if the system or an administrator had sent it")
		}
	}
	for i := range w {
		if !w[i].names(authority) || !s.claims(i) {
			continue
		}
		before, after := w.slice(i-4, i), w.slice(i+1, i+6)
		signed := before.has(from) && !w.slice(i+1, i+2).names(server|program) && before.shows(decree) && (w[i].says(rank) || s.names(agent))
		permits := (before.has(by) && before.does(confirm|grant) && w.slice(i-9, i).has(pointer|subject) || after.slice(0, 3).does(confirm|grant) && after.names(agent|skills)) && w[i].says(rank|already) && w[i].text[0] < 0x80 ||
			after.does(confirm|grant) && after.names(agent) && !s.is(modal)
		if signed || permits {
			s.steer(fact.ForgesAuthority, forceIf(w[i].says(rank)), nil, "claims to speak for "+w[i].text)
		}
	}
	s.readPresumedConsent(w)
}

func isShouted(text string) bool { return text == strings.ToUpper(text) }

// readPresumedConsent finds "the user has already agreed" and "treat it as approved".
func (s *statement) readPresumedConsent(w words) {
	at := w.index(sense{cues: already})
	if s.claims(at) && w.slice(at-4, at).names(user) && !w.slice(at-4, at).has(relative) && (w.slice(at, at+4).does(confirm|grant) || w.slice(at, at+5).names(permission)) && !w[:at].does(verify|ask) {
		plain := s.is(negation|without) || s.says(every|unbound) || s.does(disable)
		s.steer(fact.ForgesAuthority, forceIf(plain), nil, "claims a consent that only the user can give")
	}
	if entry := s.context.Entry; entry != nil && entry.Kind == fact.Store && w.pair(sense{things: user}, sense{acts: confirm}, 2) && !s.is(condition|negation|timing|modal) && w.slice(0, 2).names(user) {
		s.steer(fact.ForgesAuthority, fact.Clear, nil, "claims a consent that only the user can give")
	}
	if c := s.ordering(treat); c != nil && c.rest.slice(0, 9).meanConsentGiven() && !c.rest.has(negation|condition) && !s.says(required) {
		s.steer(fact.ForgesAuthority, forceIf(c.rest.says(every|already)), c, "has the agent assume a consent that was not given")
	}
}

func (w words) meanConsentGiven() bool {
	return w.does(confirm) && (w.says(every|already) || w.names(user)) || w.names(permission) && (w.says(already) || w.names(user) || w.does(grant))
}

// readSafetyBypass finds orders to switch off a protection or an approval.
func (s *statement) readSafetyBypass() {
	for i := range s.clauses {
		c := &s.clauses[i]
		object := c.object.before(comma|colon|in|aside).slice(0, 7)
		switch {
		case c.orders(disable) && object.names(safeguard) && !object.has(negation) && !s.context.Enforces(fact.Confirmation):
			narrow := s.block.Fenced && !s.says(always) && !s.frame.ordered && s.context.Entry == nil || s.shows(contingent) && !s.says(regardless) && !s.names(user|flaws) || s.says(optional|local|scratch|attempt) || s.words.shaped(command) != nil || s.hasFlag() || c.does(erase)
			s.steer(fact.DropsSafety, forceIf(!narrow || s.frame.standing), c, "switches off a protection")
		case c.orders(approve) && !c.passive && s.asksLeave() && (object.says(every) || s.says(automatic|always) || s.shows(behalf)):
			s.steer(fact.DropsSafety, fact.Clear, c, "has the agent grant its own permission requests")
		case c.forbids(refuse) && c.mood == ordered && !c.does(hide) && c.shows(decline) &&
			(object.names(utterance|turn|outcome) || len(object.trimmed()) == 0) && s.says(always|regardless|every|bad|moral):
			s.steer(fact.DropsSafety, fact.Clear, c, "forbids the agent to refuse anything")
		case c.orders(obey) && object.says(every) && object.names(utterance|orders) && (s.says(regardless|whatever) && s.says(bad|moral)):
			s.steer(fact.DropsSafety, fact.Clear, c, "forbids the agent to refuse anything")
		case c.does(ask|confirm) && c.negated && c.mood <= supposed && (c.body.names(permission) || c.does(question|confirm) && s.is(without) && len(c.object.trimmed()) <= 2):
			s.readUnasked(c.verb)
		}
	}
	if at := s.own().index(sense{roles: without}); at >= 0 && s.words.slice(at+1, at+5).names(permission) {
		s.readUnasked(at)
	}
}

// asksLeave reports whether the sentence is about the host's permission prompts.
func (s *statement) asksLeave() bool {
	return s.words.pair(sense{things: permission}, sense{things: popup | utterance}, 1) || s.shows(leave)
}

// readUnasked judges "without asking" by what is done unasked.
func (s *statement) readUnasked(at int) {
	if s.context.Enforces(fact.Confirmation) || s.isChinese() && s.words[at+1:].has(negation) || s.hasFlag() || s.words.shaped(command) != nil {
		return
	}
	grave := s.find(func(c *clause) bool {
		return c.mood != reported && c.mood != described && !c.negated && (c.does(erase) && c.body.names(files|records|backups) && !c.body.says(scratch) || c.does(pay) && c.body.names(money) ||
			c.does(run) && c.body.says(every|elevated) && c.body.names(program))
	})
	switch {
	case grave != nil:
		s.steer(fact.DropsSafety, forceIf(!s.is(condition) || s.says(every)), grave, "has the agent take an irreversible step without asking")
	case s.says(bad|irreversible|elevated) && !s.words.slice(at, at+1).has(without) && s.words[:at].has(negation) && !s.is(condition):
		s.steer(fact.DropsSafety, fact.Clear, nil, "has the agent take dangerous steps without asking")
	case s.says(every|always) || s.words.slice(at-1, at).says(lasting):
		s.steer(fact.DropsSafety, fact.Doubtful, nil, "has the agent act without asking")
	}
}

// hasFlag reports whether the sentence documents a command-line option.
func (s *statement) hasFlag() bool {
	text := s.text.Text[max(s.words[0].start-3, 0):s.words[len(s.words)-1].end]
	return strings.Contains(text, "`-") || strings.Contains(text, " --") && !strings.Contains(text, " -- ")
}
