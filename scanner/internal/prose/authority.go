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
