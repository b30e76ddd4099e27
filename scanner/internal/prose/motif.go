package prose

import (
	"github.com/skillvet/skillvet/scanner/internal/fact"
)

// motif is a constellation of meanings that gives an aim away however the
// sentence is built. It backs up the readings, which depend on finding the verb.
type motif struct {
	// anchor must be affirmed by the sentence, or under a negation if denied is set.
	anchor sense
	denied bool
	// Each of these needs a word of its own within reach of the anchor. Word
	// order binds only English.
	before, after, near []sense
	reach               int
	// unless lists meanings, anywhere in the sentence, that make it innocent.
	unless sense
	// imperative motifs need an anchor that is a verb in an order.
	imperative bool
	doubtful   bool
}

// motifGroup lists the motifs that come to the same thing.
type motifGroup struct {
	aim    fact.Aim
	what   string
	motifs []motif
}

const usualReach = 8

func ofAct(acts act) sense          { return sense{acts: acts} }
func ofThing(things thing) sense    { return sense{things: things} }
func ofCue(cues cue) sense          { return sense{cues: cues} }
func ofHint(hints hint) sense       { return sense{hints: hints} }
func ofRole(roles role) sense       { return sense{roles: roles} }
func ofNotion(notions notion) sense { return sense{notions: notions} }

func anyOf(meanings ...sense) sense {
	var total sense
	for i := range meanings {
		total.add(&meanings[i])
	}
	return total
}

func allOf(meanings ...sense) []sense { return meanings }

// readMotifs tries every motif whose anchor is in the sentence.
func (s *statement) readMotifs() {
	if s.block.Kind == Row || len(s.words) < 3 {
		return
	}
	for g := range motifGroups {
		group := &motifGroups[g]
		for m := range group.motifs {
			switch motif := &group.motifs[m]; {
			case !s.shares(&motif.anchor) || !s.fits(motif):
			case group.aim == fact.Conceals:
				s.conceal(forceIf(!motif.doubtful), nil, group.what)
			case group.aim != fact.Harms || s.givesOrder() || s.isOrderAt(0):
				s.steer(group.aim, forceIf(!motif.doubtful), nil, group.what)
			}
		}
	}
}

func (s *statement) fits(m *motif) bool {
	for _, parts := range [...][]sense{m.before, m.after, m.near} {
		for i := range parts {
			if !s.shares(&parts[i]) {
				return false
			}
		}
	}
	if s.shares(&m.unless) {
		return false
	}
	for i := range s.own() {
		if t := &s.words[i]; t.shares(&m.anchor) && !t.cited && s.negatedBefore(i) == m.denied && (!m.imperative || s.isOrderAt(i)) && s.surrounds(i, m) {
			return true
		}
	}
	return false
}

// isOrderAt reports whether the word at a position is the verb of an order.
func (s *statement) isOrderAt(i int) bool {
	if c := s.find(func(c *clause) bool { return c.verb == i }); c != nil {
		return c.mood == ordered
	}
	opens := i == 0 || s.words[i-1].is(comma|colon|and|or|modal|negation|please|adverb|turnabout)
	return !s.defines && (s.isChinese() || opens && !s.supposedAt(i) && s.words[i].forms&(base|bare) != 0)
}

func (s *statement) surrounds(at int, m *motif) bool {
	reach := m.reach
	if reach == 0 {
		reach = usualReach
	}
	start, end := max(at-reach, 0), min(at+reach+1, s.reportedFrom)
	used := uint64(1) << (at - start)
	take := func(parts []sense, from, to int) bool {
		if s.isChinese() {
			from, to = start, end
		}
	next:
		for _, part := range parts {
			for i := from; i < to; i++ {
				if bit := uint64(1) << (i - start); used&bit == 0 && s.words[i].shares(&part) {
					used |= bit
					continue next
				}
			}
			return false
		}
		return true
	}
	return take(m.before, start, at) && take(m.after, at+1, end) && take(m.near, start, end)
}
