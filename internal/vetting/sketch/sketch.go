// Package sketch stores and compares the MinHash in a report.Inventory.
package sketch

import (
	"encoding/binary"
	"hash/fnv"
	"slices"
)

// Near is the least similarity of a near copy: half of all runs of four words are in both texts.
const Near = 0.5

// bandRows splits 60 hashes into 20 bands. Two sketches of similarity s share
// one with probability 1-(1-s³)²⁰: 0.93 at 0.5, 0.99 at 0.6 and 0.02 at 0.1.
const bandRows = 3

// Pack is the stored form of a sketch.
func Pack(sketch []uint32) []byte {
	packed := make([]byte, 0, 4*len(sketch))
	for _, hash := range sketch {
		packed = binary.BigEndian.AppendUint32(packed, hash)
	}
	return packed
}

// Bands lists the keys under which a packed sketch is indexed. They are stored, so this may not change.
func Bands(packed []byte) (bands []int64) {
	for band := range slices.Chunk(packed, 4*bandRows) {
		hash := fnv.New64a()
		hash.Write([]byte{byte(len(bands))})
		hash.Write(band)
		bands = append(bands, int64(hash.Sum64()))
	}
	return bands
}

// Similarity estimates, from 0 to 1, how much two texts share.
func Similarity(a, b []byte) float64 {
	if len(a) == 0 || len(a) != len(b) {
		return 0
	}
	same := 0
	for i := 0; i < len(a); i += 4 {
		if [4]byte(a[i:]) == [4]byte(b[i:]) {
			same++
		}
	}
	return float64(4*same) / float64(len(a))
}
