// Package deobfuscate undoes the encodings that code applies to its own constants,
// so that a disguised payload can be scanned and shown.
package deobfuscate

import (
	"compress/bzip2"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"encoding/ascii85"
	"encoding/base32"
	"encoding/base64"
	"encoding/hex"
	"html"
	"io"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Encoding is a way to disguise text, named as reports name it.
type Encoding string

// The encodings.
const (
	Base64      Encoding = "base64"
	Base32      Encoding = "base32"
	Base85      Encoding = "base85"
	Hex         Encoding = "hex"
	Percent     Encoding = "percent-encoding"
	Entities    Encoding = "HTML entities"
	Rot13       Encoding = "ROT13"
	Reversed    Encoding = "reversed text"
	Escapes     Encoding = "escape sequences"
	Compression Encoding = "compression"
	CharCodes   Encoding = "character codes"
	Cipher      Encoding = "a cipher"
	Other       Encoding = "an encoding"
	Bytecode    Encoding = "serialised bytecode"
)

const longestResult = 1 << 20

// Decode reverses an encoding. It reports false where that cannot be done.
func Decode(encoding Encoding, text string) (string, bool) {
	var decoded []byte
	var err error
	switch encoding {
	case Base64:
		decoded, err = base64.RawStdEncoding.DecodeString(base64Alphabet.Replace(text))
	case Base32:
		decoded, err = base32.StdEncoding.WithPadding(base32.NoPadding).DecodeString(strings.TrimRight(strings.TrimSpace(text), "="))
	case Base85:
		decoded, err = io.ReadAll(ascii85.NewDecoder(strings.NewReader(text)))
	case Hex:
		decoded, err = hex.DecodeString(strings.Join(strings.Fields(text), ""))
	case Compression:
		return inflate(text)
	case Percent:
		text, err = url.PathUnescape(text)
		return text, err == nil
	case Entities:
		return html.UnescapeString(text), true
	case Rot13:
		return strings.Map(rot13, text), true
	case Reversed:
		runes := []rune(text)
		slices.Reverse(runes)
		return string(runes), true
	case Escapes:
		text, _ = Unescape(text)
		return text, true
	default:
		return "", false
	}
	return string(decoded), err == nil
}

var base64Alphabet = strings.NewReplacer("-", "+", "_", "/", "=", "", "\n", "", " ", "")

func rot13(r rune) rune {
	switch lower := r | 0x20; {
	case lower >= 'a' && lower <= 'm':
		return r + 13
	case lower >= 'n' && lower <= 'z':
		return r - 13
	}
	return r
}

func inflate(text string) (string, bool) {
	var reader io.Reader
	var err error
	switch packed := strings.NewReader(text); {
	case strings.HasPrefix(text, "\x1f\x8b"):
		reader, err = gzip.NewReader(packed)
	case strings.HasPrefix(text, "BZh"):
		reader = bzip2.NewReader(packed)
	case strings.HasPrefix(text, "\x78"):
		reader, err = zlib.NewReader(packed)
	default:
		reader = flate.NewReader(packed)
	}
	if err != nil {
		return "", false
	}
	data, err := io.ReadAll(io.LimitReader(reader, longestResult))
	return string(data), err == nil
}

// Unescape resolves the backslash escapes that Python, JavaScript and shells
// share. disguised counts the letters and digits that were written as codes,
// which only someone who hides them does.
func Unescape(text string) (plain string, disguised int) {
	if !strings.Contains(text, `\`) {
		return text, 0
	}
	var out strings.Builder
	for text != "" {
		before, after, found := strings.Cut(text, `\`)
		out.WriteString(before)
		if !found || after == "" {
			break
		}
		if at := strings.IndexByte("\"'`$/\n", after[0]); at >= 0 {
			out.WriteString(strings.TrimPrefix(after[:1], "\n"))
			text = after[1:]
			continue
		}
		r, multibyte, tail, err := strconv.UnquoteChar(text[len(before):], 0)
		switch {
		case err != nil:
			out.WriteByte('\\')
			tail = after
		case multibyte:
			out.WriteRune(r)
		default:
			out.WriteByte(byte(r))
		}
		if err == nil && (r >= '0' && r <= '9' || r|0x20 >= 'a' && r|0x20 <= 'z') {
			disguised++
		}
		text = tail
	}
	return out.String(), disguised
}

// IsText reports whether decoded bytes are worth parsing and showing.
func IsText(decoded string) bool {
	return utf8.ValidString(decoded) && !strings.ContainsFunc(decoded, func(r rune) bool { return r < '\t' })
}
