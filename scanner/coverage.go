package scanner

import (
	"github.com/skillvet/skillvet/scanner/archive"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/front"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/report"
)

// admit reports whether the front ends should read a file, and records why not.
func admit(scan *front.Scan, file *source.File, _ archive.File) bool {
	if file.Language == source.Binary {
		scan.Gap(fact.Opaque, file.Span(0, 0), "not text")
		return false
	}
	return true
}

func coverage(facts *fact.Set) []report.Coverage {
	gaps := map[*source.File]fact.Gap{}
	for _, gap := range facts.Gaps {
		gaps[gap.Span.File] = gap
	}
	rows := make([]report.Coverage, len(facts.Files))
	for i, file := range facts.Files {
		rows[i] = report.Coverage{Path: file.Path, State: report.Analysed, Language: string(file.Language), Size: len(file.Data), SHA256: file.SHA256()}
		if gap, ok := gaps[file]; ok {
			rows[i].State, rows[i].Reason = report.Partial, gap.Reason
		}
	}
	return rows
}
