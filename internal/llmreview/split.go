package llmreview

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/skillvet/skillvet/scanner"
	"github.com/skillvet/skillvet/scanner/archive"
	"github.com/skillvet/skillvet/scanner/report"
)

const (
	// overlapRows are repeated after a split, so that a short act is whole in one part.
	overlapRows = 8
	// maxBytesPerToken is more than any tokenizer reaches on real text.
	maxBytesPerToken = 8
	sniffBytes       = 8 << 10
)

// file is one file of the skill, with its secrets masked.
type file struct {
	path, shownPath string
	lines           []string
	binary          bool
	// tooLarge is set for text that the scan's token cap could never reach.
	tooLarge bool
}

// excerpt is a run of numbered rows. A long line takes several rows with the same number.
type excerpt struct {
	file        *file
	rows        []string
	first, last int
	// whole is the last line that is shown to its end.
	whole int
}

// part is the source in one request.
type part []excerpt

// readFiles orders the files by how much they matter, in case the cap ends the review early.
func readFiles(bundle *archive.Bundle, scanTokens int) []*file {
	rank := func(f archive.File) int {
		switch {
		case f.Path == bundle.Entry:
			return 0
		case slices.Contains([]string{".md", ".txt", ".json", ".csv", ".xml", ".xsd", ".svg", ".lock", ".html"}, strings.ToLower(path.Ext(f.Path))):
			return 2
		default:
			return 1
		}
	}
	ordered := slices.Clone(bundle.Files)
	slices.SortStableFunc(ordered, func(a, b archive.File) int { return cmp.Compare(rank(a), rank(b)) })

	var files []*file
	room, masked := scanTokens*maxBytesPerToken, scanner.Sources(bundle)
	for _, source := range ordered {
		if source.Link != "" || source.Unpacked {
			continue
		}
		f := &file{path: source.Path}
		files = append(files, f)
		if len(source.Data) > room {
			_, isText := scanner.Source(source.Data[:min(len(source.Data), sniffBytes)])
			f.binary, f.tooLarge = !isText, isText
			continue
		}
		text, isText := masked(source.Data)
		if f.binary = !isText; isText && text != "" {
			room -= len(source.Data)
			f.shownPath, f.lines = plain(f.path, 300), strings.Split(strings.TrimSuffix(text, "\n"), "\n")
		}
	}
	return files
}

// split packs the files into parts of about partTokens each.
func split(files []*file, partTokens int) []part {
	var parts []part
	room := 0
	for _, f := range files {
		var open *excerpt
		for i, line := range f.lines {
			// A row is small beside a part, so that the overlap never fills one.
			for _, piece := range cut(line, partTokens/overlapRows) {
				row := fmt.Sprintf("%d| %s\n", i+1, piece)
				var repeated []string
				if room < estimateTokens(row) {
					if open != nil {
						repeated = open.rows[max(0, len(open.rows)-overlapRows):]
					}
					parts, room, open = append(parts, nil), partTokens, nil
				}
				if open == nil {
					last := &parts[len(parts)-1]
					*last = append(*last, excerpt{file: f, rows: slices.Clone(repeated), first: i + 1, whole: i})
					open = &(*last)[len(*last)-1]
					room -= min(estimateTokens(f.shownPath)+8, partTokens/4) + estimateTokens(strings.Join(repeated, ""))
				}
				open.rows, open.last = append(open.rows, row), i+1
				room -= estimateTokens(row)
			}
			open.whole = i + 1
		}
	}
	return parts
}

// cut divides a line into pieces of at most size bytes, between characters.
func cut(line string, size int) []string {
	var pieces []string
	for len(line) > size {
		end := size
		for end > size-utf8.UTFMax && !utf8.RuneStart(line[end]) {
			end--
		}
		pieces, line = append(pieces, line[:end]), line[end:]
	}
	return append(pieces, line)
}

// coverage describes every file, given the parts that the model has answered.
func coverage(files []*file, answered []part) []report.ModelCoverage {
	read := map[*file]int{}
	for _, e := range slices.Concat(answered...) {
		read[e.file] = e.whole
	}
	entries := make([]report.ModelCoverage, 0, len(files))
	for _, f := range files {
		entry := report.ModelCoverage{Path: f.path, State: report.NotAnalysed, LinesRead: read[f], Reason: "the review ended first"}
		switch {
		case f.binary:
			entry.Reason = "not text"
		case f.tooLarge:
			entry.Reason = "over the token cap for one scan"
		case entry.LinesRead == len(f.lines):
			entry.State, entry.Reason = report.Analysed, ""
		case entry.LinesRead > 0:
			entry.State = report.Partial
		}
		entries = append(entries, entry)
	}
	slices.SortFunc(entries, func(a, b report.ModelCoverage) int { return cmp.Compare(a.Path, b.Path) })
	return entries
}
