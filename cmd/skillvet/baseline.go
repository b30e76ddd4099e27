package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	"github.com/skillvet/skillvet/internal/baseline"
	"github.com/skillvet/skillvet/internal/format"
	"github.com/skillvet/skillvet/scanner/policy"
)

type baselineFlags struct {
	Baseline      string `placeholder:"FILE" help:"Fail only on findings that are not in this baseline."`
	WriteBaseline string `placeholder:"FILE" help:"Accept today's findings, and record them in this file."`

	// accepted is nil without either flag.
	accepted *baseline.Baseline
	written  baseline.Baseline
	scanned  map[string]bool
	// stale counts the entries of scanned skills that no finding matched.
	stale int
}

func (f *baselineFlags) loadBaseline() error {
	if f.Baseline == "" || f.WriteBaseline != "" {
		return nil
	}
	data, err := os.ReadFile(f.Baseline)
	if err == nil {
		f.accepted, err = baseline.Parse(data)
	}
	if err != nil {
		return fmt.Errorf("read the baseline %s: %w", f.Baseline, err)
	}
	return nil
}

// expect notes which skills this run scans, since their entries pass to no other.
func (f *baselineFlags) expect(targets []target) {
	if f.accepted == nil {
		return
	}
	f.scanned = map[string]bool{}
	for _, t := range targets {
		f.scanned[f.pathOf(t)] = true
	}
}

// pathOf is relative to the baseline's folder, so that it is the same from any working
// directory. A baseline at the top of a repository then fits its URL too.
func (f *baselineFlags) pathOf(t target) string {
	if t.folder != "" {
		return t.folder
	}
	base, baseErr := filepath.Abs(filepath.Dir(cmp.Or(f.WriteBaseline, f.Baseline)))
	name, nameErr := filepath.Abs(t.name)
	relative, err := filepath.Rel(base, name)
	if cmp.Or(baseErr, nameErr, err) != nil {
		relative = t.name
	}
	return filepath.ToSlash(relative)
}

func (f *baselineFlags) applyBaseline(t target, r *format.Result, judge policy.Policy) {
	var skill baseline.Skill
	switch {
	case r.Report == nil:
		return
	case f.WriteBaseline != "":
		skill = f.written.Record(f.pathOf(t), *r.Report, judge)
	case f.accepted != nil:
		skill = f.accepted.Take(f.pathOf(t), r.Name, f.scanned)
	default:
		return
	}
	*r.Report, r.Baselined = skill.Apply(*r.Report, judge)
	f.stale += len(skill.Findings) - len(r.Baselined)
}

// finishBaseline writes the file last, so that the scan does not come upon half of it.
func (f *baselineFlags) finishBaseline(notes *progress) error {
	if f.stale > 0 {
		notes.note("Baseline entries that no longer match a finding: %d. --write-baseline drops them.", f.stale)
	}
	if f.WriteBaseline == "" {
		return nil
	}
	data, err := f.written.Encode()
	if err == nil {
		err = os.WriteFile(f.WriteBaseline, data, 0o666)
	}
	if err != nil {
		return fmt.Errorf("write the baseline: %w", err)
	}
	notes.note("Wrote the baseline to %s", f.WriteBaseline)
	return nil
}
