package catalogue

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/internal/format/sheet"
)

// Dates are the times at which a marketplace first got its versions. One that it does not know is zero.
type Dates map[api.Ref]time.Time

// Of tries each name that a version goes by. A date cannot be added later, so
// a missing row, which may be a misspelt one, is an error unless there are no dates at all.
func (d Dates) Of(refs ...api.Ref) (time.Time, error) {
	for _, ref := range refs {
		if date, listed := d[ref]; listed || d == nil {
			return date, nil
		}
	}
	return time.Time{}, fmt.Errorf("the dates have no row for %s; add one, with an empty date if it is not known", refs[0])
}

// dateLayouts include PostgreSQL's own. A time without a zone is UTC.
var dateLayouts = []string{
	time.RFC3339, "2006-01-02T15:04:05", time.DateTime, time.DateTime + "Z07:00", time.DateTime + "Z07", time.DateOnly,
}

// ParseDates reads CSV with the columns publisher, name, date and, optionally, version.
func ParseDates(data []byte) (Dates, error) {
	reader := csv.NewReader(bytes.NewReader(bytes.TrimPrefix(data, []byte(sheet.BOM))))
	header, err := reader.Read()
	column := func(name string) int {
		return slices.IndexFunc(header, func(cell string) bool { return strings.EqualFold(strings.TrimSpace(cell), name) })
	}
	if err != nil || min(column("publisher"), column("name"), column("date")) < 0 {
		return nil, errors.New("the first line must name the columns, with commas: publisher,name,version,date")
	}
	dates := Dates{}
	for {
		row, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return dates, nil
		} else if err != nil {
			return nil, err
		}
		cell := func(name string) string {
			if column(name) < 0 {
				return ""
			}
			return strings.TrimSpace(row[column(name)])
		}
		line, _ := reader.FieldPos(0)
		ref, date := api.Ref{Publisher: cell("publisher"), Name: cell("name"), Version: cell("version")}, parseDate(cell("date"))
		if date.IsZero() && cell("date") != "" {
			return nil, fmt.Errorf("line %d: %q is no date such as 2025-03-14 or 2025-03-14T09:30:00Z", line, cell("date"))
		}
		if earlier, repeated := dates[ref]; repeated && !earlier.Equal(date) {
			return nil, fmt.Errorf("line %d: %s has another date further up", line, ref)
		}
		dates[ref] = date
	}
}

func parseDate(text string) time.Time {
	for _, layout := range dateLayouts {
		if date, err := time.Parse(layout, text); err == nil {
			return date
		}
	}
	return time.Time{}
}
