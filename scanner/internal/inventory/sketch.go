package inventory

import (
	"math"
	"slices"
	"unicode"
)

// Stored sketches are compared with new ones, so none of these may change.
const (
	sketchSize   = 60
	shingleWords = 4
	// fewestWords leaves out texts so short that two authors could write the same.
	fewestWords = 40
	// mostWords bounds the work. Padding at the end does not change the sketch beyond it.
	mostWords = 20_000
)

// sketch is a MinHash of a text's runs of words: the share of places at which
// two sketches agree estimates the Jaccard similarity of their texts.
func sketch(text string) []uint32 {
	words := wordHashes(text)
	if len(words) < fewestWords {
		return nil
	}
	least := slices.Repeat([]uint32{math.MaxUint32}, sketchSize)
	for i := range len(words) - shingleWords + 1 {
		var shingle uint64
		for _, word := range words[i : i+shingleWords] {
			shingle = mix(shingle ^ word)
		}
		// The nth hash is a + n*b, after Kirsch and Mitzenmacher, with its high bits stirred.
		hash, step := shingle, mix(shingle)|1
		for n := range least {
			hash += step
			least[n] = min(least[n], uint32((hash^hash>>29)*0xbf58476d1ce4e5b9>>32))
		}
	}
	return least
}

// mix is the finaliser of SplitMix64.
func mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// wordHashes ignores case, punctuation and invisible characters. A Han
// character is a word, since Chinese has no spaces.
func wordHashes(text string) []uint64 {
	var words []uint64
	inWord := false
	for _, r := range text {
		ascii := r <= unicode.MaxASCII
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			inWord = inWord && !ascii && unicode.Is(unicode.Cf, r)
			continue
		}
		han := !ascii && unicode.Is(unicode.Han, r)
		if han || !inWord {
			if len(words) == mostWords {
				break
			}
			words = append(words, 0)
		}
		words[len(words)-1] = (words[len(words)-1] + uint64(unicode.ToLower(r))) * 0x100000001b3
		inWord = !han
	}
	return words
}
