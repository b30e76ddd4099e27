package vetting

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/skillvet/skillvet/internal/fault"
	"github.com/skillvet/skillvet/internal/lifecycle"
	"github.com/skillvet/skillvet/internal/store"
	"github.com/skillvet/skillvet/scanner/policy"
)

// Report assembles a version's report. Scans and policies never change, so it
// agrees with v even if the version moves on meanwhile.
func (s *Service) Report(ctx context.Context, v store.Version) (Report, error) {
	r := Report{
		Summary: s.Summarise(v), Fixed: []Finding{}, Unverified: []Finding{}, Release: []string{},
		Decisions: []Decision{}, Scans: []ScanRun{}, Threads: []Thread{},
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
	r.Release = releaseSteps(r)
	return r, s.addActivity(ctx, &r, v)
}

// analysis is the version's current scan as it was last judged, with its waivers.
func (s *Service) analysis(ctx context.Context, v store.Version) (Analysis, policy.Policy, error) {
	p, err := s.policyByID(ctx, s.q, v.PolicyID)
	if err != nil || v.ScanID == nil {
		return analysisOf(scanned{}, p, nil), p, err
	}
	scan, err := loadScan(ctx, s.q, *v.ScanID)
	analysis := analysisOf(scan, p, v.Reasons)
	if err != nil || len(v.Waived) == 0 {
		return analysis, p, err
	}
	waivers, err := s.q.ListWaivers(ctx, v.SkillID)
	// The zero time ignores expiry: v.Waived says what counted at the last judgement.
	matches := matchWaivers(waivers, scan, p, time.Time{})
	for i := range analysis.Findings {
		f := &analysis.Findings[i]
		f.Waived = slices.Contains(v.Waived, f.ID)
		if n, ok := matches[i]; ok && f.Waived {
			w := waivers[n]
			f.Waiver = &Waiver{Reason: w.Reason, By: w.CreatedBy, CreatedAt: w.CreatedAt, ExpiresAt: w.ExpiresAt}
		}
	}
	return analysis, p, err
}

// PastScan is any one of a version's scans, without waivers or history.
func (s *Service) PastScan(ctx context.Context, v store.Version, scanID int64) (Checked, error) {
	row, err := s.q.GetScan(ctx, scanID)
	if err != nil {
		return Checked{}, store.OrMissing(err, "scan")
	}
	if row.VersionID != v.ID {
		return Checked{}, fault.Missing("scan")
	}
	p, err := s.policyByID(ctx, s.q, v.PolicyID)
	if err != nil {
		return Checked{}, err
	}
	scan, err := loadScan(ctx, s.q, scanID)
	judged := p.Apply(scan.Report, nil)
	return Checked{Verdict: judged.Verdict, Analysis: analysisOf(scan, p, judged.Reasons)}, err
}

func (s *Service) addActivity(ctx context.Context, r *Report, v store.Version) error {
	decisions, err := s.q.ListDecisions(ctx, v.ID)
	if err != nil {
		return err
	}
	for _, d := range decisions {
		r.Decisions = append(r.Decisions, Decision{From: d.FromStatus, To: d.ToStatus, Cause: d.Cause, By: d.Actor, Reason: d.Reason, At: d.CreatedAt})
	}
	scans, err := s.q.ListScans(ctx, v.ID)
	if err != nil {
		return err
	}
	for _, scan := range scans {
		r.Scans = append(r.Scans, ScanRun{
			ID: scan.ID, RuleSet: scan.RuleSet, Verdict: scan.Verdict, Failure: scan.Failure,
			Findings: int(scan.Found), DurationMs: int(scan.DurationMs), Current: scan.ID == *v.ScanID, At: scan.CreatedAt,
		})
	}
	r.Threads, err = s.threads(ctx, v)
	return err
}

func releaseSteps(r Report) []string {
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
		if f.Stops() {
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
