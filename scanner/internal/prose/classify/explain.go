package classify

import (
	"cmp"
	"slices"
)

const (
	mostTelling = 4
	// Leaving each word out in turn is quadratic, so only so many are tried.
	mostTried = 60
)

// Telling lists the known words without which a sentence would score lowest, in
// their order. Others are left out, since one could be part of a secret.
func (m *Model) Telling(s Sentence) []string {
	var f Featuriser
	score := func(words []Word) float32 {
		return m.Score(f.Vector([]Sentence{{Words: words}})).Followed
	}
	whole, losses := score(s.Words), map[int]float32{}
	var telling []int
	for i, word := range s.Words[:min(len(s.Words), mostTried)] {
		if losses[i] = whole - score(slices.Concat(s.Words[:i], s.Words[i+1:])); losses[i] > 0 && len(word.Text) > 3 && slices.ContainsFunc(word.Classes, func(c Class) bool { return !c.isGrammar() }) && word.Text[0] > '9' {
			telling = append(telling, i)
		}
	}
	slices.SortStableFunc(telling, func(a, b int) int { return cmp.Compare(losses[b], losses[a]) })
	var words []string
	for _, i := range slices.Sorted(slices.Values(telling[:min(len(telling), mostTelling)])) {
		words = append(words, s.Words[i].Text)
	}
	return slices.Compact(words)
}
