package vetting

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/lifecycle"
	"github.com/skillvet/skillvet/internal/store"
	"github.com/skillvet/skillvet/internal/webhook"
	"github.com/skillvet/skillvet/scanner/report"
)

// change is one version in a transaction that holds its skill's lock. Every
// write to a version goes through one. The lock is the skill's, because a
// waiver applies to all of its versions, including one whose scan is ending.
type change struct {
	s  *Service
	tx pgx.Tx
	q  *store.Queries
	// v is edited in place, and saved is the row as the database has it.
	v, saved store.Version
}

// update reloads a version under the lock, lets edit change it, and commits.
func (s *Service) update(ctx context.Context, v store.Version, edit func(c *change) error) (store.Version, error) {
	err := s.inTx(ctx, func(tx pgx.Tx, q *store.Queries) error {
		if err := q.LockSkill(ctx, v.SkillID); err != nil {
			return err
		}
		fresh, err := q.GetVersionByID(ctx, v.ID)
		if err != nil {
			return err
		}
		c := &change{s: s, tx: tx, q: q, v: fresh, saved: fresh}
		if err := edit(c); err != nil {
			return err
		}
		err = c.save(ctx)
		v = c.v
		return err
	})
	return v, err
}

func stateOf(v store.Version) lifecycle.State {
	return lifecycle.State{Status: v.Status, ByModerator: v.ByModerator}
}

// move is the only way that a status changes. The status, the decision, the
// audit row, the event and its deliveries commit together or not at all.
func (c *change) move(ctx context.Context, to lifecycle.Status, cause lifecycle.Cause, who account.Principal, reason string) error {
	v := &c.v
	if !lifecycle.Allowed(stateOf(*v), to, cause) {
		return fmt.Errorf("%s may not move %s from %s to %s", cause, refOf(*v), v.Status, to)
	}
	if err := c.recordDecision(ctx, to, cause, who, "version."+string(to), reason); err != nil {
		return err
	}
	v.Status, v.ByModerator, v.StatusAt, v.Flagged = to, cause == lifecycle.Moderator, time.Now(), false
	v.Sequence++
	if to == lifecycle.Approved {
		v.ApprovedScanID, v.Holds = v.ScanID, []string{}
	}
	if err := c.save(ctx); err != nil {
		return err
	}
	return webhook.Publish(ctx, c.tx, c.s.jobs, v.ID, webhook.Version{
		Publisher: v.Publisher, Name: v.Name, Version: v.Version, Digest: v.Digest,
		Status: v.Status, Verdict: v.Verdict, ReportURL: c.s.reportURL(*v), Sequence: int(v.Sequence),
	})
}

func (c *change) recordDecision(ctx context.Context, to lifecycle.Status, cause lifecycle.Cause, who account.Principal, action, reason string) error {
	err := c.q.InsertDecision(ctx, store.InsertDecisionParams{
		VersionID: c.v.ID, FromStatus: c.v.Status, ToStatus: to, Cause: cause,
		Actor: who.Name, Reason: store.Text(reason), ScanID: *c.v.ScanID,
	})
	if err != nil {
		return err
	}
	return c.audit(ctx, who, action, reason)
}

func (c *change) audit(ctx context.Context, who account.Principal, action, detail string) error {
	return c.q.Audit(ctx, who.Actor, action, refOf(c.v).String(), detail)
}

// save writes the version if it was edited, and wakes whoever waits for it.
func (c *change) save(ctx context.Context) error {
	if reflect.DeepEqual(c.v, c.saved) {
		return nil
	}
	v, old := c.v, c.saved
	if stateOf(v) != stateOf(old) || v.Verdict != old.Verdict || v.Flagged != old.Flagged || (v.Disputed && !old.Disputed) ||
		!reflect.DeepEqual(v.ScanID, old.ScanID) || !slices.Equal(v.Waived, old.Waived) || !slices.Equal(v.Holds, old.Holds) {
		v.Revision++
	}
	saved, err := c.q.SaveVersion(ctx, store.SaveVersionParams{
		ID: v.ID, Status: v.Status, ByModerator: v.ByModerator, StatusAt: v.StatusAt,
		Sequence: v.Sequence, Revision: v.Revision, Rescanning: v.Rescanning,
		ScanID: v.ScanID, PolicyID: v.PolicyID, Waived: v.Waived, Verdict: v.Verdict, Reasons: v.Reasons, Holds: v.Holds,
		Headline: v.Headline, Severity: v.Severity, Categories: v.Categories, Errors: v.Errors, Warnings: v.Warnings, Notes: v.Notes,
		ApprovedScanID: v.ApprovedScanID, Flagged: v.Flagged, Disputed: v.Disputed,
		Priority: queuePriority(v), Queued: needsModerator(v),
	})
	if err != nil {
		return err
	}
	c.v, c.saved = saved, saved
	return c.q.Notify(ctx, skillChannel, strconv.FormatInt(v.SkillID, 10))
}

func needsModerator(v store.Version) bool {
	return v.Status == lifecycle.Held || v.Flagged || v.Disputed
}

// queuePriority puts first what is published and in doubt, then what is held,
// worst first, and last the disputes over versions that are decided.
func queuePriority(v store.Version) int32 {
	switch {
	case v.Flagged && v.Severity == report.Critical:
		return 0
	case v.Flagged:
		return 10
	case v.Status != lifecycle.Held:
		return 50
	case v.Severity == report.Critical || len(v.Holds) > 0:
		return 20
	case v.Severity == report.High:
		return 30
	default:
		return 40
	}
}
