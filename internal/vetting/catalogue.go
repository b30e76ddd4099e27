package vetting

import (
	"context"
	"reflect"
	"slices"

	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/internal/store"
	"github.com/skillvet/skillvet/internal/vetting/lifecycle"
	"github.com/skillvet/skillvet/scanner/policy"
	"github.com/skillvet/skillvet/scanner/report"
)

// updateCatalogue keeps what is reported across skills in step with a version that was old.
func (c *Change) updateCatalogue(ctx context.Context, old store.Version) error {
	v := c.Version
	same := StateOf(v) == StateOf(old) && reflect.DeepEqual(v.ScanID, old.ScanID) && v.PolicyID == old.PolicyID && slices.Equal(v.Waived, old.Waived)
	if same || !hasFindings(v) && !hasFindings(old) {
		return nil
	}
	scan, p, err := c.judged(ctx)
	if err != nil {
		return err
	}
	if err := c.Queries.PutCurrentFindings(ctx, currentFindings(v, scan, p)); err != nil {
		return err
	}
	return c.recordStops(ctx, scan, p)
}

func hasFindings(v store.Version) bool { return v.Severity != "" || len(v.Waived) > 0 }

func currentFindings(v store.Version, scan Scan, p policy.Policy) store.PutCurrentFindingsParams {
	rows := store.PutCurrentFindingsParams{
		VersionID: v.ID, Publisher: v.Publisher, Status: string(v.Status), Capabilities: []string{}, Rules: []string{},
	}
	for _, capability := range scan.Capabilities {
		rows.Capabilities = append(rows.Capabilities, string(capability.Kind))
	}
	slices.Sort(rows.Capabilities)
	rows.Capabilities = slices.Compact(rows.Capabilities)
	for i, f := range scan.Findings {
		rows.Rules, rows.Categories = append(rows.Rules, f.Rule), append(rows.Categories, string(f.Category))
		rows.Severities, rows.Waived = append(rows.Severities, string(p.Severity(f))), append(rows.Waived, slices.Contains(v.Waived, scan.IDs[i]))
	}
	return rows
}

// recordStops notes the rules that stop the version, and what moderators made of those that did.
func (c *Change) recordStops(ctx context.Context, scan Scan, p policy.Policy) error {
	v := c.Version
	var stopping, overruled, agreed []string
	for i, f := range scan.Findings {
		switch {
		case p.Judge(f) == report.Pass:
		case slices.Contains(v.Waived, scan.IDs[i]):
			overruled = append(overruled, f.Rule)
		default:
			stopping = append(stopping, f.Rule)
		}
	}
	// A rule stands while any of its findings does.
	overruled = slices.DeleteFunc(overruled, func(rule string) bool { return slices.Contains(stopping, rule) })
	switch approved := v.Status == lifecycle.Approved; {
	case v.ByModerator && approved:
		overruled = append(overruled, stopping...)
	case v.ByModerator:
		agreed = stopping
	case !approved && len(stopping) > 0:
		if err := c.Queries.InsertRuleStops(ctx, v.ID, stopping); err != nil {
			return err
		}
	}
	if len(agreed)+len(overruled) == 0 {
		return nil
	}
	return c.Queries.SettleRuleStops(ctx, api.OrEmpty(agreed), v.ID, api.OrEmpty(overruled))
}

// MergeTallies keeps the table behind the counts of findings small. It changes no count.
func (s *Service) MergeTallies(ctx context.Context) error { return s.q.MergeFindingTallies(ctx) }
