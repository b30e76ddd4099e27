package source

import (
	"sort"
	"strings"
)

// Excerpt is text for a front end to parse, with the way back to its file.
type Excerpt struct {
	Text   string
	locate func(start, end int) Span
}

// Whole returns all of the file's text.
func (f *File) Whole() Excerpt { return Excerpt{Text: f.Text, locate: f.Span} }

// Derived returns text that stands nowhere in the upload, such as a decoded
// string. Every part of it is located at the span that it came from.
func Derived(text string, from Span) Excerpt {
	return Excerpt{Text: text, locate: func(int, int) Span { return from }}
}

// Span locates Text[start:end] in the file.
func (e Excerpt) Span(start, end int) Span { return e.locate(start, end) }

// All locates the whole excerpt.
func (e Excerpt) All() Span { return e.locate(0, len(e.Text)) }

// Slice returns Text[start:end].
func (e Excerpt) Slice(start, end int) Excerpt {
	return Excerpt{Text: e.Text[start:end], locate: func(from, to int) Span { return e.locate(start+from, start+to) }}
}

// Rewritten returns other text in the excerpt's place. original maps a range
// of the new text to a range of the old; nil means that offsets are unchanged.
func (e Excerpt) Rewritten(text string, original func(start, end int) (int, int)) Excerpt {
	if original == nil {
		return Excerpt{Text: text, locate: e.locate}
	}
	return Excerpt{Text: text, locate: func(start, end int) Span { return e.locate(original(start, end)) }}
}

// Range is a pair of offsets in an excerpt.
type Range struct{ Start, End int }

// Overlaps reports whether the ranges share any text.
func (r Range) Overlaps(other Range) bool { return r.Start < other.End && other.Start < r.End }

// Join concatenates ranges, such as the lines of a fence without their indent.
func (e Excerpt) Join(ranges []Range) Excerpt {
	if len(ranges) == 0 {
		return e.Slice(0, 0)
	}
	contiguous := true
	for i := 1; i < len(ranges) && contiguous; i++ {
		contiguous = ranges[i].Start == ranges[i-1].End
	}
	if contiguous {
		return e.Slice(ranges[0].Start, ranges[len(ranges)-1].End)
	}
	var text strings.Builder
	joinedAt := make([]int, len(ranges))
	for i, part := range ranges {
		joinedAt[i] = text.Len()
		text.WriteString(e.Text[part.Start:part.End])
	}
	original := func(offset int) int {
		i := max(sort.SearchInts(joinedAt, offset+1)-1, 0)
		return ranges[i].Start + offset - joinedAt[i]
	}
	return e.Rewritten(text.String(), func(start, end int) (int, int) {
		if end <= start {
			return original(start), original(start)
		}
		return original(start), original(end-1) + 1
	})
}

// ByLine returns other text in the excerpt's place, line for line.
func (e Excerpt) ByLine(text string) Excerpt {
	from, to := &File{Text: text}, &File{Text: e.Text}
	return e.Rewritten(text, func(start, end int) (int, int) {
		first, _ := to.LineRange(from.Line(start))
		_, last := to.LineRange(from.Line(max(start, end-1)))
		return first, last
	})
}
