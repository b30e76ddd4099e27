package history

import (
	"slices"
	"time"

	"github.com/skillvet/skillvet/scanner/report"
)

// Waiver is a moderator's clearance of one finding of one skill.
type Waiver struct {
	Key
	FindingID string
	Revision  int
	Severity  report.Severity
	// ExpiresAt is nil for a waiver without a time limit.
	ExpiresAt *time.Time
}

func (w Waiver) covers(f report.Finding, now time.Time) bool {
	sameText := w.Subject == f.Subject && w.TextHash == f.TextHash || slices.Contains(f.OtherHashes, w.TextHash)
	return w.Rule == f.Rule && w.Revision == f.Revision && w.Evidence == f.Evidence && sameText &&
		f.Severity.Rank() <= w.Severity.Rank() && (w.ExpiresAt == nil || now.Before(*w.ExpiresAt))
}

// Waive maps the index of each waived finding to the index of its waiver. A
// waiver covers one finding, so a copy of the waived text is not cleared with
// it. It follows its finding to another file only if the old file is gone.
func Waive(waivers []Waiver, findings []report.Finding, files []report.Coverage, now time.Time) map[int]int {
	waived, used := map[int]int{}, map[int]bool{}
	if len(waivers) == 0 {
		return waived
	}
	ids, present := IDs(findings), indexFiles(files)
	for _, fits := range []func(w Waiver, finding int) bool{
		func(w Waiver, i int) bool { return w.FindingID == ids[i] },
		func(w Waiver, i int) bool { return w.Path == findings[i].Path },
		func(w Waiver, i int) bool {
			// Another of its occurrences now comes first.
			return slices.Contains(findings[i].OtherHashes, w.TextHash) &&
				slices.ContainsFunc(findings[i].Related, func(l report.Location) bool { return l.Path == w.Path })
		},
		func(w Waiver, _ int) bool { _, exists := present[w.Path]; return !exists },
	} {
		for n, waiver := range waivers {
			for i, f := range findings {
				if _, done := waived[i]; !done && !used[n] && f.Omitted == 0 && waiver.covers(f, now) && fits(waiver, i) {
					waived[i], used[n] = n, true
				}
			}
		}
	}
	return waived
}
