package history

import (
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/skillvet/skillvet/scanner/report"
)

func file(path, contents string) report.Coverage {
	return report.Coverage{Path: path, SHA256: contents, State: report.Analysed}
}

func key(path, text string) Key {
	return Key{Rule: "rule", Path: path, Subject: "main", TextHash: text}
}

func snapshot(files []report.Coverage, findings ...Key) Snapshot {
	return Snapshot{Files: files, Findings: findings}
}

func TestTrace(t *testing.T) {
	one, edited := []report.Coverage{file("a.sh", "1")}, []report.Coverage{file("a.sh", "2")}
	x := key("a.sh", "x")
	for name, tc := range map[string]struct {
		snapshots         []Snapshot
		states            []State
		fixed, unverified int
	}{
		"first upload": {[]Snapshot{snapshot(one, x)}, []State{New}, 0, 0},
		"kept":         {[]Snapshot{snapshot(one, x), snapshot(edited, x)}, []State{Unchanged}, 0, 0},
		"rewritten":    {[]Snapshot{snapshot(one, x), snapshot(edited, key("a.sh", "y"))}, []State{Unchanged}, 0, 0},
		"one rewritten, one kept": {
			[]Snapshot{snapshot(one, x), snapshot(edited, key("a.sh", "y"), x)}, []State{New, Unchanged}, 0, 0,
		},
		"another subject": {
			[]Snapshot{snapshot(one, x), snapshot(edited, Key{Rule: "rule", Path: "a.sh", Subject: "other", TextHash: "y"})}, []State{New}, 1, 0,
		},
		"doubled":             {[]Snapshot{snapshot(one, x), snapshot(edited, x, x)}, []State{Unchanged, New}, 0, 0},
		"file deleted":        {[]Snapshot{snapshot(one, x), snapshot(nil)}, nil, 1, 0},
		"back again":          {[]Snapshot{snapshot(one, x), snapshot(edited), snapshot(edited), snapshot(one, x)}, []State{Reintroduced}, 0, 0},
		"fixed only once":     {[]Snapshot{snapshot(one, x), snapshot(edited), snapshot(edited)}, nil, 0, 0},
		"scan failed":         {[]Snapshot{snapshot(one, x), {Failed: true}}, nil, 0, 1},
		"after a failed scan": {[]Snapshot{snapshot(one, x), {Failed: true}, snapshot(one, x)}, []State{Unchanged}, 0, 0},
		"partly analysed": {
			[]Snapshot{snapshot(one, x), snapshot([]report.Coverage{{Path: "a.sh", SHA256: "2", State: report.Partial}})}, nil, 0, 1,
		},
		"its archive was not opened": {
			[]Snapshot{
				snapshot([]report.Coverage{file("in.zip", "z"), file("in.zip!/a.sh", "1")}, key("in.zip!/a.sh", "x")),
				snapshot([]report.Coverage{{Path: "in.zip", SHA256: "y", State: report.NotAnalysed}}),
			}, nil, 0, 1,
		},
		"renamed and edited": {
			[]Snapshot{snapshot(one, x), snapshot([]report.Coverage{file("b.sh", "2")}, key("b.sh", "x"))}, []State{Unchanged}, 0, 0,
		},
		"copied to another file": {
			[]Snapshot{snapshot(one, x), snapshot([]report.Coverage{file("b.sh", "1"), one[0]}, key("b.sh", "x"), x)}, []State{New, Unchanged}, 0, 0,
		},
		"moved to another file": {
			[]Snapshot{snapshot(one, x), snapshot([]report.Coverage{edited[0], file("b.sh", "3")}, key("b.sh", "x"))}, []State{Unchanged}, 0, 0,
		},
		"one of two occurrences fixed": {
			[]Snapshot{snapshot(one, Key{Rule: "rule", Path: "a.sh", TextHash: "y", OtherHashes: []string{"x"}}), snapshot(edited, x)}, []State{Unchanged}, 0, 0,
		},
		"two files swap names": {
			[]Snapshot{
				snapshot([]report.Coverage{file("a.sh", "1"), file("b.sh", "2")}, x),
				snapshot([]report.Coverage{file("a.sh", "2"), file("b.sh", "1")}, key("b.sh", "x")),
			}, []State{Unchanged}, 0, 0,
		},
	} {
		last := Trace(tc.snapshots)[len(tc.snapshots)-1]
		if !slices.Equal(last.States, tc.states) || len(last.Fixed) != tc.fixed || len(last.Unverified) != tc.unverified {
			t.Errorf("%s: got %+v, want %v with %d fixed and %d unverified", name, last, tc.states, tc.fixed, tc.unverified)
		}
	}
}

func waiverFor(findings []report.Finding, i int) Waiver {
	f := findings[i]
	return Waiver{Key: KeyOf(f), FindingID: IDs(findings)[i], Revision: f.Revision, Severity: f.Severity}
}

func TestWhatEndsAWaiver(t *testing.T) {
	now, files := time.Now(), []report.Coverage{file("a.sh", "1"), file("b.sh", "2")}
	waived := report.Finding{Rule: "rule", Revision: 1, Severity: report.High, Location: report.Location{Path: "a.sh", Line: 3}, TextHash: "x", Evidence: "e"}
	waiver := waiverFor([]report.Finding{waived}, 0)
	for name, tc := range map[string]struct {
		change func(*report.Finding, *Waiver)
		holds  bool
	}{
		"moved":          {func(f *report.Finding, _ *Waiver) { f.Line = 90 }, true},
		"milder":         {func(f *report.Finding, _ *Waiver) { f.Severity = report.Medium }, true},
		"not yet over":   {func(_ *report.Finding, w *Waiver) { w.ExpiresAt = new(now.Add(time.Second)) }, true},
		"expired":        {func(_ *report.Finding, w *Waiver) { w.ExpiresAt = &now }, false},
		"more severe":    {func(f *report.Finding, _ *Waiver) { f.Severity = report.Critical }, false},
		"rule revised":   {func(f *report.Finding, _ *Waiver) { f.Revision++ }, false},
		"other evidence": {func(f *report.Finding, _ *Waiver) { f.Evidence = "f" }, false},
		"another file":   {func(f *report.Finding, _ *Waiver) { f.Path = "b.sh" }, false},
	} {
		f, w := waived, waiver
		tc.change(&f, &w)
		if got := len(Waive([]Waiver{w}, []report.Finding{f}, files, now)) == 1; got != tc.holds {
			t.Errorf("%s: waived is %t, want %t", name, got, tc.holds)
		}
	}
	if got := Waive([]Waiver{waiver}, []report.Finding{waived, waived}, files, now); !maps.Equal(got, map[int]int{0: 0}) {
		t.Errorf("one waiver covered %v of two equal findings", got)
	}
}
