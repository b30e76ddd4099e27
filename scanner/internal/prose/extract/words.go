package extract

import "strings"

// words is a run of tokens.
type words []token

func (w words) does(acts act) bool      { return w.index(ofAct(acts)) >= 0 }
func (w words) names(things thing) bool { return w.index(ofThing(things)) >= 0 }
func (w words) says(cues cue) bool      { return w.index(ofCue(cues)) >= 0 }
func (w words) shows(hints hint) bool   { return w.index(ofHint(hints)) >= 0 }
func (w words) has(roles role) bool     { return w.index(ofRole(roles)) >= 0 }

// index finds the first word with any of the meanings, or returns -1.
func (w words) index(meaning sense) int {
	for i := range w {
		if w[i].shares(&meaning) {
			return i
		}
	}
	return -1
}

// shaped finds the first token of any of the shapes, or returns nil.
func (w words) shaped(shapes shape) *token {
	for i := range w {
		if w[i].shape&shapes != 0 {
			return &w[i]
		}
	}
	return nil
}

// slice is w[start:end], clamped.
func (w words) slice(start, end int) words {
	start = min(max(start, 0), len(w))
	return w[start:min(max(end, start), len(w))]
}

// before cuts the words at the first with any of the roles.
func (w words) before(roles role) words {
	if i := w.index(ofRole(roles)); i >= 0 {
		return w[:i]
	}
	return w
}

// after returns what follows the first word with any of the meanings.
func (w words) after(meaning sense) words {
	if i := w.index(meaning); i >= 0 {
		return w[i+1:]
	}
	return nil
}

// pair reports whether a word of the second meaning follows one of the first
// within reach words.
func (w words) pair(first, second sense, reach int) bool {
	for i := range w {
		if w[i].shares(&first) && w.slice(i+1, i+1+reach).index(second) >= 0 {
			return true
		}
	}
	return false
}

// qualified reports whether one of the things has one of the cues shortly before it.
func (w words) qualified(things thing, cues cue) bool {
	for i := range w {
		// One term can be both, as "external server" is, but "the remote" alone is just a name.
		if w[i].names(things) && (w.slice(i-4, i).says(cues) || w[i].says(cues) && strings.Contains(w[i].text, " ")) {
			return true
		}
	}
	return false
}

// lastIs reports whether the last word has any of the roles.
func (w words) lastIs(roles role) bool { return len(w) > 0 && w[len(w)-1].is(roles) }

// lastIndex finds the last word with any of the meanings, or returns -1.
func (w words) lastIndex(meaning sense) int {
	for i := len(w) - 1; i >= 0; i-- {
		if w[i].shares(&meaning) {
			return i
		}
	}
	return -1
}

// trimmed drops the punctuation and conjunctions at the end.
func (w words) trimmed() words {
	for w.lastIs(comma | colon | aside | and | or | turnabout | to | number) {
		w = w[:len(w)-1]
	}
	return w
}
