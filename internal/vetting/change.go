package vetting

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/queue"
	"github.com/skillvet/skillvet/internal/store"
	"github.com/skillvet/skillvet/internal/vetting/lifecycle"
	"github.com/skillvet/skillvet/scanner/report"
)

// SkillChannel is notified with the ID of a skill when one of its versions changes.
const SkillChannel = "skillvet_skill"

// Change is one version in a transaction that holds its skill's lock. Every
// write to a version goes through one. The lock is the skill's, because a
// waiver applies to all of its versions, including one whose scan is ending.
type Change struct {
	// Version is edited in place, apart from its status.
	Version store.Version
	Tx      pgx.Tx
	Queries *store.Queries

	s *Service
	// saved is the row as the database has it.
	saved store.Version
	// scans saves reading a scan again, by its ID.
	scans map[int64]Scan
}

// Update reloads a version under the lock, lets edit change it, and commits.
func (s *Service) Update(ctx context.Context, v store.Version, edit func(c *Change) error) (store.Version, error) {
	err := s.InTx(ctx, func(tx pgx.Tx, q *store.Queries) error {
		if err := q.LockSkill(ctx, v.SkillID); err != nil {
			return err
		}
		fresh, err := q.GetVersionByID(ctx, v.ID)
		if err != nil {
			return err
		}
		c := &Change{Version: fresh, Tx: tx, Queries: q, s: s, saved: fresh}
		if err := edit(c); err != nil {
			return err
		}
		err = c.save(ctx)
		v = c.Version
		return err
	})
	return v, err
}

// StateOf is what the status table looks at.
func StateOf(v store.Version) lifecycle.State {
	return lifecycle.State{Status: v.Status, ByModerator: v.ByModerator}
}

// Move is the only way that a status changes. The status, the decision, the
// Audit row, the event and its deliveries commit together or not at all.
func (c *Change) Move(ctx context.Context, to lifecycle.Status, cause lifecycle.Cause, who account.Principal, reason string) error {
	v := &c.Version
	if !lifecycle.Allowed(StateOf(*v), to, cause) {
		return fmt.Errorf("%s may not move %s from %s to %s", cause, RefOf(*v), v.Status, to)
	}
	if err := c.RecordDecision(ctx, to, cause, who, "version."+string(to), reason); err != nil {
		return err
	}
	v.Status, v.ByModerator, v.StatusAt = to, cause == lifecycle.Moderator, time.Now()
	v.Flagged, v.FlagReason = false, ""
	v.Sequence++
	if to == lifecycle.Approved {
		v.ApprovedScanID = v.ScanID
	}
	if to == lifecycle.Approved || v.ByModerator {
		v.Holds = []string{}
	}
	if err := c.write(ctx); err != nil {
		return err
	}
	return c.publishMove(ctx, reason)
}

// RecordDecision adds to the version's timeline and to the audit log.
func (c *Change) RecordDecision(ctx context.Context, to lifecycle.Status, cause lifecycle.Cause, who account.Principal, action, reason string) error {
	id, err := c.Queries.InsertDecision(ctx, store.InsertDecisionParams{
		VersionID: c.Version.ID, FromStatus: c.Version.Status, ToStatus: to, Cause: cause,
		Actor: who.Name, Reason: store.Text(reason), ScanID: *c.Version.ScanID,
	})
	if err != nil {
		return err
	}
	// Nobody wants a mail for each upload that passes, or for each old version of an import.
	if cause != lifecycle.FirstScan || to != lifecycle.Approved && c.Version.ImportedAt == nil {
		if err := c.mail(ctx, queue.Decision, id); err != nil {
			return err
		}
	}
	if cause == lifecycle.Moderator {
		// The decision can start or end a hold on the skill's other versions, and on copies.
		if _, err := c.s.Jobs.InsertTx(ctx, c.Tx, queue.Release{VersionID: c.Version.ID}, nil); err != nil {
			return err
		}
	}
	move := fmt.Sprintf("From %s to %s, by %s.", c.Version.Status, to, cause.Agent())
	if to == c.Version.Status {
		move = fmt.Sprintf("Kept it %s.", to)
	}
	return c.auditWithRules(ctx, who, action, strings.TrimSpace(reason+"\n"+move))
}

// auditWithRules also names the rules that the version's scan matched, so that a search for one finds the entry.
func (c *Change) auditWithRules(ctx context.Context, who account.Principal, action, detail string) error {
	if v := c.Version; v.Severity != "" || len(v.Waived) > 0 {
		rules, err := c.Queries.ListScanRules(ctx, *v.ScanID)
		if err != nil {
			return err
		}
		detail += "\nRules: " + strings.Join(rules, ", ")
	}
	return c.Audit(ctx, who, action, detail)
}

// Audit logs an act on the version.
func (c *Change) Audit(ctx context.Context, who account.Principal, action, detail string) error {
	return c.Queries.Audit(ctx, who.Actor, action, RefOf(c.Version).String(), detail)
}

// save writes every edit but one to the status, which would have no decision and no webhook.
func (c *Change) save(ctx context.Context) error {
	if c.Version.Status != c.saved.Status {
		return fmt.Errorf("the status of %s was set without Move", RefOf(c.Version))
	}
	return c.write(ctx)
}

// write stores the version if it was edited, and wakes whoever waits for it.
func (c *Change) write(ctx context.Context) error {
	if reflect.DeepEqual(c.Version, c.saved) {
		return nil
	}
	v, old := c.Version, c.saved
	if StateOf(v) != StateOf(old) || v.Verdict != old.Verdict || v.FlagReason != old.FlagReason ||
		!reflect.DeepEqual(v.ScanID, old.ScanID) || !slices.Equal(v.Waived, old.Waived) || !slices.Equal(v.Holds, old.Holds) {
		v.Revision++
	}
	saved, err := c.Queries.SaveVersion(ctx, store.SaveVersionParams{
		ID: v.ID, Status: v.Status, ByModerator: v.ByModerator, StatusAt: v.StatusAt,
		Sequence: v.Sequence, Revision: v.Revision, Rescanning: v.Rescanning,
		ScanID: v.ScanID, PolicyID: v.PolicyID, Waived: v.Waived, Verdict: v.Verdict, Reasons: v.Reasons, Holds: v.Holds,
		Headline: v.Headline, Severity: v.Severity, Categories: v.Categories, Errors: v.Errors, Warnings: v.Warnings, Notes: v.Notes,
		ApprovedScanID: v.ApprovedScanID, Flagged: v.Flagged, FlagReason: v.FlagReason, Disputed: v.Disputed,
		Priority: queuePriority(v), Queued: NeedsModerator(v),
	})
	if err != nil {
		return err
	}
	c.Version, c.saved = saved, saved
	if err := c.updateCatalogue(ctx, old); err != nil {
		return err
	}
	return c.Queries.Notify(ctx, SkillChannel, strconv.FormatInt(v.SkillID, 10))
}

// NeedsModerator reports whether the version belongs in the queue.
func NeedsModerator(v store.Version) bool {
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

// AwaitsScan reports whether a scan of the version is queued or running.
func AwaitsScan(v store.Version) bool { return v.Status == lifecycle.Pending || v.Rescanning }
