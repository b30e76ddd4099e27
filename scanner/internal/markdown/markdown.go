// Package markdown reads documents: their prose, fences and hidden parts.
package markdown

import "github.com/skillvet/skillvet/scanner/internal/front"

// Analyse is the front end for Markdown and plain text.
func Analyse(*front.Scan, front.Unit) {}
