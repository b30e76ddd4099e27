// Package filediff compares the files of two versions of a skill, within bounds.
package filediff

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/skillvet/skillvet/internal/vetting/history"
	"github.com/skillvet/skillvet/scanner"
	"github.com/skillvet/skillvet/scanner/archive"
	"github.com/skillvet/skillvet/scanner/report"
)

const (
	maxFileBytes = 512 << 10
	// maxTotalBytes bounds the text that one comparison reads, and maxTotalLines what it shows.
	maxTotalBytes = 4 << 20
	maxTotalLines = 5000
)

// Change is what happened to a file or a line.
type Change string

// The changes. Kept is for the lines around a change.
const (
	Added    Change = "added"
	Removed  Change = "removed"
	Modified Change = "modified"
	Renamed  Change = "renamed"
	Kept     Change = "kept"
)

// File is a file that differs.
type File struct {
	Path    string `json:"path"`
	OldPath string `json:"old_path,omitempty"`
	Change  Change `json:"change"`
	// Hunks are the runs of changed lines, with secrets masked.
	Hunks [][]Line `json:"hunks"`
	// Omitted says why a change is not shown.
	Omitted string `json:"omitted,omitempty"`
}

// Line is a line of a hunk. A number is zero on the side that lacks the line.
type Line struct {
	Change Change `json:"change"`
	Old    int    `json:"old,omitempty"`
	New    int    `json:"new,omitempty"`
	Text   string `json:"text"`
}

// Bundles lists every file that differs, by path. A file is always listed, even
// when the bounds leave its lines out.
func Bundles(before, after *archive.Bundle) []File {
	old := map[string]archive.File{}
	for _, file := range before.Files {
		old[file.Path] = file
	}
	oldPath := map[string]string{}
	for from, to := range history.Renames(digests(before), digests(after)) {
		oldPath[to] = from
	}

	files, left := []File{}, budget{bytes: maxTotalBytes, lines: maxTotalLines, source: scanner.Sources(before, after)}
	for _, file := range after.Files {
		entry, from := File{Path: file.Path, Change: Modified}, file.Path
		if path, renamed := oldPath[file.Path]; renamed {
			entry.Change, entry.OldPath, from = Renamed, path, path
		}
		was, existed := old[from]
		delete(old, from)
		if !existed {
			entry.Change = Added
		}
		if entry.Change != Modified || !same(was, file) {
			files = append(files, left.fill(entry, was, file))
		}
	}
	for _, file := range before.Files {
		if _, removed := old[file.Path]; removed {
			files = append(files, left.fill(File{Path: file.Path, Change: Removed}, file, archive.File{}))
		}
	}
	slices.SortStableFunc(files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	return files
}

func same(a, b archive.File) bool { return a.Link == b.Link && bytes.Equal(a.Data, b.Data) }

func digests(bundle *archive.Bundle) []report.Coverage {
	files := make([]report.Coverage, len(bundle.Files))
	for i, file := range bundle.Files {
		files[i] = report.Coverage{Path: file.Path, SHA256: fmt.Sprintf("%x", sha256.Sum256(file.Data))}
	}
	return files
}

type budget struct {
	bytes, lines int
	// source masks the secrets of both versions, since a line may move between them.
	source func(data []byte) (string, bool)
}

func (b *budget) fill(entry File, before, after archive.File) File {
	entry.Hunks = [][]Line{}
	if same(before, after) {
		return entry
	}
	const tooLarge = "This change is too large to show here. Open the source to read it."
	size := len(before.Data) + len(after.Data)
	if max(len(before.Data), len(after.Data)) > maxFileBytes || size > b.bytes || b.lines <= 0 {
		entry.Omitted = tooLarge
		return entry
	}
	b.bytes -= size
	oldText, oldOK := b.text(before)
	newText, newOK := b.text(after)
	if !oldOK || !newOK {
		entry.Omitted = "This is a binary file."
		return entry
	}
	if oldText == newText {
		entry.Omitted = "Only the encoding, the line ends or a masked secret changed."
		return entry
	}
	hunks, lines := diffText(oldText, newText)
	if lines == 0 || lines > b.lines {
		entry.Omitted = tooLarge
		return entry
	}
	b.lines -= lines
	entry.Hunks = hunks
	return entry
}

func (b *budget) text(file archive.File) (string, bool) {
	if file.Link != "" {
		return "link to " + file.Link + "\n", true
	}
	return b.source(file.Data)
}

func diffText(before, after string) (hunks [][]Line, count int) {
	diff, err := udiff.ToUnifiedDiff("", "", before, udiff.Lines(before, after), udiff.DefaultContextLines)
	if err != nil {
		return nil, 0
	}
	shift := 0 // Lines gained so far.
	for _, hunk := range diff.Hunks {
		var lines []Line
		oldLine := hunk.FromLine
		for _, source := range hunk.Lines {
			line := Line{Change: Kept, Old: oldLine, New: oldLine + shift, Text: strings.TrimSuffix(source.Content, "\n")}
			switch source.Kind {
			case udiff.Insert:
				line.Change, line.Old = Added, 0
				shift++
			case udiff.Delete:
				line.Change, line.New = Removed, 0
				oldLine, shift = oldLine+1, shift-1
			default:
				oldLine++
			}
			lines = append(lines, line)
		}
		hunks, count = append(hunks, lines), count+len(lines)
	}
	return hunks, count
}
