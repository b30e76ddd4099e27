package main

import (
	"fmt"
	"io"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/archive"
	"github.com/skillvet/skillvet/scanner/report"
)

type diffCommand struct {
	Before string `arg:"" type:"existingfile" help:"The earlier skillvet binary."`
	After  string `arg:"" type:"existingfile" help:"The later one."`
	selection
	IgnoreWording bool `help:"Ignore titles, explanations, labels and reasons."`
	List          bool `help:"List each change."`
}

func (cmd *diffCommand) Run(w *workspace, out io.Writer) error {
	return cmd.each(w, cmd.List, func(l list) error {
		audits, err := readAudits(l)
		if err != nil {
			return err
		}
		before, err := w.results(cmd.Before, l.skills)
		if err != nil {
			return err
		}
		after, err := w.results(cmd.After, l.skills)
		if err != nil {
			return err
		}
		changed, totals := 0, map[string]int{}
		for _, skill := range l.skills {
			a, b := before[skill.ID], after[skill.ID]
			if cmd.IgnoreWording {
				a, b = withoutWording(a), withoutWording(b)
			}
			changes := compare(a, b)
			changed += min(len(changes), 1)
			for _, c := range changes {
				totals[c.kind]++
				if cmd.List {
					printLines(out, []string{strings.TrimSpace(skill.ID + ": " + c.kind + " " + c.detail)})
				}
			}
		}
		fmt.Fprintf(out, "%s: %d of %d reports differ\n", l.name, changed, len(l.skills))
		for _, kind := range slices.Sorted(maps.Keys(totals)) {
			fmt.Fprintf(out, "  %5d %s\n", totals[kind], kind)
		}
		was, is := newScore(l, before, audits, nil).Measures, newScore(l, after, audits, nil).Measures
		for _, m := range measures {
			if was[m] != is[m] {
				fmt.Fprintf(out, "  %-22s%s  -> %s\n", m, was[m], is[m])
			}
		}
		return nil
	})
}

// change is one difference between two reports. Its kind says nothing of the skill.
type change struct{ kind, detail string }

func compare(a, b result) []change {
	var changes []change
	if a.Verdict != b.Verdict {
		changes = append(changes, change{kind: fmt.Sprintf("verdict %s -> %s", a.Verdict, b.Verdict)})
	}
	changes = append(changes, compareFindings(a.Findings, b.Findings)...)
	if !reflect.DeepEqual(a.Error, b.Error) {
		changes = append(changes, change{kind: "changed Error"})
	}
	for _, field := range differingFields(a.Report, b.Report) {
		if field != "Verdict" && field != "Findings" && field != "RuleSet" {
			changes = append(changes, change{kind: "changed " + field})
		}
	}
	return changes
}

// compareFindings takes findings of one rule on one line for the same finding.
func compareFindings(before, after []report.Finding) []change {
	after = slices.Clone(after)
	take := func(matches func(report.Finding) bool) (f report.Finding, found bool) {
		i := slices.IndexFunc(after, matches)
		if i >= 0 {
			f = after[i]
			after = slices.Delete(after, i, i+1)
		}
		return f, i >= 0
	}
	before = slices.DeleteFunc(slices.Clone(before), func(a report.Finding) bool {
		_, same := take(func(b report.Finding) bool { return reflect.DeepEqual(a, b) })
		return same
	})
	var changes []change
	add := func(kind string, f report.Finding, detail string) {
		changes = append(changes, change{kind + " " + f.Rule, fmt.Sprintf("%s %s:%d %s", f.Severity, f.Path, f.Line, detail)})
	}
	for _, a := range before {
		if b, found := take(func(b report.Finding) bool { return a.Rule == b.Rule && a.Path == b.Path && a.Line == b.Line }); found {
			add("finding changed", b, "in "+strings.Join(differingFields(a, b), ", "))
		} else {
			add("finding removed", a, excerpt(a))
		}
	}
	for _, b := range after {
		add("finding added", b, excerpt(b))
	}
	return changes
}

func differingFields[T report.Report | report.Finding](a, b T) []string {
	var names []string
	x, y := reflect.ValueOf(a), reflect.ValueOf(b)
	for i := range x.NumField() {
		if !reflect.DeepEqual(x.Field(i).Interface(), y.Field(i).Interface()) {
			names = append(names, x.Type().Field(i).Name)
		}
	}
	return names
}

// withoutWording blanks the sentences. It keeps all that verdicts, history and waivers rest on.
func withoutWording(r result) result {
	r.Reasons = nil
	if r.Failure != "" {
		r.Failure = "failed"
	}
	if r.Error != nil {
		r.Error = &archive.Error{Code: r.Error.Code}
	}
	r.Coverage = edited(r.Coverage, func(c *report.Coverage) { c.Reason = "" })
	r.Findings = edited(r.Findings, func(f *report.Finding) {
		f.Title, f.Label, f.Analysis, f.Impact = "", "", "", ""
		f.Scenario, f.Remediation, f.Repair = nil, nil, nil
		f.Related = edited(f.Related, func(l *report.Location) { l.Label = "" })
		f.Safeguards = edited(f.Safeguards, func(s *report.Safeguard) { s.Name, s.Note = "", "" })
	})
	return r
}

func edited[T any](items []T, edit func(*T)) []T {
	items = slices.Clone(items)
	for i := range items {
		edit(&items[i])
	}
	return items
}
