// Package sheet writes tables in which no cell is a formula to a spreadsheet.
package sheet

import (
	"encoding/csv"
	"io"
	"regexp"
	"strings"
)

// BOM goes before a file that Excel is to read as UTF-8.
const BOM = "\uFEFF"

var (
	// piece is what becomes a cell of its own where a spreadsheet splits on
	// semicolons or tabs. It then ignores the quotation marks around our cell.
	piece = regexp.MustCompile(`[^;\t\r\n]*[;\t\r\n]?`)
	// formula takes apostrophes in, so that Plain can tell Cell's from the text's own.
	formula = regexp.MustCompile(`^'*(?:[\t\r]|[\pZ\pC"]*[-=+@－＝＋＠])`)
)

// Cell puts an apostrophe before whatever a spreadsheet would evaluate.
func Cell(text string) string {
	return piece.ReplaceAllStringFunc(text, func(p string) string {
		if formula.MatchString(p) {
			return "'" + p
		}
		return p
	})
}

// Plain undoes Cell.
func Plain(cell string) string {
	return piece.ReplaceAllStringFunc(cell, func(p string) string {
		if formula.MatchString(p) {
			return strings.TrimPrefix(p, "'")
		}
		return p
	})
}

// Writer writes CSV, with each value passed through Cell.
type Writer struct{ csv *csv.Writer }

// NewWriter returns a Writer that buffers until Flush.
func NewWriter(w io.Writer) *Writer { return &Writer{csv.NewWriter(w)} }

// Write adds a row.
func (w *Writer) Write(values ...string) error {
	cells := make([]string, len(values))
	for i, value := range values {
		cells[i] = Cell(value)
	}
	return w.csv.Write(cells)
}

// Flush writes what is buffered, and reports any error so far.
func (w *Writer) Flush() error {
	w.csv.Flush()
	return w.csv.Error()
}
