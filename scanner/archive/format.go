package archive

import (
	"bytes"
	"strconv"
	"strings"
)

type format string

const (
	notArchive  format = ""
	zipFormat   format = "zip"
	tarFormat   format = "tar"
	gzipFormat  format = "gzip"
	bzip2Format format = "bzip2"
)

var signatures = []struct {
	prefix string
	format format
}{
	{localSignature, zipFormat},
	{endSignature, zipFormat},
	{"\x1f\x8b\x08", gzipFormat},
	{"\xfd7zXZ\x00", "xz"},
	{"7z\xbc\xaf\x27\x1c", "7z"},
	{"Rar!\x1a\x07", "RAR"},
	{"\x28\xb5\x2f\xfd", "Zstandard"},
	{"\x04\x22\x4d\x18", "LZ4"},
	{"MSCF\x00\x00\x00\x00", "cabinet"},
}

func hasPrefix(data []byte, prefix string) bool {
	return len(data) >= len(prefix) && string(data[:len(prefix)]) == prefix
}

// detect tells an archive's format from its content.
func detect(data []byte) format {
	for _, s := range signatures {
		if hasPrefix(data, s.prefix) {
			return s.format
		}
	}
	switch {
	case isTar(data):
		return tarFormat
	case hasPrefix(data, "BZh") && len(data) > 4 && hasPrefix(data[4:], "1AY&SY"):
		return bzip2Format
	case endsWithZip(data):
		return zipFormat
	}
	return notArchive
}

// isTar checks the first header's checksum, since the oldest tar format has no magic.
func isTar(data []byte) bool {
	if len(data) < tarBlock {
		return len(data) > 262 && hasPrefix(data[257:], "ustar") && data[99] == 0
	}
	want, err := strconv.ParseUint(strings.Trim(string(data[148:156]), " \x00"), 8, 32)
	if err != nil {
		return false
	}
	var sum uint64
	for i, c := range data[:tarBlock] {
		if i >= 148 && i < 156 {
			c = ' '
		}
		sum += uint64(c)
	}
	return sum == want && bytes.IndexByte(data[:tarBlock], 0) >= 0
}

// endsWithZip finds a zip behind other data, which unzip and Python would open.
func endsWithZip(data []byte) bool {
	tail := data[max(0, len(data)-endLength-0xffff):]
	if bytes.IndexByte(tail, 0) < 0 {
		return false
	}
	i := bytes.LastIndex(tail, []byte(endSignature))
	return i >= 0 && len(tail)-i >= endLength && i+endLength+u16(tail, i+20) == len(tail) &&
		bytes.Contains(data, []byte(centralSignature))
}
