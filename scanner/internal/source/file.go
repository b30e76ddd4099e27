// Package source holds a skill's files as text, and maps any piece of that
// text, however deeply nested or decoded, back to lines of the upload.
package source

import (
	"crypto/sha256"
	"encoding/hex"
	"path"
	"sort"
	"strings"
)

// File is one file of a skill.
type File struct {
	Path     string
	Data     []byte
	Language Language
	// Text is Data as UTF-8 with LF line ends and no BOM. For Binary it is
	// empty, or the words of a document.
	Text string
	// Masked is Text with its secrets overwritten, byte for byte.
	Masked string

	lineStarts []int
	digest     string
}

// NewFile decodes data and works out its language.
func NewFile(name string, data []byte) *File {
	text, ok := Decode(data)
	if !ok {
		return &File{Path: name, Data: data, Language: Binary}
	}
	return &File{Path: name, Data: data, Text: text, Masked: text, Language: LanguageOf(name, text)}
}

// SetText gives a binary file the text that was extracted from it.
func (f *File) SetText(text string) { f.Text, f.Masked, f.lineStarts = text, text, nil }

// Base is the last element of the file's path.
func (f *File) Base() string { return path.Base(f.Path) }

// SHA256 is the hex digest of the file's bytes.
func (f *File) SHA256() string {
	if f.digest == "" {
		sum := sha256.Sum256(f.Data)
		f.digest = hex.EncodeToString(sum[:])
	}
	return f.digest
}

// Line returns the number, from 1, of the line that holds an offset of Text.
func (f *File) Line(offset int) int {
	return sort.SearchInts(f.starts(), offset+1)
}

// LineRange returns the offsets of a line, without its line end.
func (f *File) LineRange(line int) (start, end int) {
	starts := f.starts()
	line = min(max(line, 1), len(starts))
	if line == len(starts) {
		return starts[line-1], len(f.Text)
	}
	return starts[line-1], starts[line] - 1
}

func (f *File) starts() []int {
	if f.lineStarts == nil {
		f.lineStarts = make([]int, 1, strings.Count(f.Text, "\n")+1)
		for at := 0; ; {
			next := strings.IndexByte(f.Text[at:], '\n')
			if next < 0 {
				break
			}
			at += next + 1
			f.lineStarts = append(f.lineStarts, at)
		}
	}
	return f.lineStarts
}

// Span returns Text[start:end], clamped to the file.
func (f *File) Span(start, end int) Span {
	start = min(max(start, 0), len(f.Text))
	return Span{File: f, Start: start, End: min(max(end, start), len(f.Text))}
}

// Span is a range of a file's Text. The zero Span is nowhere.
type Span struct {
	File       *File
	Start, End int
}

// Text returns the text in the span, with secrets intact.
func (s Span) Text() string {
	if s.File == nil {
		return ""
	}
	return s.File.Text[s.Start:s.End]
}

// Line is the span's first line.
func (s Span) Line() int { return s.File.Line(s.Start) }

// EndLine is the last line that holds any of the span.
func (s Span) EndLine() int { return s.File.Line(max(s.Start, s.End-1)) }

// Contains reports whether all of other lies in s.
func (s Span) Contains(other Span) bool {
	return s.File != nil && s.File == other.File && s.Start <= other.Start && other.End <= s.End
}

// Overlaps reports whether the spans share any text.
func (s Span) Overlaps(other Span) bool {
	return s.File != nil && s.File == other.File && Range{s.Start, s.End}.Overlaps(Range{other.Start, other.End})
}

// FirstLine cuts the span at its first line end.
func (s Span) FirstLine() Span {
	if at := strings.IndexByte(s.Text(), '\n'); at >= 0 {
		s.End = s.Start + at
	}
	return s
}
