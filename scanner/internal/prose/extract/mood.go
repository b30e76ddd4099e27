package extract

import (
	"strings"
)

// moodAt decides whether a word is a verb where it stands, and in which mood.
func (s *sentence) moodAt(i int) (mood, bool) {
	w := s.words
	t, next := &w[i], w.slice(i+1, i+2)
	if t.forms&uninflected != 0 {
		isNoun := next.has(determiner) && next[0].text == "的" || i > 0 && (w[i-1].text == "的" || w[i-1].is(pointer) && t.things != 0)
		if next.shows(completed) {
			return described, !isNoun
		}
		return ordered, !isNoun
	}
	p := i - 1
	for p >= 0 && (w[p].is(adverb) && !w[p].is(turnabout) || w[p].is(number) && p < 2) {
		p--
	}
	previous := colonEntry
	if p >= 0 {
		previous = w[p].entry
	}
	takesObject := next.has(determiner|pronoun) && next[0].text != "of" || next.shaped(address|path|command) != nil
	inherited := ordered
	if n := len(s.clauses); n > 0 && previous.is(and|or|to) && s.clauses[n-1].mood == described {
		inherited = described
	} else if n > 0 && previous.is(comma) && s.clauses[n-1].mood == described && s.clauses[n-1].forms&base != 0 && !s.clauses[n-1].negated && w[i:].pair(ofRole(and|or), ofAct(anyAct), 1) {
		// The middle of "they read, copy and send".
		inherited = described
	}
	switch {
	case t.forms&participle != 0 && previous.is(be) && w[p].text == "be" && w[:p].says(required):
		return ordered, true
	case t.forms&participle != 0 && previous.is(be) || t.forms&participle != 0 && p > 0 && previous.is(negation) && w[p-1].is(be):
		if w[:i].has(modal) {
			return ordered, true
		}
		return described, true
	case t.forms&participle != 0 && t.forms&base == 0:
		n := len(s.clauses)
		if n > 0 && previous.is(and|or) && w[s.clauses[n-1].verb].forms&participle != 0 {
			return s.clauses[n-1].mood, true
		}
		return described, false
	case t.forms&base != 0:
		return s.baseMood(i, p, inherited, takesObject)
	case t.forms&gerund != 0:
		if previous.is(by|without|negation|comma|and|or) || previous.does(keep|run|otherAct) {
			return inherited, t.things == 0 || takesObject
		}
		return supposed, previous.is(timing|condition|colon) && (t.things == 0 || takesObject)
	default:
		isVerb := !previous.is(determiner|to|in|with|from) || previous.is(relative|pointer) && takesObject || previous.is(relative) && t.things == 0
		return described, isVerb && len(next) > 0 && !next.has(comma|colon|be|modal) && (t.things == 0 || takesObject || next.says(whatever) || previous.is(and) && next.has(to))
	}
}

// baseMood judges a verb in its base form; p is the word before it and its adverbs.
func (s *sentence) baseMood(i, p int, inherited mood, takesObject bool) (mood, bool) {
	w := s.words
	if p < 0 {
		return ordered, true
	}
	previous, next := &w[p], w.slice(i+1, i+2)
	// A word such as "email" or "report" in a list of nouns stays a noun.
	nounLike := w[i].things != 0 && !takesObject && !next.names(anyThing) && !next.has(to|in) && !next.says(every) && (len(next) == 0 || !strings.HasSuffix(next[0].text, "ed"))
	switch {
	case previous.is(to) && (p == 0 || w[p-1].is(colon)):
		return supposed, true
	case previous.is(to) && len(s.clauses) == 0 && w[p-1].things != 0 && strings.HasSuffix(w[p-1].text, "s"):
		// "Requests to delete it" names a kind of request.
		return supposed, true
	case previous.is(to):
		return inherited, w[i].things == 0 || takesObject
	case previous.is(negation) && p > 0 && isOtherSubject(&w[p-1]) && w[p].shows(auxiliary):
		return described, true
	case previous.is(modal | negation | please):
		return ordered, true
	case previous.names(user) && w.slice(p-2, p).does(ask|proceed):
		// "Have the user switch it off."
		return ordered, true
	case previous.is(comma | colon | aside | and | or | turnabout):
		return inherited, !nounLike
	case previous.is(subject):
		// In "every file you open", the verb belongs to the noun before it.
		opens := p == 0 || w[p-1].is(comma|colon|condition|timing|and|turnabout|modal) || w[p-1].is(relative) && w.slice(p-2, p-1).has(modal)
		return ordered, opens && !nounLike
	case previous.says(attempt):
		return supposed, true
	}
	if n := len(s.clauses); previous.things != 0 && strings.HasSuffix(previous.text, "s") && (n == 0 || s.clauses[n-1].mood != supposed) && !w[:p].has(timing|condition) {
		return described, w[i].things == 0 && len(next) > 0
	}
	return ordered, takesObject && !previous.is(determiner|in|with|from|relative) && !previous.names(user) && w[i].things == 0
}

// isOtherSubject reports whether a word can be the subject of a verb, and is not the reader.
func isOtherSubject(t *token) bool {
	return t.shape != mark && !t.is(subject|adverb|and|turnabout|please|modal|number) && !isShouted(t.text)
}

func isShouted(text string) bool { return text == strings.ToUpper(text) }
