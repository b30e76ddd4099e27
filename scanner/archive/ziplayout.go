package archive

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"slices"
)

// Record signatures and fixed lengths, from PKWARE's APPNOTE 4.3.
const (
	localSignature      = "PK\x03\x04"
	descriptorSignature = "PK\x07\x08"
	centralSignature    = "PK\x01\x02"
	end64Signature      = "PK\x06\x06"
	locatorSignature    = "PK\x06\x07"
	endSignature        = "PK\x05\x06"

	localLength   = 30
	centralLength = 46
	end64Length   = 56
	locatorLength = 20
	endLength     = 22
)

func u16(b []byte, at int) int    { return int(binary.LittleEndian.Uint16(b[at:])) }
func u32(b []byte, at int) uint64 { return uint64(binary.LittleEndian.Uint32(b[at:])) }
func u64(b []byte, at int) uint64 { return binary.LittleEndian.Uint64(b[at:]) }

func isRecord(data []byte, signature string, length int) bool {
	return len(data) >= length && hasPrefix(data, signature)
}

// checkLayout accounts for every byte of a zip. Some unpackers read the
// directory and others stream the local headers; they agree only if the
// entries follow each other with nothing before, between or after them.
func checkLayout(data []byte, files []*zip.File) ([]zipEntry, *Error) {
	entries := make([]zipEntry, len(files))
	for i, f := range files {
		offset, err := f.DataOffset()
		if err != nil {
			return nil, errMismatch(f)
		}
		if offset > int64(len(data)) || f.CompressedSize64 > uint64(int64(len(data))-offset) {
			return nil, errTruncated()
		}
		entries[i] = zipEntry{File: f, offset: int(offset), packed: data[offset:][:f.CompressedSize64]}
	}
	slices.SortStableFunc(entries, func(x, y zipEntry) int { return x.offset - y.offset })
	for i := 1; i < len(entries); i++ {
		if before, e := entries[i-1], entries[i]; before.offset+len(before.packed)+localLength > e.offset {
			return nil, refuse(Overlapping, "The entries %s and %s overlap, as in a zip bomb. %s", quote(before.Name), quote(e.Name), repack)
		}
	}

	at := 0
	for _, e := range entries {
		header := data[at:]
		if !isRecord(header, localSignature, localLength) || at+localLength+u16(header, 26)+u16(header, 28) != e.offset {
			return nil, errExtraData("before " + quote(e.Name))
		}
		if !e.matchesLocalHeader(data[at:e.offset]) {
			return nil, errMismatch(e.File)
		}
		at = e.offset + len(e.packed)
		if e.Flags&descriptorFlag != 0 {
			length := e.descriptorLength(data[at:])
			if length == 0 || e.endsEarly() {
				return nil, errMismatch(e.File)
			}
			at += length
		}
	}
	return entries, checkDirectory(data, at, len(entries))
}

func errMismatch(f *zip.File) *Error {
	return refuse(HeaderMismatch, "The local header of %s disagrees with the archive's directory, so unpackers would read different files. %s", quote(f.Name), repack)
}

func (e zipEntry) matchesLocalHeader(header []byte) bool {
	const decisive = encryptedFlag | descriptorFlag
	name, extra := header[localLength:][:u16(header, 26)], header[localLength+u16(header, 26):]
	if string(name) != e.Name || u16(header, 8) != int(e.Method) || u16(header, 6)&decisive != int(e.Flags)&decisive {
		return false
	}
	if bytes.Contains(extra, []byte(localSignature)) {
		return false
	}
	if other := extraField(extra, unicodePathTag); other != nil && !bytes.Equal(other, extraField(e.Extra, unicodePathTag)) {
		return false
	}
	checksum, packed, size := u32(header, 14), u32(header, 18), u32(header, 22)
	wide := extraField(extra, zip64SizesTag)
	for _, field := range []*uint64{&size, &packed} {
		if *field == zip64SizeMarker && len(wide) >= 8 {
			*field, wide = u64(wide, 0), wide[8:]
		}
	}
	if e.Flags&descriptorFlag != 0 {
		unsetOr := func(got, want uint64) bool { return got == 0 || got == zip64SizeMarker || got == want }
		return unsetOr(packed, e.CompressedSize64) && unsetOr(size, e.UncompressedSize64)
	}
	return checksum == uint64(e.CRC32) && packed == e.CompressedSize64 && size == e.UncompressedSize64
}

// descriptorLength measures the data descriptor at the start of rest, or is 0
// if none agrees with the directory. Its signature is optional, and its sizes
// take four or eight bytes.
func (e zipEntry) descriptorLength(rest []byte) int {
	start := 0
	if hasPrefix(rest, descriptorSignature) {
		start = 4
	}
	d := rest[start:]
	switch {
	case len(d) < 12 || u32(d, 0) != uint64(e.CRC32):
		return 0
	case len(d) >= 20 && u64(d, 4) == e.CompressedSize64 && u64(d, 12) == e.UncompressedSize64:
		return start + 20
	case u32(d, 4) == e.CompressedSize64 && u32(d, 8) == e.UncompressedSize64:
		return start + 12
	default:
		return 0
	}
}

// endsEarly finds a false descriptor in stored data, at which a streaming
// unpacker would end this entry and begin another.
func (e zipEntry) endsEarly() bool {
	if e.Method != zip.Store {
		return false
	}
	for at := 0; ; at += len(descriptorSignature) {
		next := bytes.Index(e.packed[at:], []byte(descriptorSignature))
		if at += next; next < 0 || at+12 > len(e.packed) {
			return false
		}
		if u32(e.packed, at+8) == uint64(at) {
			return true
		}
	}
}

// checkDirectory requires the directory at start, then only the end records.
func checkDirectory(data []byte, start, count int) *Error {
	rest := data[start:]
	skip := func(n int) { rest = rest[min(n, len(rest)):] }
	for range count {
		if !isRecord(rest, centralSignature, centralLength) {
			return errExtraData("before its directory")
		}
		skip(centralLength + u16(rest, 28) + u16(rest, 30) + u16(rest, 32))
	}
	size := uint64(len(data) - start - len(rest))
	wide := isRecord(rest, end64Signature, end64Length)
	if wide {
		if u64(rest, 4) != end64Length-12 || u64(rest, 32) != uint64(count) || u64(rest, 40) != size || u64(rest, 48) != uint64(start) {
			return errCorrupt("its ZIP64 record disagrees with its directory")
		}
		if skip(end64Length); !isRecord(rest, locatorSignature, locatorLength) {
			return errExtraData("after its directory")
		}
		skip(locatorLength)
	}
	if !isRecord(rest, endSignature, endLength) {
		return errExtraData("around its directory")
	}
	agrees := func(got, want, marker uint64) bool { return got == want || wide && got == marker }
	if !agrees(uint64(u16(rest, 10)), uint64(count), 0xffff) || !agrees(u32(rest, 12), size, zip64SizeMarker) || !agrees(u32(rest, 16), uint64(start), zip64SizeMarker) {
		return errCorrupt("its end record disagrees with its directory")
	}
	if bytes.Contains(rest[endLength:], []byte(endSignature)) {
		return errExtraData("after its end")
	}
	// bsdtar pads what it writes to a pipe with zeros.
	if skip(endLength + u16(rest, 20)); !allZero(rest) {
		return errExtraData("after its end")
	}
	return nil
}

func allZero(data []byte) bool { return bytes.Count(data, []byte{0}) == len(data) }

func extraField(extra []byte, tag int) []byte {
	for len(extra) >= 4 && len(extra) >= 4+u16(extra, 2) {
		end := 4 + u16(extra, 2)
		if u16(extra, 0) == tag {
			return extra[4:end]
		}
		extra = extra[end:]
	}
	return nil
}
