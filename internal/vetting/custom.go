package vetting

import (
	"bytes"
	"context"
	"slices"

	"github.com/skillvet/skillvet/internal/store"
	"github.com/skillvet/skillvet/internal/vetting/history"
	"github.com/skillvet/skillvet/scanner/policy"
	"github.com/skillvet/skillvet/scanner/report"
)

func isCustom(f report.Finding) bool { return f.Step == policy.CustomStep }

// WithCustomRules returns a stored scan with the findings of a policy's custom
// rules, and whether that differs. It leaves the other steps' findings alone:
// a change to those has its own cause, which may revoke.
func WithCustomRules(ctx context.Context, q *store.Queries, versionID int64, scan Scan, p policy.Policy) (Scan, bool, error) {
	if len(p.CustomRules) == 0 && !slices.ContainsFunc(scan.Findings, isCustom) {
		return scan, false, nil
	}
	rep := scan.Report
	if err := LoadInventory(ctx, q, versionID, &rep); err != nil {
		return scan, false, err
	}
	rep = p.Apply(rep, nil)
	was, err := canonical(scan.Findings)
	if err != nil {
		return scan, false, err
	}
	now, err := canonical(rep.Findings)
	if err != nil || slices.EqualFunc(was, now, bytes.Equal) {
		return scan, false, err
	}
	return Scan{Report: rep, IDs: history.IDs(rep.Findings)}, true, nil
}
