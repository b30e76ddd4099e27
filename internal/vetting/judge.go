package vetting

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/api/input"
	"github.com/skillvet/skillvet/internal/store"
	"github.com/skillvet/skillvet/internal/vetting/history"
	"github.com/skillvet/skillvet/internal/vetting/lifecycle"
	"github.com/skillvet/skillvet/scanner/policy"
	"github.com/skillvet/skillvet/scanner/report"
)

// Rejudge applies the current policy and waivers to the version's stored scan.
func (c *Change) Rejudge(ctx context.Context, cause lifecycle.Cause, who account.Principal) error {
	if c.Version.ScanID == nil {
		return nil // Its first scan will find the same policy and waivers.
	}
	scan, err := LoadScan(ctx, c.Queries, *c.Version.ScanID)
	if err != nil {
		return err
	}
	p, _, err := c.s.CurrentPolicy(ctx, c.Queries)
	if err != nil {
		return err
	}
	// The sweep of a new policy may not have reached this version yet.
	scan, differs, err := WithCustomRules(ctx, c.Queries, c.Version.ID, scan, p)
	if err != nil {
		return err
	}
	if differs {
		var scanID int64
		if scanID, scan, err = c.storeAmendment(ctx, *c.Version.ScanID, scan.Report, lifecycle.PolicyChange); err != nil {
			return err
		}
		c.Version.ScanID = &scanID
	}
	return c.Judge(ctx, scan, cause, who)
}

// Judge assesses a scan and makes whatever move the status table allows.
func (c *Change) Judge(ctx context.Context, scan Scan, cause lifecycle.Cause, who account.Principal) error {
	p, policyID, err := c.s.CurrentPolicy(ctx, c.Queries)
	if err != nil {
		return err
	}
	wasFlagged := c.Version.Flagged
	judgement, err := Assess(ctx, c.Queries, &c.Version, scan, p)
	if err != nil {
		return err
	}
	c.Version.PolicyID, c.scans = policyID, map[int64]Scan{*c.Version.ScanID: scan}
	reason := strings.Join(slices.Concat(c.Version.Holds, c.Version.Reasons), "\n")
	if to := lifecycle.Next(StateOf(c.Version), judgement, cause); to != c.Version.Status {
		return c.Move(ctx, to, cause, who, reason)
	}
	if c.Version.Flagged && !wasFlagged {
		return c.auditWithRules(ctx, who, "version.flagged", c.Version.FlagReason+".\n"+reason)
	}
	return nil
}

// judged is the version's current scan, and the policy that it was last judged by.
func (c *Change) judged(ctx context.Context) (Scan, policy.Policy, error) {
	p, err := c.s.PolicyByID(ctx, c.Queries, c.Version.PolicyID)
	scan, known := c.scans[*c.Version.ScanID]
	if err == nil && !known {
		scan, err = LoadScan(ctx, c.Queries, *c.Version.ScanID)
	}
	return scan, p, err
}

// Assess writes into v what a scan means under a policy. It changes no
// status and stores nothing, so a preview can use it too.
func Assess(ctx context.Context, q *store.Queries, v *store.Version, scan Scan, p policy.Policy) (lifecycle.Judgement, error) {
	waivers, err := q.ListWaivers(ctx, v.SkillID)
	if err != nil {
		return lifecycle.Judgement{}, err
	}
	waived := MatchWaivers(waivers, scan, p, time.Now())
	v.Waived = []string{}
	var live []report.Finding
	for i, f := range scan.Findings {
		if _, ok := waived[i]; ok {
			v.Waived = append(v.Waived, scan.IDs[i])
		} else {
			live = append(live, f)
		}
	}
	summarise(v, report.Report{Findings: live, Failure: scan.Failure, ModelReview: scan.ModelReview}, p)

	judgement := lifecycle.Judgement{Verdict: v.Verdict}
	if v.Holds, err = FindHolds(ctx, q, *v); err != nil {
		return judgement, err
	}
	judgement.Hold = len(v.Holds) > 0 || AwaitsModel(scan.Report)
	switch {
	case v.Status == lifecycle.Approved:
		var doubt approvalDoubt
		doubt, err = reviewApproval(ctx, q, *v, scan, waivers, p)
		v.Flagged, v.FlagReason = doubt.flag != "", doubt.flag
		judgement.NewBlock, judgement.Reversal = doubt.newBlock, doubt.reversal
	case v.Status == lifecycle.Held && v.Verdict == report.Block:
		judgement.Reversal, err = movedByPolicy(ctx, q, *v)
	}
	return judgement, err
}

// MatchWaivers compares severities as the policy grades them, so that raising a rule ends its waivers.
func MatchWaivers(rows []store.Waiver, scan Scan, p policy.Policy, now time.Time) map[int]int {
	waivers := make([]history.Waiver, len(rows))
	for i, w := range rows {
		waivers[i] = history.Waiver{
			Key:       history.Key{Rule: w.Rule, Path: w.Path, Subject: w.Subject, TextHash: w.TextHash, Evidence: w.Evidence},
			FindingID: w.FindingID, Revision: int(w.RuleRevision), Severity: w.Severity, ExpiresAt: w.ExpiresAt,
		}
	}
	graded := slices.Clone(scan.Findings)
	for i, f := range graded {
		graded[i].Severity = p.Severity(f)
	}
	return history.Waive(waivers, graded, scan.Coverage, now)
}

// summarise fills in the columns that lists show, from the findings that are not waived.
func summarise(v *store.Version, live report.Report, p policy.Policy) {
	live = p.Decide(live, nil)
	v.Verdict, v.Reasons, v.Categories = live.Verdict, []string{}, []string{}
	for _, reason := range live.Reasons {
		v.Reasons = append(v.Reasons, store.Text(reason))
	}
	v.Headline, v.Severity, v.Errors, v.Warnings, v.Notes = "", "", 0, 0, 0
	for _, f := range live.Findings {
		severity := p.Severity(f)
		if severity.Rank() > v.Severity.Rank() {
			v.Headline, v.Severity = input.Clip(f.Title, 200), severity
		}
		switch severity.Level() {
		case report.Error:
			v.Errors++
		case report.Warning:
			v.Warnings++
		default:
			v.Notes++
		}
		if !slices.Contains(v.Categories, string(f.Category)) {
			v.Categories = append(v.Categories, string(f.Category))
		}
	}
	if live.Failure != "" {
		v.Headline = "The scan did not finish"
	} else if p.HoldsForModel(live.ModelReview) && v.Errors == 0 {
		v.Headline = "The model's review did not finish"
	}
}

// AwaitsModel reports whether a language model has yet to finish with the scan.
func AwaitsModel(rep report.Report) bool { return rep.ModelReview != nil && rep.ModelReview.Pending }

// RejudgeSkill judges again each of the skill's versions that has a finding of the rule.
func (c *Change) RejudgeSkill(ctx context.Context, rule string, who account.Principal) error {
	versions, err := c.Queries.ListVersionsWithRule(ctx, c.Version.SkillID, rule)
	if err != nil {
		return err
	}
	for _, v := range versions {
		each := c
		if v.ID != c.Version.ID {
			each = &Change{Version: v, Tx: c.Tx, Queries: c.Queries, s: c.s, saved: v}
		}
		if err := each.Rejudge(ctx, lifecycle.Waiver, who); err != nil {
			return err
		}
		if err := each.save(ctx); err != nil {
			return err
		}
	}
	return nil
}
