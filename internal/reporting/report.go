package reporting

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/internal/api/fault"
	"github.com/skillvet/skillvet/internal/osv"
	"github.com/skillvet/skillvet/internal/store"
	"github.com/skillvet/skillvet/internal/vetting"
	"github.com/skillvet/skillvet/internal/vetting/lifecycle"
	"github.com/skillvet/skillvet/scanner/policy"
	"github.com/skillvet/skillvet/scanner/report"
)

// pendingModelReview is the review that keeps a version pending, or nil.
func (s *Service) pendingModelReview(ctx context.Context, v store.Version) (*report.ModelReview, error) {
	row, err := s.q.GetPendingModelReview(ctx, v.ID)
	if store.Missing(err) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	scan, err := vetting.LoadScan(ctx, s.q, row.ScanID)
	return scan.ModelReview, err
}

// Report assembles a version's report. Scans and policies never change, so it
// agrees with v even if the version moves on meanwhile.
func (s *Service) Report(ctx context.Context, v store.Version) (api.Report, error) {
	r := api.Report{
		Summary: s.core.Summarise(v), Fixed: []api.Finding{}, Unverified: []api.Finding{}, Release: []string{},
		Decisions: []api.Decision{}, Scans: []api.ScanRun{}, Threads: []api.Thread{},
	}
	analysis, p, err := s.analysis(ctx, v)
	r.Analysis = analysis
	if err != nil {
		return r, err
	}
	if v.ScanID == nil {
		r.ModelReview, err = s.pendingModelReview(ctx, v)
		return r, err
	}
	if err := s.addHistory(ctx, &r, v, p); err != nil {
		return r, err
	}
	if r.DependencyCheck, err = s.dependencyCheck(ctx, v); err != nil {
		return r, err
	}
	r.Release = releaseSteps(r)
	return r, s.addActivity(ctx, &r, v)
}

// analysis is the version's current scan as it was last judged, with its waivers.
func (s *Service) analysis(ctx context.Context, v store.Version) (api.Analysis, policy.Policy, error) {
	p, err := s.core.PolicyByID(ctx, s.q, v.PolicyID)
	if err != nil || v.ScanID == nil {
		return vetting.AnalysisOf(vetting.Scan{}, p, nil), p, err
	}
	scan, err := vetting.LoadScan(ctx, s.q, *v.ScanID)
	analysis := vetting.AnalysisOf(scan, p, v.Reasons)
	if err != nil || len(v.Waived) == 0 {
		return analysis, p, err
	}
	waivers, err := s.q.ListWaivers(ctx, v.SkillID)
	// The zero time ignores expiry: v.Waived says what counted at the last judgement.
	matches := vetting.MatchWaivers(waivers, scan, p, time.Time{})
	for i := range analysis.Findings {
		f := &analysis.Findings[i]
		f.Waived = slices.Contains(v.Waived, f.ID)
		if n, ok := matches[i]; ok && f.Waived {
			w := waivers[n]
			f.Waiver = &api.Waiver{Reason: w.Reason, By: w.CreatedBy, CreatedAt: w.CreatedAt, ExpiresAt: w.ExpiresAt}
		}
	}
	return analysis, p, err
}

// PastScan is any one of a version's scans, without waivers or history.
func (s *Service) PastScan(ctx context.Context, v store.Version, scanID int64) (api.Checked, error) {
	row, err := s.q.GetScan(ctx, scanID)
	if err != nil {
		return api.Checked{}, store.OrMissing(err, "scan")
	}
	if row.VersionID != v.ID {
		return api.Checked{}, fault.Missing("scan")
	}
	p, err := s.core.PolicyByID(ctx, s.q, v.PolicyID)
	if err != nil {
		return api.Checked{}, err
	}
	scan, err := vetting.LoadScan(ctx, s.q, scanID)
	judged := p.Decide(scan.Report, nil)
	return api.Checked{Verdict: judged.Verdict, Analysis: vetting.AnalysisOf(scan, p, judged.Reasons)}, err
}

func (s *Service) addActivity(ctx context.Context, r *api.Report, v store.Version) error {
	decisions, err := s.q.ListDecisions(ctx, v.ID)
	if err != nil {
		return err
	}
	for _, d := range decisions {
		r.Decisions = append(r.Decisions, api.Decision{From: d.FromStatus, To: d.ToStatus, Cause: d.Cause, By: d.Actor, Reason: d.Reason, At: d.CreatedAt})
	}
	scans, err := s.q.ListScans(ctx, v.ID)
	if err != nil {
		return err
	}
	current := []int64{*v.ScanID}
	for _, scan := range scans {
		run := api.ScanRun{
			ID: scan.ID, RuleSet: scan.RuleSet, Verdict: scan.Verdict, Failure: scan.Failure,
			Findings: int(scan.Found), DurationMs: int(scan.DurationMs), Current: slices.Contains(current, scan.ID), At: scan.CreatedAt,
		}
		if scan.Amends == nil {
			r.Scans = append(r.Scans, run)
			continue
		}
		r.Amendments = append(r.Amendments, api.Amendment{ScanRun: run, Amends: *scan.Amends, Cause: lifecycle.Cause(scan.Cause)})
		if run.Current {
			current = append(current, *scan.Amends)
		}
	}
	r.Threads, err = s.threads(ctx, v)
	return err
}

func releaseSteps(r api.Report) []string {
	steps := []string{}
	switch {
	case r.Status == lifecycle.Approved:
		return steps
	case r.ByModerator || r.Status == lifecycle.Revoked:
		return append(steps, "Only a moderator can lift this. Appeal the decision, or upload a corrected version.")
	}
	if r.Failure != "" {
		steps = append(steps, "Ask for a rescan. If that fails too, a moderator has to read the skill.")
	}
	if m := r.ModelReview; m != nil && m.Pending {
		steps = append(steps, "Wait for the language model's review. Nothing is approved before it ends.")
	} else if m != nil && m.Failure != "" {
		steps = append(steps, "Ask for a rescan, which asks the language model again.")
	}
	stopping := 0
	for _, f := range r.Findings {
		if f.Stops() && f.Rule == osv.UncheckedRule {
			steps = append(steps, "Wait for OSV to answer. The service keeps asking it.")
		} else if f.Stops() {
			stopping++
		}
	}
	switch {
	case stopping == 1:
		steps = append(steps, "Fix that finding and upload a new version, or dispute it so that a moderator can waive it.")
	case stopping > 1:
		steps = append(steps, fmt.Sprintf("Fix those %d findings and upload a new version, or dispute them so that a moderator can waive them.", stopping))
	}
	if len(r.Holds) > 0 || len(steps) == 0 {
		steps = append(steps, "A moderator has to approve it, whatever the findings are.")
	}
	return steps
}

func (s *Service) threads(ctx context.Context, v store.Version) ([]api.Thread, error) {
	rows, err := s.q.ListComments(ctx, v.ID)
	threads := []api.Thread{}
	for _, row := range rows {
		i := slices.IndexFunc(threads, func(t api.Thread) bool { return t.FindingID == row.FindingID })
		if i < 0 {
			i, threads = len(threads), append(threads, api.Thread{FindingID: row.FindingID, Open: row.Open})
		}
		threads[i].Comments = append(threads[i].Comments, api.Comment{Author: row.Author, ByModerator: row.ByModerator, Body: row.Body, At: row.CreatedAt})
	}
	return threads, err
}
