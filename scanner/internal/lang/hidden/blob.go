package hidden

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/lang"
	"github.com/skillvet/skillvet/scanner/internal/source/deobfuscate"
)

const longestBlob = 64 << 10

// DecodeBlob decodes the encoded run that text starts with, if it holds text.
func DecodeBlob(text string) (string, deobfuscate.Encoding, bool) {
	text = text[:min(len(text), longestBlob)]
	if end := strings.IndexFunc(text, endsBlob); end >= 0 {
		text = text[:end]
	}
	encodings := []deobfuscate.Encoding{deobfuscate.Hex, deobfuscate.Base64, deobfuscate.Base32}
	switch {
	case strings.Contains(text, "&#"):
		encodings = []deobfuscate.Encoding{deobfuscate.Entities}
	case strings.Contains(text, "%"):
		encodings = []deobfuscate.Encoding{deobfuscate.Percent}
	case strings.Contains(text, `\`):
		encodings = []deobfuscate.Encoding{deobfuscate.Escapes}
	}
	for _, encoding := range encodings {
		if plain, ok := deobfuscate.Decode(encoding, text); ok && len(plain) < len(text)*4/5 && isPrintable(plain) {
			return plain, encoding, true
		}
	}
	return "", "", false
}

func isPrintable(text string) bool {
	return text != "" && utf8.ValidString(text) && !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) && !unicode.IsSpace(r) })
}

// noteLongBlobs records a gap for encoded text that is longer than DecodeBlob reads.
func noteLongBlobs(scan *lang.Scan, unit lang.Unit) {
	for at := longestBlob; at < len(unit.Text); at += longestBlob / 2 {
		start := strings.LastIndexFunc(unit.Text[:at], endsBlob) + 1
		length := strings.IndexFunc(unit.Text[start:]+" ", endsBlob)
		if _, _, isText := DecodeBlob(unit.Text[start : start+min(length, 600)]); isText && length > longestBlob {
			scan.Gap(fact.HitBound, unit.Span(start, start+length), "it has more encoded text than is decoded")
			return
		}
		at = max(at, start+length)
	}
}

func endsBlob(r rune) bool { return r <= ' ' || r > '~' || strings.ContainsRune("\"'`<>()[],.*|", r) }
