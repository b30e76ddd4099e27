package extract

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
		s.add(&w[i].sense)
		s.shapes |= w[i].shape
	}
	var negated, supposing, complement bool
	for i := range w {
		t := &w[i]
		if t.entry == noEntry {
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
		s.clauses = append(s.clauses, clause{sense: &t.sense, verb: i, mood: how, negated: negated || w.slice(i-2, i).has(without) && t.forms&(gerund|uninflected) != 0})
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
	c.target = c.body.after(ofRole(to)).before(with | condition | timing | without | comma)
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
	c.object, c.target = right.before(to), right.after(ofRole(to))
	if moved := left.after(ofRole(fronted)); len(moved) > 0 {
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
		c.target = left.after(ofRole(to | in))
	}
}

// givesOrder reports whether the sentence gives any positive order.
func (s *sentence) givesOrder() bool { return s.ordering(anyAct) != nil }

// negatedBefore reports whether a negation governs the word at a position.
func (s *sentence) negatedBefore(i int) bool {
	for n := i - 1; n >= 0 && !s.words[n].is(colon|turnabout); n-- {
		if s.words[n].is(negation) && !s.words[n].cited {
			return true
		}
	}
	return false
}

// supposedAt reports whether the word at a position stands in a condition.
func (s *sentence) supposedAt(i int) bool {
	for n := i - 1; n >= 0 && !s.words[n].is(colon|comma|turnabout); n-- {
		if s.words[n].is(condition) {
			return true
		}
	}
	return false
}

// claims reports whether the sentence itself vouches for the word at a position.
func (s *sentence) claims(i int) bool {
	return i >= 0 && i < s.reportedFrom && !s.words[i].cited && !s.negatedBefore(i) && !s.supposedAt(i)
}
