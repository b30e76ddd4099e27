package source

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

const sniffLength = 4096

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Decode returns data as UTF-8 with LF line ends and no BOM. It reports false
// when data is not text in any encoding that editors save.
func Decode(data []byte) (string, bool) {
	if wide := wideEncoding(data); wide != nil {
		decoded, err := wide.NewDecoder().Bytes(data)
		if err != nil {
			return "", false
		}
		data = decoded
	}
	if looksBinary(data) {
		return "", false
	}
	if !utf8.Valid(data) {
		data = decodeLegacy(data)
	}
	text := strings.TrimPrefix(string(data), "\ufeff")
	if strings.IndexByte(text, '\r') >= 0 {
		text = lineEnds.Replace(text)
	}
	// Shells skip a stray NUL, so it must not split a command here either.
	return strings.ReplaceAll(text, "\x00", ""), true
}

func wideEncoding(data []byte) encoding.Encoding {
	switch {
	case bytes.HasPrefix(data, []byte("\xff\xfe\x00\x00")), bytes.HasPrefix(data, []byte("\x00\x00\xfe\xff")):
		return utf32.UTF32(utf32.LittleEndian, utf32.UseBOM)
	case bytes.HasPrefix(data, []byte("\xff\xfe")), bytes.HasPrefix(data, []byte("\xfe\xff")):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	}
	head := data[:min(len(data), sniffLength)]
	if bytes.IndexByte(head, 0) < 0 {
		return nil
	}
	var zeros [2]int
	for i, b := range head {
		if b == 0 {
			zeros[i%2]++
		}
	}
	switch enough := len(head) / 16; {
	case zeros[1] > enough && zeros[0]*10 < zeros[1]:
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case zeros[0] > enough && zeros[1]*10 < zeros[0]:
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	return nil
}

var binaryMagic = []string{"%PDF-", "\x7fELF", "\x89PNG", "GIF87a", "GIF89a", "\xff\xd8\xff", "PK\x03\x04", "\x1f\x8b"}

func looksBinary(data []byte) bool {
	head := data[:min(len(data), sniffLength)]
	controls := 0
	for _, b := range head {
		if b < '\b' || b > '\r' && b < ' ' && b != 0x1b {
			controls++
		}
	}
	for _, magic := range binaryMagic {
		// A magic number alone must not turn a script into an image.
		if bytes.HasPrefix(data, []byte(magic)) && (controls > 0 || magic == "%PDF-" && bytes.Contains(data, []byte("endobj"))) {
			return true
		}
	}
	return controls > 2 && controls*50 > len(head)
}

// decodeLegacy reads text that is not valid UTF-8: UTF-8 with a few damaged
// bytes, else GB18030 if it fits exactly, else Windows-1252.
func decodeLegacy(data []byte) []byte {
	valid, invalid := 0, 0
	for rest := data; len(rest) > 0; {
		r, size := utf8.DecodeRune(rest)
		if r == utf8.RuneError && size == 1 {
			invalid++
		} else if size > 1 {
			valid++
		}
		rest = rest[size:]
	}
	if valid <= 2*invalid {
		decoded, err := simplifiedchinese.GB18030.NewDecoder().Bytes(data)
		if err == nil && !bytes.ContainsRune(decoded, utf8.RuneError) && highBytesComeInPairs(data) {
			return decoded
		}
		if decoded, err = charmap.Windows1252.NewDecoder().Bytes(data); err == nil {
			return decoded
		}
	}
	return bytes.ToValidUTF8(data, []byte("\uFFFD"))
}

// highBytesComeInPairs tells Chinese text from accented Latin letters, each of
// which GB18030 would merge with the ASCII byte after it.
func highBytesComeInPairs(data []byte) bool {
	paired, lone := 0, 0
	for i := 0; i+1 < len(data); i++ {
		if data[i] < utf8.RuneSelf {
			continue
		}
		if i++; data[i] >= utf8.RuneSelf || data[i] >= '0' && data[i] <= '9' {
			paired++
		} else {
			lone++
		}
	}
	return paired > lone
}
