package filediff

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/skillvet/skillvet/scanner/archive"
)

func bundle(pathsAndTexts ...string) *archive.Bundle {
	b := &archive.Bundle{}
	for i := 0; i < len(pathsAndTexts); i += 2 {
		b.Files = append(b.Files, archive.File{Path: pathsAndTexts[i], Data: []byte(pathsAndTexts[i+1])})
	}
	return b
}

func TestEveryFileThatDiffersIsListed(t *testing.T) {
	got := Bundles(
		bundle("edited", "a\nb\n", "gone", "bye\n", "huge", "", "line-ends", "a\n", "logo", "\x89PNG\r\n\x1a\n\x00\x00\xff\x00\x02", "old/name", "moved\n", "same", "x\n"),
		bundle("edited", "a\nc\n", "huge", strings.Repeat("x", maxFileBytes+1), "line-ends", "a\r\n", "logo", "\x89PNG\r\n\x1a\n\x00\x00\xff\x00\x03", "new", "hi\n", "renamed", "moved\n", "same", "x\n"),
	)
	want := []File{
		{Path: "edited", Change: Modified, Hunks: [][]Line{{{Kept, 1, 1, "a"}, {Removed, 2, 0, "b"}, {Added, 0, 2, "c"}}}},
		{Path: "gone", Change: Removed, Hunks: [][]Line{{{Removed, 1, 0, "bye"}}}},
		{Path: "huge", Change: Modified, Hunks: [][]Line{}, Omitted: "This change is too large to show here. Open the source to read it."},
		{Path: "line-ends", Change: Modified, Hunks: [][]Line{}, Omitted: "Only the encoding, the line ends or a masked secret changed."},
		{Path: "logo", Change: Modified, Hunks: [][]Line{}, Omitted: "This is a binary file."},
		{Path: "new", Change: Added, Hunks: [][]Line{{{Added, 0, 1, "hi"}}}},
		{Path: "renamed", OldPath: "old/name", Change: Renamed, Hunks: [][]Line{}},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestLineNumbersHoldAcrossHunks(t *testing.T) {
	var before, after []string
	for n := range 80 {
		line := fmt.Sprint("line ", n)
		if n%17 != 3 {
			before = append(before, line)
		}
		if n%23 != 5 {
			after = append(after, line)
		}
	}
	hunks, _ := diffText(strings.Join(before, "\n"), strings.Join(after, "\n"))
	if len(hunks) < 3 {
		t.Fatalf("got %d hunks", len(hunks))
	}
	for _, hunk := range hunks {
		for _, line := range hunk {
			if line.Old > 0 && before[line.Old-1] != line.Text || line.New > 0 && after[line.New-1] != line.Text {
				t.Errorf("%+v has the wrong number", line)
			}
		}
	}
}
