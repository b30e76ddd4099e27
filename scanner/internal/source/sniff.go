package source

import (
	"bytes"
	"slices"
)

const sniffLength = 4096

var binarySignatures = []string{"%PDF-", "\x7fELF", "\x89PNG", "GIF87a", "GIF89a", "\xff\xd8\xff", "PK\x03\x04", "\x1f\x8b"}

// hasBinarySignature asks for more than the signature, which alone must not turn a script into an image.
func hasBinarySignature(data []byte) bool {
	return slices.ContainsFunc(binarySignatures, func(signature string) bool {
		return bytes.HasPrefix(data, []byte(signature)) &&
			(controls(data) > 0 || signature == "%PDF-" && bytes.Contains(data, []byte("endobj")))
	})
}

func isMostlyBinary(data []byte) bool {
	n := controls(data)
	return n > 2 && n*50 > min(len(data), sniffLength)
}

// controls counts the bytes near the start that no text has.
func controls(data []byte) int {
	n := 0
	for _, b := range data[:min(len(data), sniffLength)] {
		if b < '\b' || b > '\r' && b < ' ' && b != 0x1b {
			n++
		}
	}
	return n
}
