package vetting

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/fault"
	"github.com/skillvet/skillvet/internal/input"
	"github.com/skillvet/skillvet/internal/lifecycle"
	"github.com/skillvet/skillvet/internal/store"
)

// WaiverRequest clears one finding.
type WaiverRequest struct {
	Reason string `json:"reason" form:"reason"`
	// Days is the waiver's lifetime; zero for as long as the evidence stays the same.
	Days     int `json:"expires_in_days" form:"expires_in_days"`
	Revision int `json:"revision" form:"revision"`
}

// Waive clears a finding for every version of the skill that has the same
// evidence, and judges those versions again.
func (s *Service) Waive(ctx context.Context, who account.Principal, v store.Version, findingID string, req WaiverRequest) (store.Version, error) {
	reason, err := input.Text("reason", req.Reason)
	if err != nil {
		return v, err
	}
	expiry, err := input.Expiry(req.Days)
	if err != nil {
		return v, err
	}
	return s.moderate(ctx, who, v, req.Revision, func(c *change) error {
		scan, i, err := c.finding(ctx, findingID)
		if err != nil {
			return err
		}
		if slices.Contains(c.v.Waived, findingID) {
			return fault.New(fault.Conflict, "already_waived", "This finding is waived already.")
		}
		p, _, err := s.currentPolicy(ctx, c.q)
		if err != nil {
			return err
		}
		f := scan.Findings[i]
		err = c.q.InsertWaiver(ctx, store.InsertWaiverParams{
			SkillID: v.SkillID, VersionID: v.ID, FindingID: findingID, Rule: f.Rule, RuleRevision: int32(f.Revision),
			Severity: p.Severity(f), Path: f.Path, Subject: f.Subject, TextHash: f.TextHash, Evidence: f.Evidence,
			Reason: reason, CreatedBy: who.Name, ExpiresAt: expiry,
		})
		if err != nil {
			return err
		}
		if err := c.audit(ctx, who, "waiver.created", fmt.Sprintf("%s at %s:%d: %s", f.Rule, f.Path, f.Line, reason)); err != nil {
			return err
		}
		if err := c.q.CloseThread(ctx, v.ID, findingID); err != nil {
			return err
		}
		if c.v.Disputed, err = c.q.AnyOpenThread(ctx, v.ID); err != nil {
			return err
		}
		return c.rejudgeSkill(ctx, f.Rule, who)
	})
}

// WithdrawWaiver ends the waiver that covers a finding. A version that was
// approved through it stays approved and joins the queue.
func (s *Service) WithdrawWaiver(ctx context.Context, who account.Principal, v store.Version, findingID string) (store.Version, error) {
	return s.moderate(ctx, who, v, 0, func(c *change) error {
		scan, i, err := c.finding(ctx, findingID)
		if err != nil {
			return err
		}
		p, err := s.policyByID(ctx, c.q, c.v.PolicyID)
		if err != nil {
			return err
		}
		waivers, err := c.q.ListWaivers(ctx, v.SkillID)
		if err != nil {
			return err
		}
		n, waived := matchWaivers(waivers, scan, p, time.Time{})[i]
		if !waived {
			return fault.Missing("waiver")
		}
		return c.endWaiver(ctx, waivers[n], who, "waiver.withdrawn")
	})
}

// ExpireWaivers judges again the versions whose waivers have run out.
func (s *Service) ExpireWaivers(ctx context.Context) error {
	waivers, err := s.q.ListExpiredWaivers(ctx)
	if err != nil {
		return err
	}
	for _, waiver := range waivers {
		_, err := s.update(ctx, store.Version{ID: waiver.VersionID, SkillID: waiver.SkillID}, func(c *change) error {
			return c.endWaiver(ctx, waiver, account.System(), "waiver.expired")
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *change) endWaiver(ctx context.Context, waiver store.Waiver, who account.Principal, action string) error {
	if ended, err := c.q.EndWaiver(ctx, waiver.ID); err != nil || ended == 0 {
		return err
	}
	if err := c.audit(ctx, who, action, waiver.Rule+" in "+waiver.Path); err != nil {
		return err
	}
	return c.rejudgeSkill(ctx, waiver.Rule, who)
}

// finding loads the current scan and the index of a finding in it.
func (c *change) finding(ctx context.Context, id string) (scanned, int, error) {
	scan, err := loadScan(ctx, c.q, *c.v.ScanID)
	i := slices.Index(scan.ids, id)
	if err == nil && i < 0 {
		err = fault.Missing("finding")
	}
	return scan, i, err
}

// rejudgeSkill judges again each of the skill's versions that has a finding of the rule.
func (c *change) rejudgeSkill(ctx context.Context, rule string, who account.Principal) error {
	versions, err := c.q.ListVersionsWithRule(ctx, c.v.SkillID, rule)
	if err != nil {
		return err
	}
	for _, v := range versions {
		each := c
		if v.ID != c.v.ID {
			each = &change{s: c.s, tx: c.tx, q: c.q, v: v, saved: v}
		}
		if err := each.rejudge(ctx, lifecycle.Waiver, who); err != nil {
			return err
		}
		if err := each.save(ctx); err != nil {
			return err
		}
	}
	return nil
}
