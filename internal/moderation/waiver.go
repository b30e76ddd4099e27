package moderation

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/internal/api/fault"
	"github.com/skillvet/skillvet/internal/api/input"
	"github.com/skillvet/skillvet/internal/store"
	"github.com/skillvet/skillvet/internal/vetting"
	"github.com/skillvet/skillvet/scanner/report"
)

// Waive clears a finding for every version of the skill that has the same
// evidence, and judges those versions again.
func (s *Service) Waive(ctx context.Context, who account.Principal, v store.Version, findingID string, req api.WaiverRequest) (store.Version, error) {
	reason, err := input.Text("reason", req.Reason)
	if err != nil {
		return v, err
	}
	expiry, err := input.Expiry(req.Days)
	if err != nil {
		return v, err
	}
	return s.moderate(ctx, who, v, req.Revision, func(c *vetting.Change) error {
		scan, i, err := s.finding(ctx, c, findingID)
		if err != nil {
			return err
		}
		if slices.Contains(c.Version.Waived, findingID) {
			return fault.New(fault.Conflict, "already_waived", "This finding is waived already.")
		}
		p, _, err := s.core.CurrentPolicy(ctx, c.Queries)
		if err != nil {
			return err
		}
		f := scan.Findings[i]
		if f.Omitted > 0 {
			return fault.New(fault.Conflict, "places_omitted",
				"This finding has %d more places than the report shows, so it cannot be waived. Read the source, and decide on the version as a whole.", f.Omitted)
		}
		err = c.Queries.InsertWaiver(ctx, store.InsertWaiverParams{
			SkillID: v.SkillID, VersionID: v.ID, FindingID: findingID, Rule: f.Rule, RuleRevision: int32(f.Revision),
			Severity: p.Severity(f), Path: f.Path, Subject: f.Subject, TextHash: f.TextHash, Evidence: f.Evidence,
			Reason: reason, CreatedBy: who.Name, ExpiresAt: expiry,
		})
		if err != nil {
			return err
		}
		if err := c.Audit(ctx, who, "waiver.created", describeFinding(f)+": "+reason); err != nil {
			return err
		}
		if err := c.Queries.CloseThread(ctx, v.ID, findingID); err != nil {
			return err
		}
		if c.Version.Disputed, err = c.Queries.AnyOpenThread(ctx, v.ID); err != nil {
			return err
		}
		return c.RejudgeSkill(ctx, f.Rule, who)
	})
}

// WithdrawWaiver ends the waiver that covers a finding. A version that was
// approved through it stays approved and joins the queue.
func (s *Service) WithdrawWaiver(ctx context.Context, who account.Principal, v store.Version, findingID string) (store.Version, error) {
	return s.moderate(ctx, who, v, 0, func(c *vetting.Change) error {
		scan, i, err := s.finding(ctx, c, findingID)
		if err != nil {
			return err
		}
		p, err := s.core.PolicyByID(ctx, c.Queries, c.Version.PolicyID)
		if err != nil {
			return err
		}
		waivers, err := c.Queries.ListWaivers(ctx, v.SkillID)
		if err != nil {
			return err
		}
		n, waived := vetting.MatchWaivers(waivers, scan, p, time.Time{})[i]
		if !waived {
			return fault.Missing("waiver")
		}
		return s.endWaiver(ctx, c, waivers[n], who, "waiver.withdrawn")
	})
}

// ExpireWaivers judges again the versions whose waivers have run out.
func (s *Service) ExpireWaivers(ctx context.Context) error {
	waivers, err := s.q.ListExpiredWaivers(ctx)
	if err != nil {
		return err
	}
	for _, waiver := range waivers {
		_, err := s.core.Update(ctx, store.Version{ID: waiver.VersionID, SkillID: waiver.SkillID}, func(c *vetting.Change) error {
			return s.endWaiver(ctx, c, waiver, account.System(), "waiver.expired")
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *Service) endWaiver(ctx context.Context, c *vetting.Change, waiver store.Waiver, who account.Principal, action string) error {
	if ended, err := c.Queries.EndWaiver(ctx, waiver.ID); err != nil || ended == 0 {
		return err
	}
	if err := c.Audit(ctx, who, action, fmt.Sprintf("%s in %s, which %s had waived: %s", waiver.Rule, waiver.Path, waiver.CreatedBy, waiver.Reason)); err != nil {
		return err
	}
	return c.RejudgeSkill(ctx, waiver.Rule, who)
}

// finding loads the current scan and the index of a finding in it.
func (s *Service) finding(ctx context.Context, c *vetting.Change, id string) (vetting.Scan, int, error) {
	scan, err := vetting.LoadScan(ctx, c.Queries, *c.Version.ScanID)
	i := slices.Index(scan.IDs, id)
	if err == nil && i < 0 {
		err = fault.Missing("finding")
	}
	return scan, i, err
}

func describeFinding(f report.Finding) string {
	return fmt.Sprintf("%s at %s:%d", f.Rule, f.Path, f.Line)
}
