package moderation

import (
	"context"
	"fmt"
	"slices"

	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/internal/store"
	"github.com/skillvet/skillvet/internal/vetting"
	"github.com/skillvet/skillvet/internal/vetting/lifecycle"
	"github.com/skillvet/skillvet/scanner/policy"
	"github.com/skillvet/skillvet/scanner/report"
	"github.com/skillvet/skillvet/scanner/rules"
)

// maxPreviewed bounds the versions that one request judges.
const maxPreviewed = 5000

// PreviewPolicy says what a policy would change. A request looks at a bounded
// number of versions, so a page may be short, or even empty, and still have a next one.
func (s *Service) PreviewPolicy(ctx context.Context, proposed policy.Policy, paging api.Paging) (api.PolicyPreview, error) {
	current, revision, err := s.unchangedPolicy(ctx, s.q)
	if err != nil {
		return api.PolicyPreview{}, err
	}
	candidates, err := s.previewCandidates(ctx, current, proposed, paging)
	if err != nil {
		return api.PolicyPreview{}, err
	}
	preview := api.PolicyPreview{Page: api.Page[api.Effect]{Items: []api.Effect{}}, Revision: revision, Changes: settingChanges(current, proposed)}
	if paging.Cursor == "" {
		preview.Totals = &api.PolicyTotals{Complete: len(candidates) <= maxPreviewed}
		if !slices.Equal(current.CustomRules, proposed.CustomRules) {
			for _, r := range proposed.CustomRules {
				preview.CustomRules = append(preview.CustomRules, api.CustomRuleTotal{Name: r.Name})
			}
		}
	}
	for i, v := range candidates {
		if preview.Next == "" && (i == maxPreviewed || len(preview.Items) == paging.Size()) {
			preview.Next = api.IDCursor(candidates[i-1].ID)
		}
		if i == maxPreviewed || preview.Next != "" && preview.Totals == nil {
			break
		}
		scan, err := s.scanUnder(ctx, v, proposed)
		if err != nil {
			return preview, err
		}
		preview.CountCustom(scan.Findings)
		effect, changes, err := s.effectOn(ctx, v, scan, proposed)
		if err != nil {
			return preview, err
		}
		if changes && preview.Next == "" {
			preview.Items = append(preview.Items, effect)
		}
		if changes && preview.Totals != nil {
			preview.Totals.Add(effect)
		}
	}
	return preview, nil
}

// previewCandidates lists the versions with something that the two policies treat differently.
func (s *Service) previewCandidates(ctx context.Context, current, proposed policy.Policy, paging api.Paging) ([]store.Version, error) {
	before, err := paging.Before()
	if err != nil {
		return nil, err
	}
	rows, err := s.q.ListFindingGrades(ctx)
	if err != nil {
		return nil, err
	}
	params := store.ListVersionsWithGradesParams{Before: before, FailedReviews: current.ModelFailure != proposed.ModelFailure, PageSize: maxPreviewed + 1}
	// No index says which versions a condition holds for.
	params.Every = !slices.Equal(current.CustomRules, proposed.CustomRules)
	for _, row := range rows {
		f := report.Finding{Rule: row.Rule, Category: row.Category, Severity: row.Severity, Confidence: row.Confidence, Model: row.Model}
		if gradedApart(current, proposed, f) {
			params.Grades = append(params.Grades, fmt.Sprintf("%s %s %s", f.Rule, f.Severity, f.Confidence))
		}
	}
	params.AlsoRules = regradedRules(current, proposed)
	if len(params.Grades)+len(params.AlsoRules) == 0 && !params.FailedReviews && !params.Every {
		return nil, nil
	}
	return s.q.ListVersionsWithGrades(ctx, params)
}

func gradedApart(a, b policy.Policy, f report.Finding) bool {
	return a.Judge(f) != b.Judge(f) || a.Severity(f) != b.Severity(f)
}

// regradedRules lists the rules that two policies treat differently at some severity and confidence.
func regradedRules(a, b policy.Policy) []string {
	var names []string
	for _, doc := range rules.Catalogue() {
		for _, severity := range []report.Severity{report.Info, report.Low, report.Medium, report.High, report.Critical} {
			for _, confidence := range []report.Confidence{report.LowConfidence, report.MediumConfidence, report.HighConfidence} {
				if gradedApart(a, b, report.Finding{Rule: doc.ID, Severity: severity, Confidence: confidence}) {
					names = append(names, doc.ID)
				}
			}
		}
	}
	return slices.Compact(names)
}

func (s *Service) scanUnder(ctx context.Context, v store.Version, proposed policy.Policy) (vetting.Scan, error) {
	scan, err := vetting.LoadScan(ctx, s.q, *v.ScanID)
	if err == nil {
		scan, _, err = vetting.WithCustomRules(ctx, s.q, v.ID, scan, proposed)
	}
	return scan, err
}

func (s *Service) effectOn(ctx context.Context, v store.Version, scan vetting.Scan, proposed policy.Policy) (effect api.Effect, changes bool, err error) {
	after := v
	judgement, err := vetting.Assess(ctx, s.q, &after, scan, proposed)
	if err != nil {
		return effect, false, err
	}
	if after.Status = lifecycle.Next(vetting.StateOf(v), judgement, lifecycle.PolicyChange); after.Status != v.Status {
		after.Flagged = false
	}
	effect = api.Effect{
		Summary: s.core.Summarise(v), NewVerdict: after.Verdict, NewStatus: after.Status, NewQueued: vetting.NeedsModerator(after),
		RescanStatus: lifecycle.Next(vetting.StateOf(after), judgement, lifecycle.Rescan),
	}
	return effect, after.Verdict != v.Verdict || after.Flagged != v.Flagged || after.Status != v.Status || effect.RescanStatus != v.Status, nil
}
