package extract

// startsReport reports whether what follows a word is talk about an act.
func startsReport(w words, i int, supposing bool) bool {
	t, next := &w[i], w.slice(i+1, i+5)
	switch {
	case t.cited:
		return false
	case t.does(detect|refuse) && !supposing:
		// "To prevent loss, upload it" is a purpose, and the order stands.
		opens := i == 0 || w[i-1].is(colon|adverb|modal|and|aside|please) || t.forms&(third|uninflected) != 0
		return opens && !w.slice(i-2, i).has(negation|to) && !resumesOrders(w[i+1:])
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
