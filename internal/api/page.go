package api

import (
	"math"
	"strconv"

	"github.com/skillvet/skillvet/internal/api/fault"
)

// MaxPageSize is the most items on a page.
const MaxPageSize = 200

const defaultPageSize = 50

// Paging asks for one page of a list. The zero value asks for the first.
type Paging struct {
	Cursor string `query:"cursor"`
	Limit  int    `query:"limit"`
}

// ErrCursor refuses a cursor that no list gave out.
var ErrCursor = fault.New(fault.Invalid, "bad_cursor", "The cursor is not one that this list gave out.")

// Size is the number of items on the page.
func (p Paging) Size() int {
	if p.Limit <= 0 {
		return defaultPageSize
	}
	return min(p.Limit, MaxPageSize)
}

// Fetch is the number of rows to ask for: one extra shows whether more follow.
func (p Paging) Fetch() int32 { return int32(p.Size() + 1) }

// Before reads the cursor of a list that is ordered by falling ID.
func (p Paging) Before() (int64, error) {
	if p.Cursor == "" {
		return math.MaxInt64, nil
	}
	id, err := strconv.ParseInt(p.Cursor, 10, 64)
	if err != nil {
		return 0, ErrCursor
	}
	return id, nil
}

// Page is one page of a list.
type Page[T any] struct {
	Items []T `json:"items"`
	// Next is the cursor of the following page, or empty on the last.
	Next string `json:"next_cursor,omitempty"`
}

// NewPage converts rows that were read with Paging.Fetch.
func NewPage[Row, T any](p Paging, rows []Row, item func(Row) T, cursor func(Row) string) Page[T] {
	page := Page[T]{Items: make([]T, 0, len(rows))}
	if len(rows) > p.Size() {
		rows = rows[:p.Size()]
		page.Next = cursor(rows[len(rows)-1])
	}
	for _, row := range rows {
		page.Items = append(page.Items, item(row))
	}
	return page
}

// IDCursor is the cursor that Paging.Before reads.
func IDCursor(id int64) string { return strconv.FormatInt(id, 10) }
