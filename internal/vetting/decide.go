package vetting

import (
	"context"
	"time"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/fault"
	"github.com/skillvet/skillvet/internal/input"
	"github.com/skillvet/skillvet/internal/lifecycle"
	"github.com/skillvet/skillvet/internal/store"
)

// Action is what a moderator does with a version.
type Action string

// The actions. Uphold keeps the status, makes it the moderator's own and takes
// the version off the queue: it denies an appeal or accepts a new finding.
const (
	Approve Action = "approve"
	Reject  Action = "reject"
	Revoke  Action = "revoke"
	Uphold  Action = "uphold"
)

var actionTargets = map[Action]lifecycle.Status{Approve: lifecycle.Approved, Reject: lifecycle.Rejected, Revoke: lifecycle.Revoked}

// Actions lists what a moderator can do with the version as it stands.
func (v Summary) Actions() []Action {
	var actions []Action
	for _, action := range []Action{Approve, Reject, Revoke} {
		if lifecycle.Allowed(lifecycle.State{Status: v.Status, ByModerator: v.ByModerator}, actionTargets[action], lifecycle.Moderator) {
			actions = append(actions, action)
		}
	}
	if v.QueuedAt != nil && v.Status != lifecycle.Held {
		actions = append(actions, Uphold)
	}
	return actions
}

// DecisionRequest is a moderator's decision.
type DecisionRequest struct {
	Action Action `json:"action" form:"action"`
	// Reason is shown to the publisher.
	Reason string `json:"reason" form:"reason"`
	// Revision, if set, is the one that the moderator looked at.
	Revision int `json:"revision" form:"revision"`
}

// MayDecide reports whether the caller may decide on the version. Losing a
// grant does not make a moderator's own upload somebody else's.
func MayDecide(who account.Principal, v store.Version) bool {
	uploaded := v.UploaderID != nil && *v.UploaderID == who.UserID
	return who.Moderates(v.Publisher) && (who.Role == account.Admin || !uploaded)
}

var errOwnSkill = fault.New(fault.Forbidden, "own_skill", "You act for this publisher or uploaded this version, so another moderator has to decide.")

// moderate is update for what only an impartial, up-to-date moderator may do.
func (s *Service) moderate(ctx context.Context, who account.Principal, v store.Version, revision int, edit func(*change) error) (store.Version, error) {
	if !MayDecide(who, v) {
		return v, errOwnSkill
	}
	return s.update(ctx, v, func(c *change) error {
		if c.v.Status == lifecycle.Pending {
			return errPending
		}
		if revision != 0 && revision != int(c.v.Revision) {
			return fault.New(fault.Conflict, "stale_revision",
				"This version changed after you opened it, and is now %s. Nothing was saved: reload it and look again.", c.v.Status)
		}
		return edit(c)
	})
}

// Decide approves, rejects or revokes a version, or upholds its status.
func (s *Service) Decide(ctx context.Context, who account.Principal, v store.Version, req DecisionRequest) (store.Version, error) {
	if _, known := actionTargets[req.Action]; !known && req.Action != Uphold {
		return v, fault.New(fault.Invalid, "bad_action", "The action is approve, reject, revoke or uphold.")
	}
	reason, err := input.Text("reason", req.Reason)
	if err != nil {
		return v, err
	}
	return s.moderate(ctx, who, v, req.Revision, func(c *change) error { return c.decide(ctx, who, req.Action, reason) })
}

func (c *change) decide(ctx context.Context, who account.Principal, action Action, reason string) error {
	to := actionTargets[action]
	allowed := lifecycle.Allowed(stateOf(c.v), to, lifecycle.Moderator)
	if action == Uphold {
		allowed = c.v.Status != lifecycle.Held
	}
	if !allowed {
		return fault.New(fault.Conflict, "move_not_allowed", "This version is %s, so you cannot %s it. You can: %v.",
			c.v.Status, action, c.s.Summarise(c.v).Actions())
	}
	if action == Approve {
		if err := c.checkModelReviewed(ctx); err != nil {
			return err
		}
	}
	// A decision answers whatever was open.
	c.v.Disputed = false
	if err := c.q.CloseThreads(ctx, c.v.ID); err != nil {
		return err
	}
	if action != Uphold {
		return c.move(ctx, to, lifecycle.Moderator, who, reason)
	}
	if !c.v.ByModerator {
		c.v.ByModerator, c.v.StatusAt = true, time.Now()
	}
	if c.v.Status == lifecycle.Approved {
		c.v.ApprovedScanID, c.v.Flagged = c.v.ScanID, false
	}
	c.v.Revision++
	return c.recordDecision(ctx, c.v.Status, lifecycle.Moderator, who, "version.upheld", reason)
}
