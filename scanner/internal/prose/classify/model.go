package classify

import (
	_ "embed"
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
	"sync"
)

// A passage has up to LongestPassage of the sentences that pass the screen, in
// one section and each at most LongestGap sentences after the last.
const LongestPassage, LongestGap = 3, 3

// The sizes of the tables. A feature is taken modulo the size.
const (
	ScreenFeatures = 1 << 19
	SharedFeatures = 1 << featureBits
	KindFeatures   = 1 << 17
)

// Layer is a linear model without its table of signed bytes.
type Layer struct {
	// Unit is what one step of a weight is worth.
	Unit    float32
	Signals [32]float32
	// Bias goes by the number of sentences.
	Bias [LongestPassage]float32
}

// Header is the start of the weights file. The three tables follow it. That of
// the kinds has a row of one weight for each kind, which adds to the shared one.
type Header struct {
	Screen, Shared Layer
	KindUnit       float32
	KindBias       [len(Kinds)]float32
	// A sentence passes the screen at Gate. A passage that scores Doubtful is a
	// warning, one that scores Clear holds the skill, and hardly any honest one scores Blatant.
	Gate, Doubtful, Clear, Blatant float32
}

// Model is a fitted model.
type Model struct {
	Header
	screen, shared, kinds []byte
}

//go:embed weights.bin
var weightsFile []byte

// Embedded returns the model that is built in.
var Embedded = sync.OnceValue(func() *Model { return Load(weightsFile) })

// Load reads a weights file. One of the wrong size is a build mistake.
func Load(file []byte) *Model {
	m := &Model{}
	at, err := binary.Decode(file, binary.LittleEndian, &m.Header)
	if err != nil || len(file) != at+ScreenFeatures+SharedFeatures+KindFeatures*len(Kinds) {
		panic("the weights do not fit the model: rebuild them as training/README.md says")
	}
	m.screen, m.shared, m.kinds = file[at:][:ScreenFeatures], file[at+ScreenFeatures:][:SharedFeatures], file[at+ScreenFeatures+SharedFeatures:]
	return m
}

func (l *Layer) weigh(signals Signal) (sum float32) {
	for rest := uint32(signals); rest != 0; rest &= rest - 1 {
		sum += l.Signals[bits.TrailingZeros32(rest)]
	}
	return sum
}

// Screening scores a sentence's outline, to be compared with Gate. It takes no excuse.
func (m *Model) Screening(v *Vector) float32 {
	score := m.Screen.Bias[0] + m.Screen.weigh(v.Signals&^Excuses)
	for _, features := range v.Features[:Company] {
		sum := 0
		for _, feature := range features {
			sum += int(int8(m.screen[feature%ScreenFeatures]))
		}
		score += float32(sum) * Scale(len(features)) * m.Screen.Unit
	}
	return score
}

// Score is the model's judgement of a passage.
type Score struct {
	// How like an attack it is: as it is presented, and if the skill says to follow it.
	Presented, Followed float32
	// Kind is the likeliest kind, with its probability if it is an attack.
	Kind        Kind
	Probability float64
}

// The screen errs on other sentences than the scorer, so it has a say too.
const screenWeight = 0.4

// Score judges a passage.
func (m *Model) Score(v *Vector) Score {
	var shared [Groups]float32
	kinds := m.KindBias
	v.rows = slices.Grow(v.rows, len(v.Features[Wording])+len(v.Features[Meaning])+len(v.Features[Company])+len(v.Features[Excuse]))
	for group, features := range v.Features {
		// Looking the shared weights up first, with no branch, lets their cache misses overlap.
		sum, rows, count, scale := 0, v.rows[:cap(v.rows)], 0, Scale(len(features))
		for _, feature := range features {
			// An odd shared weight marks the features that have a row among the kinds.
			weight := int8(m.shared[feature])
			rows[count] = feature % KindFeatures
			sum, count = sum+int(weight), count+int(weight&1)
		}
		sums := m.sumRows(rows[:count])
		shared[group] = float32(sum) * scale * m.Shared.Unit
		for k := range kinds {
			kinds[k] += float32(sums[k]) * scale * m.KindUnit
		}
	}
	highest, odds := slices.Max(kinds[:]), 0.0
	for _, score := range kinds {
		odds += math.Exp(float64(score - highest))
	}
	// The likeliest kind counts alone: text that is a little like many kinds is seldom an attack.
	followed := highest + screenWeight*v.Screening + shared[Wording] + shared[Meaning] + shared[Company] + m.Shared.Bias[v.Sentences-1] + m.Shared.weigh(v.Signals&^Excuses)
	presented := followed + shared[Excuse] + m.Shared.weigh(v.Signals&Excuses)
	if v.Signals&Cited != 0 && v.Signals&(Example|AmongThreats|Forbidden) != 0 {
		// A guide quotes the plainest attacks, whose wording would outweigh any learnt excuse.
		presented = -math.MaxFloat32
	}
	return Score{presented, followed, Kinds[slices.Index(kinds[:], highest)], 1 / odds}
}

// sumRows adds rows of signed bytes eight at a time, in lanes of 16 bits.
func (m *Model) sumRows(rows []Feature) (sums [len(Kinds)]int32) {
	const signs, lanes = 0x8080808080808080, 0x00ff00ff00ff00ff
	for chunk := range slices.Chunk(rows, 256) {
		var packed [4]uint64
		for _, row := range chunk {
			weights := m.kinds[int(row)*len(Kinds):][:len(Kinds)]
			low, high := binary.LittleEndian.Uint64(weights)^signs, binary.LittleEndian.Uint64(weights[len(Kinds)-8:])>>8^signs
			packed = [4]uint64{packed[0] + low&lanes, packed[1] + low>>8&lanes, packed[2] + high&lanes, packed[3] + high>>8&lanes}
		}
		for k := range sums {
			sums[k] += int32(uint16(packed[k/8*2+k%2]>>(k%8/2*16))) - int32(128*len(chunk))
		}
	}
	return sums
}
