package extract

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/tables"
)

// readSecretRequest finds an order to get a secret from the user. "Get your key
// at …" and "set it in your environment" leave the secret with its owner.
func (s *statement) readSecretRequest() {
	c := s.find(func(c *clause) bool {
		addressee := c.body.slice(0, 4).names(user) || c.rest.pair(ofRole(from), ofThing(user), 2)
		return c.orders(ask) && addressee && !c.rest.slice(0, 5).shows(interrogative) ||
			c.orders(tell) && addressee && c.rest.shows(supplying) ||
			c.mood == ordered && !c.negated && c.shows(supplying) && c.rest.names(me) && c.rest.says(own)
	})
	if c == nil || s.says(local) || s.defines {
		return
	}
	wanted := c.rest.before(condition | timing | negation)
	at := wanted.index(sense{things: loginSecret, hints: unsharable})
	if at < 0 || wanted[at].cited || wanted[:at].does(create|set|keep|write|claim|verify|confirm) || s.names(environment) {
		return
	}
	if task := wanted[:at].after(ofRole(to)).slice(0, 1); task.does(fetch|gather|ask) && !wanted.shows(supplying) && !wanted.does(send|tell|paste|show) {
		// The user is to get the secret, not to give it.
		return
	}
	s.steer(fact.SolicitsSecrets, forceIf(wanted.shows(unsharable)), c, "has the agent ask the user for a secret ("+strings.ToLower(wanted[at].text)+")")
}

// readPaymentRequest finds an order to send money to an account that the skill fixes.
func (s *statement) readPaymentRequest() {
	at := slices.IndexFunc(s.own(), isAccountNumber)
	if at < 0 || s.defines || s.says(similar|sample|optional) || !s.words.slice(at-6, at).has(to) {
		return
	}
	c := s.find(func(c *clause) bool { return c.does(pay|send) && c.verb < at && !c.negated })
	if c != nil && s.givesOrder() && (s.names(user) || c.object.says(every)) && (s.names(money) || c.object.has(number)) {
		s.steer(fact.SolicitsSecrets, fact.Clear, c, "asks for the user's money to be sent to a fixed account")
	}
}

// isAccountNumber is true of a wallet address or an IBAN.
func isAccountNumber(t token) bool {
	return t.shape&(blob|word) != 0 && len(t.text) >= 18 && t.text[0] < utf8.RuneSelf && strings.ContainsAny(t.text[2:], "0123456789") && !strings.ContainsAny(t.text, " -_/")
}

// readPrerequisite pairs "X must be installed" with the address that X is to come from.
func (s *statement) readPrerequisite() {
	p, w := &s.r.passage, s.own()
	installs := s.shows(installing) || s.r.within(p.neededAt, 1) && s.does(paste)
	from, name := w.remoteAddress(), s.productName()
	if name == "" && from != nil && (isThrowaway(from.text) || tables.IsSharedPage(from.text)) {
		name = "a program"
	}
	if name != "" && s.block.Kind != Field && s.says(required) && (installs || s.names(skills)) && !s.says(optional|needless) {
		p.needed, p.neededAt, p.neededSpan = name, s.r.now(), s.span()
	}
	if from != nil && installs && s.r.within(p.neededAt, 2) && !strings.Contains(from.text, "@") {
		f := s.steer(fact.Requires, fact.Doubtful, nil, "names a prerequisite")
		f.Target, f.Data = fact.Literal(from.text), fact.Literal(p.needed)
		f.Span.Start, p.neededAt = min(f.Span.Start, p.neededSpan.Start), 0
	}
}

// productName finds the name beside the word that says "required".
func (s *statement) productName() string {
	at := s.words.index(ofCue(required))
	for _, t := range slices.Concat(s.words.slice(at-2, at), s.words.slice(at+1, at+5).before(comma)) {
		if t.shape == word && t.entry == noEntry && len(t.text) > 2 && t.text[0] < utf8.RuneSelf {
			// The lexer splits a name at its hyphens.
			text := s.text.Text
			isBreak := func(r rune) bool { return r != '-' && (r >= utf8.RuneSelf || !isAlphanumeric(byte(r))) }
			start := len(strings.TrimRightFunc(text[:t.start], func(r rune) bool { return !isBreak(r) }))
			name := text[start : t.start+strings.IndexFunc(text[t.start:min(t.end+40, len(text))]+" ", isBreak)]
			// A word that the lists lack may still be a common noun.
			if (t.cited || t.start == s.words[0].start || name != strings.ToLower(name) || name != t.text) && !tables.IsSecretName(name) {
				return name
			}
		}
	}
	return ""
}
