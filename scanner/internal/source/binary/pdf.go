package binary

import (
	"bytes"
	"compress/zlib"
	"encoding/ascii85"
	"encoding/hex"
	"io"
	"regexp"
	"strings"
)

// pdfText collects the strings that pages draw. Text in a font with its own
// encoding is not read.
func pdfText(data []byte, budget *io.LimitedReader) string {
	var text strings.Builder
	for budget.N > 0 {
		head, rest, found := bytes.Cut(data, []byte("stream"))
		if !found {
			break
		}
		var stream []byte
		stream, data, _ = bytes.Cut(rest, []byte("endstream"))
		head = head[max(bytes.LastIndex(head, []byte(" obj")), 0):]
		if head = nameEscape.ReplaceAllFunc(head, unescapeName); notPage.Match(head) {
			continue
		}
		content := decode(head, bytes.TrimLeft(stream, "\r\n"), budget)
		if bytes.Contains(content, []byte("BT")) && (bytes.Contains(content, []byte("Tj")) || bytes.Contains(content, []byte("Tf"))) {
			writeStrings(&text, content)
		}
	}
	return text.String()
}

var (
	nameEscape = regexp.MustCompile(`#[[:xdigit:]]{2}`)
	notPage    = regexp.MustCompile(`/Subtype\s*/Image\b|/Length1\b`)
	filterName = regexp.MustCompile(`/(?:Fl|FlateDecode|A85|ASCII85Decode|AHx|ASCIIHexDecode)\b`)
)

func unescapeName(escape []byte) []byte {
	plain, _ := hex.DecodeString(string(escape[1:]))
	return plain
}

// decode applies a stream's filters in their order, and charges each stage to the budget.
// A damaged stream still yields the text before the damage.
func decode(head, content []byte, budget *io.LimitedReader) []byte {
	for _, filter := range filterName.FindAll(head, -1) {
		switch {
		case filter[1] == 'F':
			inflated, err := zlib.NewReader(bytes.NewReader(content))
			if err != nil {
				return nil
			}
			budget.R = inflated
		case bytes.Contains(filter, []byte("85")):
			encoded, _, _ := bytes.Cut(content, []byte("~>"))
			budget.R = ascii85.NewDecoder(bytes.NewReader(encoded))
		default:
			budget.R = hex.NewDecoder(bytes.NewReader(bytes.Join(bytes.Fields(content), nil)))
		}
		content, _ = io.ReadAll(budget)
	}
	return content
}

// writeStrings puts each text-showing operation on a line of its own.
func writeStrings(text *strings.Builder, content []byte) {
	depth, inArray := 0, false
	for i := 0; i < len(content); i++ {
		switch c := content[i]; {
		case depth == 0 && c == '[':
			inArray = true
		case depth == 0 && c == ']' && inArray:
			inArray = false
			text.WriteByte('\n')
		case depth == 0 && inArray && c == '-' && i+3 < len(content) && len(bytes.TrimLeft(content[i+1:i+4], "0123456789")) == 0:
			// Typesetters write a space as a wide kern.
			text.WriteByte(' ')
		case depth == 0 && c == '<':
			i += writeHex(text, content[i+1:])
		case c == '(':
			if depth++; depth > 1 {
				text.WriteByte(c)
			}
		case depth == 0:
		case c == ')':
			if depth--; depth > 0 {
				text.WriteByte(c)
			} else if !inArray {
				text.WriteByte('\n')
			}
		case c == '\\' && i+1 < len(content):
			i += writeEscape(text, content[i+1:])
		case c >= ' ' && c <= '~':
			text.WriteByte(c)
		}
	}
}

// writeHex writes a string in hex if it is plain text, and returns its length.
func writeHex(text *strings.Builder, rest []byte) int {
	length := bytes.IndexFunc(rest, func(r rune) bool { return !strings.ContainsRune("0123456789abcdefABCDEF \r\n", r) })
	plain, err := hex.DecodeString(string(bytes.Join(bytes.Fields(rest[:max(length, 0)]), nil)))
	if err == nil && bytes.Count(plain, []byte(" ")) > 0 && !bytes.ContainsFunc(plain, func(r rune) bool { return r < ' ' || r > '~' }) {
		text.Write(append(plain, '\n'))
	}
	return max(length, 0)
}

// writeEscape returns how many bytes the escape took after its backslash.
func writeEscape(text *strings.Builder, rest []byte) int {
	code, length := 0, 0
	for ; length < min(3, len(rest)) && rest[length] >= '0' && rest[length] <= '7'; length++ {
		code = code*8 + int(rest[length]-'0')
	}
	if length == 0 && strings.IndexByte(`()\`, rest[0]) >= 0 {
		code = int(rest[0])
	}
	if code < ' ' || code > '~' {
		code = ' '
	}
	text.WriteByte(byte(code))
	return max(length, 1)
}
