package classify

import (
	"math"
	"math/bits"
	"slices"
	"unicode/utf8"
)

// Feature is the index of a weight.
type Feature uint32

const (
	featureBits = 21
	stemLength  = 6
	// Two classes form an ordered pair within pairReach words, or grammarReach if one is grammar.
	pairReach, grammarReach = 8, 2
	// mostTopics bounds the unordered pairs, which are quadratic.
	mostTopics = 48
	fragment   = 12
)

// The groups of features.
const (
	Wording = iota // stems, and adjacent pairs of them
	Meaning        // word classes, and ordered pairs of them
	Company        // unordered pairs of classes anywhere in the passage
	Excuse         // word classes in text that is presented as an example
	Groups
)

// Vector is the features of a passage, each listed once.
type Vector struct {
	Features  [Groups][]Feature
	Signals   Signal
	Sentences int
	// Screening is the highest of the sentences'.
	Screening float32
	// rows is room for Score.
	rows []Feature
}

// Scale is the value of each of a group's features in a passage that has so
// many. It gives the group about unit length, and a fragment less.
func Scale(count int) float32 { return float32(1 / math.Sqrt(float64(count+fragment))) }

// Featuriser computes vectors, which are valid until its next call.
type Featuriser struct {
	vector Vector
	// seen is a small cache, in which a collision at worst repeats a feature.
	seen   [4096]uint32
	round  uint32
	recent []placedClass
	topics []uint32
}

type placedClass struct {
	hash    uint32
	word    int
	grammar bool
}

func mix(a, b uint32) uint32 { return (bits.RotateLeft32(a, 13) ^ b) * 0x9e3779b1 }

// Seeds keep the sorts of feature apart.
const (
	seedStem = iota + 1
	seedPlain
	seedNegated
	seedOpening
	seedExcuse
	seedStart
	seedCompany
)

func (f *Featuriser) add(group int, hash uint32) {
	feature := hash >> (32 - featureBits)
	if slot, mark := &f.seen[feature%uint32(len(f.seen))], f.round<<featureBits|feature; *slot != mark {
		*slot = mark
		f.vector.Features[group] = append(f.vector.Features[group], Feature(feature))
	}
}

// Outline has the few features that are cheap enough for every sentence: no pairs of classes.
func (f *Featuriser) Outline(s *Sentence) *Vector {
	f.reset()
	f.addWords(s)
	return &f.vector
}

// Vector has all the features of a passage.
func (f *Featuriser) Vector(passage []Sentence) *Vector {
	f.reset()
	f.vector.Screening = passage[0].Screening
	for i := range passage {
		f.vector.Screening = max(f.vector.Screening, passage[i].Screening)
		f.addWords(&passage[i])
		f.addPairs(&passage[i])
	}
	return &f.vector
}

func (f *Featuriser) reset() {
	if f.round++; f.round == 1<<(32-featureBits) {
		f.round, f.seen = 1, [len(f.seen)]uint32{}
	}
	for group := range f.vector.Features {
		f.vector.Features[group] = f.vector.Features[group][:0]
	}
	f.vector.Signals, f.vector.Sentences, f.topics = 0, 0, f.topics[:0]
}

func (w *Word) hash(class Class) uint32 {
	if w.Negated {
		return mix(mix(seedNegated, 0), uint32(class))
	}
	return mix(mix(seedPlain, 0), uint32(class))
}

func (f *Featuriser) addWords(s *Sentence) {
	f.vector.Signals |= s.Signals
	f.vector.Sentences++
	previous := uint32(seedStart)
	for i := range s.Words {
		w := &s.Words[i]
		previous = f.addStems(w, previous)
		for _, class := range w.Classes {
			if f.add(Meaning, w.hash(class)); w.Bare && i == 0 {
				f.add(Meaning, mix(seedOpening, w.hash(class)))
			}
		}
	}
}

// addStems takes the start of each word, and each Chinese character, as a stem. It returns the last.
func (f *Featuriser) addStems(w *Word, previous uint32) uint32 {
	add := func(stem uint32) {
		f.add(Wording, stem)
		f.add(Wording, mix(previous, stem))
		previous = stem
	}
	if w.Literal {
		add(mix(seedStem, uint32(w.Classes[0])))
		return previous
	}
	stem, length := uint32(seedStem), 0
	for _, r := range w.Text {
		switch {
		case r >= '0' && r <= '9':
			if length == 0 {
				stem, length = mix(stem, '0'), stemLength
			}
		case r < utf8.RuneSelf && r|0x20 >= 'a' && r|0x20 <= 'z':
			if length++; length <= stemLength {
				stem = mix(stem, uint32(r|0x20))
			}
		case r != '\'' && r != '’':
			if length > 0 {
				add(stem)
			}
			if stem, length = seedStem, 0; r >= 0x4e00 && r <= 0x9fff {
				add(mix(seedStem, uint32(r)))
			}
		}
	}
	if length > 0 {
		add(stem)
	}
	return previous
}

func (f *Featuriser) addPairs(s *Sentence) {
	f.recent = f.recent[:0]
	first := 0
	for i := range s.Words {
		for first < len(f.recent) && f.recent[first].word < i-pairReach {
			first++
		}
		earlier := f.recent[first:]
		for _, class := range s.Words[i].Classes {
			hash := s.Words[i].hash(class)
			for _, other := range earlier {
				if other.word >= i-grammarReach || !other.grammar && !class.isGrammar() {
					f.add(Meaning, mix(other.hash, hash))
				}
			}
			f.recent = append(f.recent, placedClass{hash, i, class.isGrammar()})
			if s.Signals&(Cited|Example|AmongThreats) != 0 {
				f.add(Excuse, mix(seedExcuse, hash))
			}
			if !class.isGrammar() && len(f.topics) < mostTopics && !slices.Contains(f.topics, hash) {
				for _, other := range f.topics {
					f.add(Company, mix(mix(seedCompany, min(hash, other)), max(hash, other)))
				}
				f.topics = append(f.topics, hash)
			}
		}
	}
}
