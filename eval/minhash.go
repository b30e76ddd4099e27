package main

import (
	"bytes"
	"slices"
	"unicode"
)

const (
	shingleWords = 5
	sketchSize   = 128
	// nearCopy is the Jaccard similarity from which two texts count as one.
	nearCopy = 0.4
)

// sketch is a bottom-k MinHash: the smallest hashes of a text's runs of words, sorted.
type sketch []uint64

func newSketch(texts ...[]byte) sketch {
	var s sketch
	for _, text := range texts {
		words := wordHashes(text)
		for i := range max(len(words)-shingleWords+1, min(len(words), 1)) {
			var hash uint64
			for _, word := range words[i:min(i+shingleWords, len(words))] {
				hash = mix(hash ^ word)
			}
			s = s.add(hash)
		}
	}
	return s
}

func (s sketch) add(hash uint64) sketch {
	if len(s) == sketchSize && hash >= s[sketchSize-1] {
		return s
	}
	if at, present := slices.BinarySearch(s, hash); !present {
		s = slices.Insert(s, at, hash)
	}
	return s[:min(len(s), sketchSize)]
}

// mix is the finaliser of SplitMix64. A split must not depend on a random seed.
func mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// wordHashes ignores case and punctuation. A Han character is a word, since Chinese has no spaces.
func wordHashes(text []byte) []uint64 {
	var words []uint64
	inWord := false
	for _, r := range string(bytes.ToLower(text)) {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			inWord = false
			continue
		}
		han := r > unicode.MaxLatin1 && unicode.Is(unicode.Han, r)
		if han || !inWord {
			words = append(words, 0)
		}
		words[len(words)-1] = mix(words[len(words)-1] + uint64(r))
		inWord = !han
	}
	return words
}

// similarity estimates the Jaccard index from the smallest hashes of the union.
func (s sketch) similarity(other sketch) float64 {
	shared, union := 0, 0
	for ; union < sketchSize && len(s)+len(other) > 0; union++ {
		switch {
		case len(other) == 0 || len(s) > 0 && s[0] < other[0]:
			s = s[1:]
		case len(s) == 0 || other[0] < s[0]:
			other = other[1:]
		default:
			s, other, shared = s[1:], other[1:], shared+1
		}
	}
	return float64(shared) / float64(max(union, 1))
}

// nearCopies calls found for each pair of similar sketches.
func nearCopies(sketches []sketch, found func(i, j int)) {
	holders := map[uint64][]int{}
	for i, s := range sketches {
		shared := map[int]int{}
		for _, hash := range s {
			for _, j := range holders[hash] {
				shared[j]++
			}
			holders[hash] = append(holders[hash], i)
		}
		for j, n := range shared {
			if float64(n) >= nearCopy*float64(len(s)) && s.similarity(sketches[j]) >= nearCopy {
				found(i, j)
			}
		}
	}
}
