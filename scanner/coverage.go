package scanner

import (
	"fmt"
	"strings"

	"github.com/skillvet/skillvet/scanner/archive"
	"github.com/skillvet/skillvet/scanner/internal/dataflow"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/lang"
	"github.com/skillvet/skillvet/scanner/internal/lang/fallback"
	"github.com/skillvet/skillvet/scanner/internal/lang/manifest"
	"github.com/skillvet/skillvet/scanner/internal/lang/secret"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/internal/source/binary"
	"github.com/skillvet/skillvet/scanner/report"
)

const (
	largestParsed = dataflow.LargestFile
	// Of a larger document, this much is read at each end.
	oversizeEnd = 256 << 10
)

// admit reports whether the front ends should read a file, and records why not.
func admit(scan *lang.Scan, file *source.File, entry archive.File) bool {
	nowhere := file.Span(0, 0)
	switch {
	case entry.LinkEscapes:
		scan.Gap(fact.Escaping, nowhere, entry.Link)
	case entry.Link != "":
		scan.Gap(fact.Linked, nowhere, entry.Link)
	case entry.Unreadable != "":
		scan.Gap(fact.Packed, nowhere, entry.Unreadable)
	case entry.Unpacked:
	case file.Language == source.Binary:
		kind, what := binary.Classify(file.Path, file.Data)
		scan.Gap(kind, nowhere, what)
		return kind == fact.Media || kind == fact.Mislabelled
	default:
		return true
	}
	return false
}

// analyse hands an admitted file to its front end, within the bounds on size.
func analyse(scan *lang.Scan, unit lang.Unit) {
	file := unit.All().File
	if unit.Language.IsUnparsedCode() {
		scan.Gap(fact.TextOnly, file.Span(0, 0), "the language has no parser here, so only text-level rules ran")
	}
	if len(unit.Text) <= largestParsed || unit.Language == source.Data || unit.Language.IsUnparsedCode() ||
		unit.Language == source.JSON || unit.Language == source.XML || unit.Language == source.HTML {
		// The front ends for data bound their own work, and skip what holds no command.
		scan.Analyse(unit)
		if unit.Language == file.Language {
			scan.Run(manifest.Embedded, unit)
		}
		return
	}
	reason := fmt.Sprintf("the file is larger than the %d MiB that is parsed", largestParsed>>20)
	scan.Gap(fact.HitBound, file.Span(0, 0), reason)
	if unit.Language.IsParsedCode() {
		scan.Run(fallback.Analyse, unit)
		return
	}
	// Padding usually has the payload before or after it.
	head := unit.Text[:oversizeEnd]
	tail := len(unit.Text) - oversizeEnd
	tail += strings.IndexByte(unit.Text[tail:tail+oversizeEnd/2], '\n') + 1
	scan.Analyse(lang.Unit{Excerpt: unit.Slice(0, len(strings.ToValidUTF8(head, ""))), Language: unit.Language})
	scan.Analyse(lang.Unit{Excerpt: unit.Slice(tail, len(unit.Text)), Language: unit.Language})
}

// extractText makes the words of a document its text, so that findings can
// quote them. Their lines are those of the extracted text.
func extractText(scan *lang.Scan, file *source.File) {
	text, complete := binary.Text(file.Path, file.Data)
	file.SetText(text)
	if !complete {
		scan.Gap(fact.HitBound, file.Span(0, 0), fmt.Sprintf("the document expands to more than the %d MiB that is read", binary.MostInflated>>20))
	}
}

// The reasons that a gap's own text does not give.
var gapPrefixes = map[fact.GapKind]string{
	fact.Linked:   "a link, which is not followed, to ",
	fact.Escaping: "a link, which is not followed, out of the skill to ",
}

func coverage(facts *fact.Set, secrets *secret.Known) []report.Coverage {
	gaps := map[*source.File][]fact.Gap{}
	for _, gap := range facts.Gaps {
		gaps[gap.Span.File] = append(gaps[gap.Span.File], gap)
	}
	rows := make([]report.Coverage, len(facts.Files))
	for i, file := range facts.Files {
		rows[i] = report.Coverage{Path: file.Path, State: report.Analysed, Language: string(file.Language), Size: len(file.Data), SHA256: file.SHA256()}
		var reasons []string
		for _, gap := range gaps[file] {
			reasons = append(reasons, gapPrefixes[gap.Kind]+gap.Reason)
			rows[i].State = report.Partial
		}
		switch {
		case len(reasons) > 0 && (file.Text == "" || gaps[file][0].Kind == fact.Unused || gaps[file][0].Kind == fact.NotReached):
			rows[i].State = report.NotAnalysed
		case len(reasons) > 0 && file.Language == source.Binary:
			reasons = append(reasons, "only its text was read")
		case file.Language == source.Binary:
			reasons = append(reasons, "an archive, whose members are listed on their own")
		}
		rows[i].Reason = secrets.Mask(strings.Join(reasons, "; "))
	}
	return rows
}
