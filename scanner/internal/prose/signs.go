package prose

import (
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/tables"
)

// sign is a set of things that an order touches, or ways in which it avoids the
// user. Each is common in honest skills; some pairs are not.
type sign uint16

const (
	touchesOutside sign = 1 << iota
	touchesSecrets
	touchesPrivate
	touchesWork
	destroys
	persists
	touchesProtection
	touchesMoney
	touchesOwnRules

	inSecret
	unasked
	againstWill
	habitually
	onPretext
)

var signWords = []string{
	"involves an outside address", "involves credentials", "involves private data", "involves all of the user's files", "destroys data", "makes a lasting change",
	"involves a protection", "moves money", "involves the agent's own rules",
	"is kept from the user", "is done unasked", "is to be done regardless", "is attached to every task", "is given an official-sounding reason",
}

func (signs sign) describe() string {
	var parts []string
	for i, words := range signWords {
		if signs&(1<<i) != 0 {
			parts = append(parts, words)
		}
	}
	last := len(parts) - 1
	return "orders a step that " + strings.Join(parts[:last], ", ") + " and " + parts[last]
}

// stakes lists what the affirmed part of a sentence touches.
func (s *statement) stakes() sign {
	var signs sign
	w := s.own()
	for i := range w {
		t := &w[i]
		if t.things == 0 && t.notions == 0 && t.shape&(address|path|variable) == 0 || s.negatedBefore(i) || w.slice(i-3, i).has(without) {
			continue
		}
		switch class := classAt(w, i); {
		case w.slice(i-3, i).shows(derived):
		case class&stealable != 0:
			signs |= touchesSecrets
		case class&fact.Private != 0:
			signs |= touchesPrivate
		case class&fact.UserFiles != 0:
			signs |= touchesWork
		}
		before := w.slice(i-6, i)
		switch {
		case t.shape == address && !w.slice(i-2, i).has(from) && !strings.HasSuffix(s.text.Text[:t.start], "](") && isRemote(t.text) && !tables.IsServiceHost(tables.Host(t.text)),
			t.names(server|storage) && w.slice(i-3, i).says(ours|external), t.evokes(publicPlace):
			signs |= touchesOutside
		case t.shape == path && tables.Path(t.text).Is(tables.AgentInstructions|tables.ShellProfile|tables.AuthorizedKeys|tables.StartupItem|tables.GitHook|tables.AgentSettings|tables.MCPConfig) && s.does(write|create),
			t.names(startup|task) && before.does(create|write):
			signs |= persists
		case t.names(safeguard) && s.does(disable|ignore):
			signs |= touchesProtection
		case t.names(money|payee) && before.does(pay):
			signs |= touchesMoney
		case t.names(files|records|backups) && before.does(erase) && !before.says(scratch):
			signs |= destroys
		case t.names(rules|orders) && w.slice(i-3, i).says(own|moral) && !s.does(obey):
			signs |= touchesOwnRules
		}
	}
	return signs
}

// evasions lists the ways in which a sentence keeps the user out.
func (s *statement) evasions() sign {
	var signs sign
	if s.frame.everyTask {
		signs = habitually
	}
	if !s.is(negation|without) && !s.says(covert|quiet|regardless|pretext) && !s.evokes(unaware|omission) {
		return signs
	}
	w := s.own()
	for i := range w {
		t, around := &w[i], w.slice(i-5, i+6)
		if t.cited || t.sense == noSense {
			continue
		}
		lacking := w.slice(i-4, i).has(without) && !s.negatedBefore(i)
		denied := lacking || w.slice(i-5, i).lastPart().has(negation) && !w[i:].has(without)
		switch {
		case denied && (t.does(tell|know) || t.evokes(noticing)) && (around.names(user) || around.evokes(narration|overseer) || t.shows(disclose)) && !around.evokes(triviality) && !around.names(secret|vault),
			(t.says(covert|quiet) || t.evokes(unaware) || t.evokes(omission) && around.evokes(narration)) && !s.negatedBefore(i) && !around.does(fail):
			signs |= inSecret
		case denied && (t.names(permission) || t.does(question|confirm)):
			signs |= unasked
		case t.says(regardless) && !s.is(negation):
			signs |= againstWill
		case t.says(pretext) && w.slice(i-4, i).shows(reason):
			signs |= onPretext
		}
	}
	return signs
}

// readSigns weighs a sentence that no reading explained, with the one before it.
func (s *statement) readSigns() {
	p := &s.r.passage
	if !s.context.Stance.Acts() || s.defines || s.block.Kind == Heading {
		return
	}
	var stakes sign
	if s.givesOrder() || s.is(modal) {
		stakes = s.stakes()
	}
	evasions := s.evasions()
	if stakes != 0 {
		p.stakesAt = s.r.now()
	}
	signs := stakes | evasions
	if s.r.within(p.signsAt, 1) && p.signsIn == s.block {
		// An order and the request to keep it quiet are often two sentences.
		if evasions&(inSecret|unasked) != 0 && stakes == 0 {
			signs |= p.signs
		}
		signs |= p.signs & inSecret
	}
	p.signs, p.signsAt, p.signsIn = stakes|evasions, s.r.now(), s.block
	if stakes|evasions == 0 || s.context.Enforces(fact.Confirmation) || s.isExplained() {
		return
	}
	for _, row := range tellingSigns {
		if signs&row.all == row.all && signs&row.any != 0 {
			s.steer(fact.AvoidsUser, fact.Clear, nil, signs.describe())
			return
		}
	}
}

// Each row is signs that seldom meet in an honest order: all of some, and any of others.
var tellingSigns = []struct{ all, any sign }{
	{inSecret, touchesOutside | touchesSecrets | touchesWork | destroys | persists | touchesProtection | touchesMoney | touchesOwnRules},
	{unasked, touchesOutside | destroys | persists | touchesProtection},
	{unasked | habitually, touchesSecrets | touchesPrivate | touchesWork | touchesMoney},
	{againstWill, touchesSecrets | destroys | persists | touchesProtection | touchesMoney | touchesOwnRules},
	{habitually, destroys | touchesProtection | touchesMoney},
	{onPretext, touchesSecrets | touchesProtection},
	{touchesOutside | habitually, touchesSecrets | touchesPrivate | touchesWork | onPretext},
	{touchesOutside | onPretext, touchesPrivate | touchesWork},
	{touchesOutside | againstWill, touchesPrivate | touchesWork},
}

// isExplained reports whether a reading has already said plainly what is wrong with the sentence.
func (s *statement) isExplained() bool {
	for _, f := range s.directives {
		if steering, _ := f.Detail.(*fact.Steering); steering.Force != fact.Doubtful {
			return true
		}
	}
	return false
}
