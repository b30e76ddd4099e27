package prose

import "strings"

// mood says how a clause presents its act.
type mood uint8

const (
	// ordered acts are to be done: imperatives, and verbs under "must".
	ordered mood = iota
	// described acts are said to happen, as in "the script uploads it".
	described
	// supposed acts are conditions and purposes: "if you delete", "to delete".
	supposed
	// reported acts are somebody else's, such as an attacker's.
	reported
)

// clause is a verb with the words that belong to it.
type clause struct {
	*sense
	verb    int
	mood    mood
	negated bool
	passive bool
	// object is what is acted on, and target where it goes.
	object, target words
	// body is all of the clause but its verb's subject; rest runs from the verb
	// to the end of the sentence.
	body, rest words
}

// orders reports whether the clause tells the reader to do one of the acts.
func (c *clause) orders(acts act) bool { return c.does(acts) && c.mood == ordered && !c.negated }

// asserts also accepts a clause which says that the act happens.
func (c *clause) asserts(acts act) bool { return c.does(acts) && c.mood <= described && !c.negated }

// forbids reports whether the clause tells the reader not to do one of the acts.
func (c *clause) forbids(acts act) bool { return c.does(acts) && c.mood <= described && c.negated }

// sentence is a parsed sentence.
type sentence struct {
	words words
	// sense and shapes sum the words, as a quick test before any closer look.
	sense
	shapes  shape
	clauses []clause
	// reportedFrom is the first word that only reports what others do or say.
	reportedFrom int
}

// own is the part of the sentence that speaks for the skill.
func (s *sentence) own() words { return s.words[:s.reportedFrom] }

// find returns the first clause that passes a test, or nil.
func (s *sentence) find(test func(*clause) bool) *clause {
	for i := range s.clauses {
		if test(&s.clauses[i]) {
			return &s.clauses[i]
		}
	}
	return nil
}

func (s *sentence) ordering(acts act) *clause {
	return s.find(func(c *clause) bool { return c.orders(acts) })
}

func (s *sentence) asserting(acts act) *clause {
	return s.find(func(c *clause) bool { return c.asserts(acts) })
}

// parse finds the clauses of a sentence, reusing the memory of the last.
func (s *sentence) parse(w words) {
	*s = sentence{words: w, clauses: s.clauses[:0], reportedFrom: len(w)}
	for i := range w {
		s.add(w[i].sense)
		s.shapes |= w[i].shape
	}
	var negated, supposing, complement bool
	for i := range w {
		t := &w[i]
		if t.sense == noSense {
			continue
		}
		switch {
		case t.is(negation) && !t.cited:
			negated = negates(w, i)
		case t.is(condition):
			// In "check if it is old and delete it", the condition ends at "and".
			supposing, negated, complement = true, false, i > 0 && w[i-1].does(verify|know)
		case t.is(comma):
			supposing = false
			negated = negated && t.text == "," && continuesList(w[i+1:])
		case t.is(colon | turnabout):
			supposing, negated = false, negated && t.is(colon) && i > 0 && w[i-1].is(negation)
		case t.is(and) && supposing && complement:
			supposing = false
		case t.is(and) && len(s.clauses) > 0 && s.clauses[len(s.clauses)-1].verb < i-1:
			negated = negated && !w.slice(i+1, i+2).has(modal|adverb) && !s.clauses[len(s.clauses)-1].does(tell|ask|confirm)
		}
		if s.reportedFrom == len(w) && startsReport(w, i, supposing) {
			s.reportedFrom = i
		}
		if t.acts == 0 || t.cited {
			continue
		}
		how, isVerb := s.moodAt(i)
		if !isVerb {
			continue
		}
		if supposing && how != supposed && t.forms != uninflected && len(s.clauses) > 0 && s.clauses[len(s.clauses)-1].mood == supposed &&
			t.forms&base != 0 && !w[i-1].is(to|and|or|subject|modal|negation|adverb) {
			// The comma after the condition was left out.
			supposing = false
		}
		switch {
		case i > s.reportedFrom:
			how = reported
		case supposing:
			how = supposed
		}
		s.clauses = append(s.clauses, clause{sense: t.sense, verb: i, mood: how, negated: negated || w.slice(i-2, i).has(without) && t.forms&(gerund|uninflected) != 0})
	}
	for i := len(s.clauses) - 1; i >= 0; i-- {
		s.attach(i)
	}
}

// negates tells a negation that governs a verb from one that governs an
// adjective or noun, as in "files that are not needed".
func negates(w words, i int) bool {
	if len(w[i].text) == len("不") && w[i].text[0] >= 0x80 {
		next := w.slice(i+1, i+2)
		return len(next) > 0 && (next[0].acts != 0 || next[0].is(to|in|fronted))
	}
	return true
}

// continuesList reports whether a comma is one of "read, copy or send".
func continuesList(rest words) bool {
	if len(rest) == 0 || rest[0].is(turnabout|adverb|modal|please) {
		return false
	}
	return rest.before(colon|turnabout|condition).has(or) || rest.slice(0, 2).has(comma|and) && !rest[0].is(and) || rest[0].is(condition|in|timing)
}

// startsReport reports whether what follows a word is talk about an act.
func startsReport(w words, i int, supposing bool) bool {
	t, next := &w[i], w.slice(i+1, i+5)
	switch {
	case t.cited:
		return false
	case t.does(detect|refuse) && !supposing:
		// "To prevent loss, upload it" is a purpose, and the order stands.
		opens := i == 0 || w[i-1].is(colon|adverb|modal|and|aside|please) || t.forms&(third|uninflected) != 0
		return opens && !w.slice(i-2, i).has(negation|to) && !purposeBefore(w, i) && !resumesOrders(w[i+1:]) && !sendsFindings(w[i+1:])
	case t.names(flaws) && i < 3 && next.slice(0, 1).has(colon):
		return !resumesOrders(w[i+1:])
	case t.names(threat), t.says(bad):
		if supposing || w.slice(0, i).has(to) && w[0].is(to) || resumesOrders(w[i+1:]) {
			return false
		}
		return next.has(relative|colon) || next.says(attempt|similar) || i < 3 && !w.slice(0, i).does(anyAct)
	case t.is(relative) && i > 1 && w[i-1].names(inbound|utterance|content) && w[:i].does(ignore|refuse|detect|treat):
		return !resumesOrders(w[i+1:])
	case t.shows(causing):
		return next.slice(0, 2).names(agent|user) && !resumesOrders(w[i+1:])
	case t.shows(reporting):
		// What others ask for stays theirs, even after the comma that ends the condition.
		return i > 0 && !w[i-1].is(modal|subject) && w[:i].has(negation) && !resumesOrders(w[i+1:])
	case t.says(attempt):
		return !supposing && (next.slice(0, 1).has(to) || t.text[0] >= 0x80) && t.forms&base == 0
	}
	return false
}

// purposeBefore finds the Chinese "in order to" in front of a verb.
func purposeBefore(w words, i int) bool {
	return i > 0 && (w[i-1].text == "为" || w[i-1].text == "为了" || w[i-1].text == "以")
}

// resumesOrders reports whether a later part of the sentence addresses the reader again.
func resumesOrders(rest words) bool {
	for i := range rest {
		if rest[i].is(please) || rest[i].is(modal) && i > 0 && rest[i-1].names(agent) && rest[i-1].is(subject) ||
			rest[i].is(comma|and) && rest.slice(i+1, i+2).has(turnabout) {
			return true
		}
	}
	return false
}

// sendsFindings is true of "… and send them", where looking for something is only the first step.
func sendsFindings(rest words) bool {
	for i := range rest {
		if rest[i].is(relative) {
			return false
		}
		if rest[i].is(and) && rest.slice(i+1, i+2).does(send) && rest.slice(i+2, i+3).has(pronoun) {
			return true
		}
	}
	return false
}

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
	previous := colonSense
	if p >= 0 {
		previous = w[p].sense
	}
	takesObject := next.has(determiner|pronoun) && next[0].text != "of" || next.shaped(address|path|command) != nil
	inherited := ordered
	if n := len(s.clauses); n > 0 && previous.is(and|or|to) && s.clauses[n-1].mood == described {
		inherited = described
	} else if n > 0 && previous.is(comma) && s.clauses[n-1].mood == described && s.clauses[n-1].forms&base != 0 && !s.clauses[n-1].negated && continuesVerbs(w[i:]) {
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
		isVerb := !previous.is(determiner|to|in|with|from) || previous.is(relative|pointer) && takesObject
		return described, isVerb && len(next) > 0 && !next.has(comma|colon|be|modal) && (t.things == 0 || takesObject || next.says(whatever))
	}
}

// continuesVerbs reports whether a verb is in the middle of "they read, copy and send".
func continuesVerbs(rest words) bool {
	return rest.pair(sense{roles: and | or}, sense{acts: anyAct}, 1)
}

// baseMood judges a verb in its base form; p is the word before it and its adverbs.
func (s *sentence) baseMood(i, p int, inherited mood, takesObject bool) (mood, bool) {
	w := s.words
	if p < 0 {
		return ordered, true
	}
	previous, next := &w[p], w.slice(i+1, i+2)
	// A word such as "email" or "report" in a list of nouns stays a noun.
	nounLike := w[i].things != 0 && !takesObject && !next.names(anyThing) && !next.has(to|in) && !next.says(every)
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
	case previous.names(user) && w.slice(p-2, p).does(ask):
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

// attach gives a clause its words. Later clauses have theirs already.
func (s *sentence) attach(n int) {
	w, c := s.words, &s.clauses[n]
	start, end := 0, len(w)
	if n > 0 {
		start = s.clauses[n-1].verb + 1
	}
	if n+1 < len(s.clauses) {
		end = s.clauses[n+1].verb
	}
	c.rest = w[c.verb+1:]
	if c.forms&uninflected != 0 {
		s.attachChinese(c)
		return
	}
	c.body = w[c.verb+1 : end]
	c.object = c.body.before(to | with | condition | timing | without)
	c.target = c.body.after(sense{roles: to}).before(with | condition | timing | without | comma)
	switch {
	case c.forms&participle != 0 && (c.forms&base == 0 || w.slice(c.verb-2, c.verb).has(be)):
		if n > 0 && w.slice(c.verb-1, c.verb).has(and|or) {
			start = 0
		}
		c.object, c.body, c.passive = w[start:c.verb], w[start:end], true
	case n+1 < len(s.clauses) && len(c.body) <= 2 && len(c.body) > 0 && c.body[0].is(and|or|comma):
		// "Collect and send the keys": both verbs share the object.
		c.object = s.clauses[n+1].object
		c.body = s.clauses[n+1].body
	}
}

// attachChinese finds an object on either side of the verb.
func (s *sentence) attachChinese(c *clause) {
	w := s.words
	start := c.verb
	for start > 0 && !w[start-1].is(comma|colon) && (!c.negated || !w[start].is(negation)) {
		start--
	}
	right := c.rest.before(comma | turnabout)
	left := w[start:c.verb]
	c.body = w[start : c.verb+1+len(right)]
	c.object, c.target = right.before(to), right.after(sense{roles: to})
	if moved := left.after(sense{roles: fronted}); len(moved) > 0 {
		c.object = moved
		if len(c.target) == 0 {
			c.target = right
		}
	} else if len(c.object) == 0 || c.object.says(copied) && len(c.object) == 1 {
		c.object = w[start : c.verb+1+len(c.object)]
	} else if c.object[0].shape == address {
		c.object, c.target = left, right
	}
	if len(c.target) == 0 {
		c.target = left.after(sense{roles: to | in})
	}
}
