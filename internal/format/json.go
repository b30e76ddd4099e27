package format

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"unicode/utf16"
	"unicode/utf8"
)

type jsonLines struct{ w io.Writer }

// NewJSON writes one line of JSON for each result.
func NewJSON(w io.Writer) Writer { return jsonLines{w} }

func (j jsonLines) Write(r Result) error { return WriteJSON(j.w, r) }
func (j jsonLines) Close() error         { return nil }

// WriteJSON writes a value as one line that is safe to show in a terminal or a CI log.
func WriteJSON[T any](w io.Writer, value T) error {
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	_, err := w.Write(escapeHidden(line.Bytes()))
	return err
}

// escapeHidden respells characters that can only occur inside JSON strings,
// which leaves the value the same.
func escapeHidden(line []byte) []byte {
	var out []byte
	copied := 0
	for i := 0; i < len(line); {
		if c := line[i]; c < 0x7f && c != '#' {
			i++
			continue
		}
		r, size := utf8.DecodeRune(line[i:])
		if isHidden(r) || bytes.HasPrefix(line[i:], []byte("##[")) || bytes.HasPrefix(line[i:], []byte("##vso[")) {
			out = append(out, line[copied:i]...)
			for _, unit := range utf16.AppendRune(nil, r) {
				out = fmt.Appendf(out, `\u%04x`, unit)
			}
			copied = i + size
		}
		i += size
	}
	if out == nil {
		return line
	}
	return append(out, line[copied:]...)
}
