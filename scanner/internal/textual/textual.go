// Package textual finds operations in code that no parser here can read.
package textual

import "github.com/skillvet/skillvet/scanner/internal/front"

// Analyse is the front end for such languages, and for text that failed to parse.
func Analyse(*front.Scan, front.Unit) {}
