package moderation

import (
	"context"
	"time"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/internal/api/fault"
	"github.com/skillvet/skillvet/internal/api/input"
	"github.com/skillvet/skillvet/internal/api/precondition"
	"github.com/skillvet/skillvet/internal/store"
	"github.com/skillvet/skillvet/internal/vetting"
	"github.com/skillvet/skillvet/internal/vetting/lifecycle"
)

// MayDecide reports whether the caller may decide on the version. Losing a
// grant does not make a moderator's own upload somebody else's.
func MayDecide(who account.Principal, v store.Version) bool {
	uploaded := v.UploaderID != nil && *v.UploaderID == who.UserID
	return who.Moderates(v.Publisher) && (who.Role == account.Admin || !uploaded)
}

var errOwnSkill = fault.New(fault.Forbidden, "own_skill", "You act for this publisher or uploaded this version, so another moderator has to decide.")

// moderate updates a version if the caller may decide on it and saw its current revision.
func (s *Service) moderate(ctx context.Context, who account.Principal, v store.Version, revision int, edit func(*vetting.Change) error) (store.Version, error) {
	if !MayDecide(who, v) {
		return v, errOwnSkill
	}
	return s.core.Update(ctx, v, func(c *vetting.Change) error {
		if c.Version.Status == lifecycle.Pending {
			return api.ErrPending
		}
		if err := checkRevision(precondition.WithRevision(ctx, revision), c.Version); err != nil {
			return err
		}
		return edit(c)
	})
}

func checkRevision(ctx context.Context, v store.Version) error {
	return precondition.Unchanged(ctx, int(v.Revision), "This version changed after you opened it, and is now %s.", v.Status)
}

// Decide approves, rejects or revokes a version, or upholds its status.
func (s *Service) Decide(ctx context.Context, who account.Principal, v store.Version, req api.DecisionRequest) (store.Version, error) {
	if req.Action.Target() == "" && req.Action != api.Uphold {
		return v, fault.New(fault.Invalid, "bad_action", "The action is approve, reject, revoke or uphold.")
	}
	reason, err := input.Text("reason", req.Reason)
	if err != nil {
		return v, err
	}
	return s.moderate(ctx, who, v, req.Revision, func(c *vetting.Change) error { return s.decide(ctx, c, who, req.Action, reason) })
}

func (s *Service) decide(ctx context.Context, c *vetting.Change, who account.Principal, action api.Action, reason string) error {
	to := action.Target()
	allowed := lifecycle.Allowed(vetting.StateOf(c.Version), to, lifecycle.Moderator)
	if action == api.Uphold {
		allowed = c.Version.Status != lifecycle.Held
	}
	if !allowed {
		return fault.New(fault.Conflict, "move_not_allowed", "This version is %s, so you cannot %s it. You can: %v.",
			c.Version.Status, action, s.core.Summarise(c.Version).Actions())
	}
	if action == api.Approve {
		if err := s.checkModelReviewed(ctx, c); err != nil {
			return err
		}
	}
	if action == api.Approve && c.Version.Status != lifecycle.Held {
		if err := precondition.Confirm(ctx, "This version is %s. Approve it, so that it may be published?", c.Version.Status); err != nil {
			return err
		}
	}
	// A decision answers whatever was open.
	c.Version.Disputed = false
	if err := c.Queries.CloseThreads(ctx, c.Version.ID); err != nil {
		return err
	}
	if action != api.Uphold {
		return c.Move(ctx, to, lifecycle.Moderator, who, reason)
	}
	if !c.Version.ByModerator {
		c.Version.ByModerator, c.Version.StatusAt, c.Version.Holds = true, time.Now(), []string{}
	}
	if c.Version.Status == lifecycle.Approved {
		c.Version.ApprovedScanID, c.Version.Flagged, c.Version.FlagReason = c.Version.ScanID, false, ""
	}
	c.Version.Revision++
	return c.RecordDecision(ctx, c.Version.Status, lifecycle.Moderator, who, "version.upheld", reason)
}

// checkModelReviewed refuses a moderator's approval while a review is owed.
func (s *Service) checkModelReviewed(ctx context.Context, c *vetting.Change) error {
	_, err := c.Queries.GetPendingModelReview(ctx, c.Version.ID)
	if store.Missing(err) {
		return nil
	} else if err != nil {
		return err
	}
	return fault.New(fault.Conflict, "model_review_pending", "The language model is still reading this version. Try again when it has finished.")
}
