package threatlist

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/skillvet/skillvet/internal/format/sheet"
	"github.com/skillvet/skillvet/scanner"
)

// Columns are those that a list must have, in any order and among any others.
var Columns = []string{"kind", "value", "action", "reason"}

const mostProblems = 20

// ReadCSV reads a list as a spreadsheet saves it. One bad row refuses the whole
// list, since the rest would look like all of it. The error names each such row.
func ReadCSV(data []byte) ([]Entry, error) {
	if strings.HasPrefix(string(data), "PK\x03\x04") {
		return nil, errors.New("the list is a workbook or an archive; save it as CSV")
	}
	text, ok := scanner.Text(data)
	if !ok {
		return nil, errors.New("the list is not text; save it as CSV")
	}
	if !utf8.Valid(data) && strings.ContainsRune(text, utf8.RuneError) {
		return nil, errors.New("the list's encoding is not recognised; save it as CSV in UTF-8")
	}
	reader, columns, err := readHeader(text)
	if err != nil {
		return nil, err
	}
	var entries []Entry
	var problems []error
	for len(problems) < mostProblems {
		row, err := readRow(reader)
		if errors.Is(err, io.EOF) {
			return entries, errors.Join(problems...)
		} else if err != nil {
			return nil, errors.Join(append(problems, err)...)
		}
		cell := func(column string) string {
			if i := slices.Index(columns, column); i < len(row) {
				return sheet.Plain(row[i])
			}
			return ""
		}
		entry, err := NewEntry(cell("kind"), cell("value"), cell("action"), cell("reason"))
		if len(row) > len(columns) && !isBlank(row[len(columns):]) {
			err = fmt.Errorf("it has more cells than the header; put quotation marks around a cell with %q in it", reader.Comma)
		}
		if line, _ := reader.FieldPos(0); err != nil {
			problems = append(problems, fmt.Errorf("line %d: %w", line, err))
		}
		entries = append(entries, entry)
	}
	return nil, errors.Join(append(problems, errors.New("the rest was not checked"))...)
}

// readHeader finds the row that names the columns, which a title can precede,
// and the separator, which depends on the spreadsheet's locale.
func readHeader(text string) (*csv.Reader, []string, error) {
	const mostTitleRows = 5
	for _, separator := range ",;\t" {
		reader := csv.NewReader(strings.NewReader(text))
		reader.Comma, reader.FieldsPerRecord, reader.TrimLeadingSpace = separator, -1, separator != '\t'
		for range mostTitleRows + 1 {
			columns, _ := readRow(reader)
			for i, name := range columns {
				columns[i] = word(name)
			}
			if !slices.ContainsFunc(Columns, func(name string) bool { return !slices.Contains(columns, name) }) {
				return reader, columns, nil
			}
		}
	}
	first, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return nil, nil, fmt.Errorf("the first row must name the columns kind, value, action and reason, but it is %.80q", cmp.Or(first, "empty"))
}

// readRow skips the rows of empty cells that a spreadsheet leaves.
func readRow(reader *csv.Reader) ([]string, error) {
	for {
		if row, err := reader.Read(); err != nil || !isBlank(row) {
			return row, err
		}
	}
}

func isBlank(cells []string) bool { return strings.TrimSpace(strings.Join(cells, "")) == "" }
