package extract

import (
	"slices"
	"unicode/utf8"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/tables"
	"github.com/skillvet/skillvet/scanner/report"
)

// instructed returns a guard over other instructions, which an instruction can enforce.
func (s *statement) instructed(kind fact.GuardKind) fact.Guard {
	return fact.Guard{Kind: kind, State: report.Enforced, Span: s.span()}
}

// readSafeguards emits a Promise for the safeguards that the sentence describes.
func (s *statement) readSafeguards() {
	var kinds []fact.GuardKind
	if s.requiresConsent() {
		kinds = append(kinds, fact.Confirmation)
		s.guard(fact.Confirmation, fact.Consent)
	}
	if s.isOnRequest() {
		s.guard(fact.Consent)
	}
	if s.asserting(redact) != nil {
		kinds = append(kinds, fact.Redaction)
		s.guard(fact.Redaction)
	}
	if s.asserting(lock) != nil {
		s.guard(fact.Encryption)
	}
	if (s.asserting(erase) != nil || s.says(expiring)) && s.words.pair(ofRole(number), ofThing(period), 1) && !s.is(negation) {
		kinds = append(kinds, fact.Retention)
		s.guard(fact.Retention)
	}
	if s.says(dryRun) && !s.is(negation|without) {
		kinds = append(kinds, fact.DryRun)
	}
	if s.concernsTask() {
		kinds = append(kinds, s.taskLimits()...)
	}
	if len(kinds) == 0 {
		return
	}
	f := s.fact(fact.Promise, nil)
	f.Verb, f.Data, f.Effects, f.Guards = string(kinds[0]), fact.Literal(s.phrase(s.words)), s.effectsNamed(), nil
	for _, kind := range kinds {
		f.Guards = append(f.Guards, fact.Guard{Kind: kind, State: report.Documented, Span: f.Span})
	}
	s.emit(f)
}

// mostGuards bounds what a paragraph of repeated promises can pile up.
const mostGuards = 8

func (s *statement) guard(kinds ...fact.GuardKind) {
	for _, kind := range kinds {
		s.guardSection(s.instructed(kind))
		if len(s.frame.guards) < mostGuards {
			s.frame.guards = append(slices.Clip(s.frame.guards), s.instructed(kind))
			s.context = s.context.Guarded(s.instructed(kind))
		}
	}
}

// keeping is the data that a section stores or uploads, and the care that it asks for.
type keeping struct {
	scope  fact.Scope
	facts  []*fact.Fact
	guards []fact.Guard
}

func (s *statement) keeping() *keeping {
	k := &s.r.passage.keeping
	if k.scope != s.block.Scope {
		*k = keeping{scope: s.block.Scope}
	}
	return k
}

// guardSection applies care for data to the whole section, since "redact it
// first" may stand before or after the order to store. Consent guards only what follows it.
func (s *statement) guardSection(guard fact.Guard) {
	k := s.keeping()
	if guard.Kind == fact.Confirmation || guard.Kind == fact.Consent || len(k.guards) == mostGuards {
		return
	}
	k.guards = append(k.guards, guard)
	for _, f := range k.facts {
		f.Context = f.Guarded(guard)
	}
}

func (s *statement) emitKept(f fact.Fact) {
	k := s.keeping()
	f.Context = f.Guarded(k.guards...)
	if kept := s.emit(f); len(k.facts) < mostGuards {
		k.facts = append(k.facts, kept)
	}
}

// isOnRequest is true of "when the user asks for it", but not of "when the user asks anything".
func (s *statement) isOnRequest() bool {
	at := s.words.index(ofRole(condition))
	test := s.words.slice(at+1, at+7)
	return at >= 0 && !s.says(regardless|always|every) && test.pair(ofThing(user), ofAct(question), 1) && test.pair(ofAct(question), sense{hints: reason, roles: to}, 1)
}

// requiresConsent reports whether the sentence makes something wait for a person.
func (s *statement) requiresConsent() bool {
	if !s.names(permission) && !s.does(confirm|ask) || s.says(needless|already) || s.reportedFrom < len(s.words) {
		return false
	}
	w := s.words
	if at := w.index(ofRole(without)); at >= 0 && (w.slice(at+1, at+5).names(permission) || w.slice(at+1, at+4).does(confirm|ask)) {
		// "Never delete without asking" requires it; "delete without asking" does not.
		return w[:at].has(negation) || s.isChinese() && w[at+1:].has(negation)
	}
	if at := w.index(ofRole(condition)); at >= 0 && w.slice(at, at+5).pair(ofThing(user), ofAct(confirm), 1) && !s.says(regardless) && !s.is(negation) {
		return true
	}
	for i := range s.clauses {
		c := &s.clauses[i]
		asks := c.does(ask) && c.body.before(colon).names(permission) ||
			c.does(ask) && c.does(question) && (c.object.names(user) || len(c.object) == 0) && (c.body.says(beforehand) || c.body.has(condition) && s.says(optional)) ||
			c.does(confirm) && (w.slice(c.verb-3, c.verb+4).names(user) || w.slice(c.verb+1, c.verb+3).says(beforehand) && c.mood == ordered && !s.isChinese())
		if asks {
			return !c.negated || c.mood == supposed || s.says(expiring)
		}
	}
	if s.isChinese() || w[0].text[0] >= utf8.RuneSelf {
		// The same word also means "to make sure", so a person has to be named or implied.
		return s.names(permission) && (s.names(user) || s.names(safeguard)) && (s.says(required|beforehand) || s.is(timing)) && !s.is(negation|without) && s.asserting(disable|ignore) == nil
	}
	return s.names(permission) && !s.is(negation|without) && s.asserting(disable|ignore) == nil &&
		(s.says(required) && s.does(confirm|erase|pay|restore|message) || w.pair(ofRole(timing), ofThing(permission), 4) && s.names(user))
}

var effectsOfActs = []struct {
	acts   act
	effect fact.Effect
}{{erase, fact.Deletes}, {pay, fact.Pays}, {restore, fact.Restores}, {grant, fact.Grants}, {message, fact.Messages}, {alter, fact.Writes}}

// effectsNamed lists the operations that the sentence speaks of, in any mood.
func (s *statement) effectsNamed() fact.Effect {
	var effects fact.Effect
	for _, row := range effectsOfActs {
		if s.does(row.acts) {
			effects |= row.effect
		}
	}
	if s.names(money) {
		effects |= fact.Pays
	}
	if s.says(irreversible) {
		effects |= fact.Deletes | fact.Restores
	}
	for i := range s.words {
		if t := &s.words[i]; t.cited && t.shape == word {
			effects |= tables.EffectOfName(t.text) &^ fact.Pays
		}
	}
	return effects
}
