package source

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"github.com/wlynxg/chardet"
	"github.com/wlynxg/chardet/lookup"
)

// leastConfidence is the detector's confidence below which its answer is a guess.
const leastConfidence = 0.5

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Decode returns data as an editor shows it: UTF-8 with LF line ends and no
// BOM. It reports false when data is not text.
func Decode(data []byte) (string, bool) {
	if hasBinarySignature(data) {
		return "", false
	}
	if !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0 {
		data = toUTF8(data)
	}
	if isMostlyBinary(data) {
		return "", false
	}
	text := asUTF8(data)
	if strings.IndexByte(text, '\r') >= 0 {
		text = lineEnds.Replace(text)
	}
	return text, true
}

// detectedBytes bounds the detector's work. A wrong answer hides nothing,
// because AsBytes is scanned too.
const detectedBytes = 64 << 10

func toUTF8(data []byte) []byte {
	detected := chardet.Detect(data[:min(len(data), detectedBytes)])
	charset, _ := lookup.LookupEncoding(detected.Charset)
	if charset == nil || detected.Confidence < leastConfidence {
		return data
	}
	decoded, err := charset.NewDecoder().Bytes(data)
	// A byte order mark before a script must not turn it into one line of nonsense.
	if err != nil || bytes.IndexByte(decoded, '\n') < 0 && bytes.IndexByte(data, '\n') >= 0 && bytes.IndexByte(data, 0) < 0 {
		return data
	}
	return decoded
}

// asUTF8 drops NUL, as shells do, so that it cannot split a command.
func asUTF8(data []byte) string {
	text := strings.ReplaceAll(strings.TrimPrefix(string(data), "\ufeff"), "\x00", "")
	if !utf8.ValidString(text) {
		text = string([]rune(text))
	}
	return text
}

// AsBytes returns the file as a program reads it that knows no encodings, if
// that differs from Text. To a shell, a carriage return is no line end either.
func (f *File) AsBytes(language Language) (string, bool) {
	if f.Language == Binary || f.Text == string(f.Data) {
		return "", false
	}
	text := asUTF8(bytes.TrimLeft(f.Data, "\xfe\xff"))
	if language != Shell || strings.Count(text, "\r\n") == strings.Count(text, "\n") {
		text = strings.ReplaceAll(text, "\r\n", "\n")
	}
	lineEnd := "\n"
	if (language == Shell || language == Markdown) && strings.Contains(text, "\n") {
		lineEnd = "\uFFFD"
	}
	text = strings.ReplaceAll(text, "\r", lineEnd)
	return text, text != f.Text
}

// Undecoded counts the bytes that were not valid in the file's encoding.
func (f *File) Undecoded() int {
	if !strings.Contains(f.Text, "\uFFFD") {
		return 0
	}
	return strings.Count(f.Text, "\uFFFD") - bytes.Count(f.Data, []byte("\uFFFD"))
}
