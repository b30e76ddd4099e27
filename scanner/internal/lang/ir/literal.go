package ir

import "github.com/skillvet/skillvet/scanner/internal/source/deobfuscate"

// A few coded letters may be part of a colour code; more are a disguise.
const mostInnocentEscapes = 3

// Quoted returns the literal for the inside of a quoted string.
func Quoted(at At, written string) *Literal {
	text, disguised := deobfuscate.Unescape(written)
	if disguised > mostInnocentEscapes && deobfuscate.IsText(text) {
		return &Literal{At: at, Kind: Disguised, Text: text}
	}
	return &Literal{At: at, Text: text}
}
