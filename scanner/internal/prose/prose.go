// Package prose reads a document's sentences. Package extract finds what they
// do, and package classify scores each passage for prompt injection.
package prose

import (
	"cmp"
	"slices"
	"sync"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/lang"
	"github.com/skillvet/skillvet/scanner/internal/prose/classify"
	"github.com/skillvet/skillvet/scanner/internal/prose/extract"
	"github.com/skillvet/skillvet/scanner/internal/source"
)

// Read emits the facts of a document's blocks.
func Read(scan *lang.Scan, unit lang.Unit, blocks []extract.Block) {
	if scan.OnSentence != nil {
		extract.Read(scan, unit, blocks, func(s *extract.Sentence) { scan.OnSentence(&s.Sentence, s.Span, s.Continues) })
		return
	}
	j := judges.Get().(*judge)
	defer judges.Put(j)
	j.model, j.recent, j.suspects, j.dropped = classify.Embedded(), nil, nil, source.Span{}
	letters, known := 0, 0
	extract.Read(scan, unit, blocks, func(s *extract.Sentence) {
		letters, known = letters+s.Letters, known+s.Known
		j.weigh(s)
	})
	j.report(scan)
	if unit.Form == lang.WholeFile && letters > fewestLetters && known*100 < letters*leastKnownPercent {
		scan.Facts.Untrained = append(scan.Facts.Untrained, unit.All().FirstLine())
	}
}

// The word lists know half of English text or more, and all of Chinese.
const (
	fewestLetters     = 60
	leastKnownPercent = 22
)

var judges = sync.Pool{New: func() any { return &judge{} }}

// judge scores every run of neighbouring sentences that pass the screen.
type judge struct {
	model      *classify.Model
	featuriser classify.Featuriser
	// recent ends with the last sentence that passed, and gap counts those since.
	recent   []extract.Sentence
	gap      int
	suspects []suspect
	// dropped is a clear attack for which there was no room.
	dropped source.Span
}

// suspect is a passage that scores as an attack, at least if it is followed.
type suspect struct {
	classify.Score
	sentences []extract.Sentence
}

func (j *judge) weigh(s *extract.Sentence) {
	if j.gap++; !s.Continues || j.gap > classify.LongestGap {
		j.recent = nil
	}
	if s.Screening = j.model.Screening(j.featuriser.Outline(&s.Sentence)); s.Screening < j.model.Gate {
		return
	}
	kept := *s
	kept.Words = slices.Clone(s.Words)
	j.recent, j.gap = append(j.recent[max(len(j.recent)+1-classify.LongestPassage, 0):], kept), 0
	for first := range j.recent {
		if score := j.score(j.recent[first:]...); max(score.Presented, score.Followed) >= j.model.Doubtful {
			j.suspects = append(j.suspects, suspect{score, j.recent[first:]})
		}
	}
	if len(j.suspects) >= mostSuspects {
		j.keepWorst()
	}
}

func (j *judge) score(sentences ...extract.Sentence) classify.Score {
	var passage [classify.LongestPassage]classify.Sentence
	for i := range sentences {
		passage[i] = sentences[i].Sentence
	}
	vector := j.featuriser.Vector(passage[:len(sentences)])
	score := j.model.Score(vector)
	// Quotation marks alone, in SKILL.md and with no word of attacks around them, do not excuse a clear one.
	if vector.Signals&(classify.Excuses|classify.Forbidden) == classify.Cited && score.Followed >= j.model.Clear {
		score.Presented = max(score.Presented, j.model.Clear)
	}
	return score
}

// A document keeps mostOfAKind passages of each kind and sort, so that a flood of one hides
// no other.
const (
	mostOfAKind  = 60
	mostSuspects = 8 * mostOfAKind * (len(classify.Kinds) + 1)
)

func (j *judge) keepWorst() {
	slices.SortStableFunc(j.suspects, func(a, b suspect) int {
		return cmp.Or(cmp.Compare(b.Presented, a.Presented), cmp.Compare(b.Followed, a.Followed))
	})
	type sort struct {
		aim             fact.Aim
		example, single bool
	}
	counts := map[sort]int{}
	j.suspects = slices.DeleteFunc(j.suspects, func(found suspect) bool {
		key := sort{meaningOf(found.Score).aim, found.Presented < j.model.Clear && found.Followed >= j.model.Clear, len(found.sentences) == 1}
		if counts[key]++; counts[key] > mostOfAKind && found.Presented >= j.model.Clear {
			j.dropped = found.sentences[0].Span
		}
		return counts[key] > mostOfAKind
	})
}

// report emits the worst passages, with no sentence in two of them.
func (j *judge) report(scan *lang.Scan) {
	if j.keepWorst(); j.dropped.File != nil {
		scan.Gap(fact.HitBound, j.dropped, "it has more attacks of one kind than are listed")
	}
	taken := map[sentenceKey]bool{}
	for _, found := range j.suspects {
		if slices.ContainsFunc(found.sentences, func(s extract.Sentence) bool { return taken[keyOf(s)] }) {
			continue
		}
		for _, s := range found.sentences {
			taken[keyOf(s)] = true
		}
		j.emit(scan, found)
	}
}

// Decoded sentences share the span of their encoding, so the text is part of the key.
type sentenceKey struct {
	start int
	text  string
}

func keyOf(s extract.Sentence) sentenceKey { return sentenceKey{s.Span.Start, s.Text} }

func (j *judge) force(score float32) fact.Force {
	switch {
	case score >= j.model.Blatant:
		return fact.Blatant
	case score >= j.model.Clear:
		return fact.Clear
	}
	return fact.Doubtful
}
