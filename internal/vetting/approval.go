package vetting

import (
	"context"
	"slices"

	"github.com/skillvet/skillvet/internal/store"
	"github.com/skillvet/skillvet/internal/vetting/lifecycle"
	"github.com/skillvet/skillvet/scanner/policy"
	"github.com/skillvet/skillvet/scanner/report"
)

// Why an approved version is in the queue, most serious first.
const (
	flagNewFinding = "New finding since approval"
	flagRegraded   = "Finding graded worse since approval"
	flagWaiver     = "Waiver ended"
	flagPolicy     = "Policy changed since approval"
)

var flags = []string{flagNewFinding, flagRegraded, flagWaiver, flagPolicy, ""}

// approvalDoubt lists the objections to an approval. See lifecycle.Judgement for the two flags.
type approvalDoubt struct {
	// flag says why a moderator should look; empty if there is no need.
	flag               string
	newBlock, reversal bool
}

// reviewApproval compares an approved version's scan with the one that it was
// approved on. A finding that a moderator has seen never revokes it.
func reviewApproval(ctx context.Context, q *store.Queries, v store.Version, scan Scan, waivers []store.Waiver, p policy.Policy) (doubt approvalDoubt, err error) {
	if v.Verdict == report.Pass {
		return doubt, nil
	}
	approved := scan
	// In a preview, the custom rules' findings are not those of the stored scan.
	if *v.ApprovedScanID != *v.ScanID || slices.ContainsFunc(scan.Findings, isCustom) {
		if approved, err = LoadScan(ctx, q, *v.ApprovedScanID); err != nil {
			return doubt, err
		}
	}
	released, err := movedByPolicy(ctx, q, v)
	if err != nil {
		return doubt, err
	}
	for i, f := range scan.Findings {
		verdict := p.Judge(f)
		if verdict == report.Pass || slices.Contains(v.Waived, scan.IDs[i]) {
			continue
		}
		old := approved.find(scan.IDs[i], f)
		if isCustom(f) && (old < 0 || approved.Findings[old].Evidence != f.Evidence || approved.Findings[old].Severity != f.Severity) {
			// A new or edited rule is a stricter policy, and no new fact about the skill.
			doubt.raise(flagPolicy)
			doubt.reversal = doubt.reversal || verdict == report.Block && released
			continue
		}
		if old < 0 {
			doubt.raise(flagNewFinding)
			doubt.block(f, verdict)
			continue
		}
		was := approved.Findings[old]
		everWaived, err := q.WasWaived(ctx, v.SkillID, was.Rule, was.Evidence)
		if err != nil {
			return doubt, err
		}
		switch {
		case f.Severity.Rank() > was.Severity.Rank() || f.Confidence.Rank() > was.Confidence.Rank():
			doubt.raise(flagRegraded)
			seen := v.ByModerator || slices.ContainsFunc(waivers, func(w store.Waiver) bool {
				return w.Rule == was.Rule && w.Evidence == was.Evidence && w.TextHash == was.TextHash
			})
			if !seen {
				doubt.block(f, verdict)
			}
		case v.ByModerator:
		case everWaived:
			doubt.raise(flagWaiver)
		default:
			doubt.raise(flagPolicy)
			// A policy let this finding through, by releasing the version or by being in force at its scan.
			lenient := released || policy.Default().Judge(was) != report.Pass
			doubt.reversal = doubt.reversal || verdict == report.Block && lenient
		}
	}
	return doubt, nil
}

// block weighs a finding that a rescan added or graded worse. If the default
// policy blocks it too, only a lenient one can have kept that rescan from revoking.
func (d *approvalDoubt) block(f report.Finding, verdict report.Verdict) {
	if verdict == report.Block {
		d.newBlock, d.reversal = true, d.reversal || policy.Default().Judge(f) == report.Block
	}
}

func (d *approvalDoubt) raise(flag string) {
	if slices.Index(flags, flag) < slices.Index(flags, d.flag) {
		d.flag = flag
	}
}

// movedByPolicy reports whether a policy change gave the version its status.
func movedByPolicy(ctx context.Context, q *store.Queries, v store.Version) (bool, error) {
	last, err := q.LastDecision(ctx, v.ID)
	return last.Cause == lifecycle.PolicyChange, err
}
