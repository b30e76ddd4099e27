package api

import (
	"github.com/skillvet/skillvet/internal/vetting/lifecycle"
	"github.com/skillvet/skillvet/scanner/report"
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

// DecisionRequest is a moderator's decision.
type DecisionRequest struct {
	Action Action `json:"action" form:"action"`
	// Reason is shown to the publisher.
	Reason string `json:"reason" form:"reason"`
	// Revision, if set, is the one that the moderator looked at.
	Revision int `json:"revision" form:"revision"`
}

// Waiting is the reason that a version is in the queue.
type Waiting string

// The reasons.
const (
	WaitingHeld     Waiting = "held"
	WaitingDisputed Waiting = "disputed"
	WaitingFlagged  Waiting = "flagged"
)

// QueueFilter narrows the queue.
type QueueFilter struct {
	Paging
	// Search is a list of words, all of which must appear in the version's row.
	Search   string          `query:"q"`
	Category report.Category `query:"category"`
	Waiting  Waiting         `query:"waiting"`
	// Grouped lists each skill once.
	Grouped bool `query:"grouped"`
}

// Queued is a version in the queue.
type Queued struct {
	Summary
	// SupersededBy is the skill's latest upload, unless that is this one.
	SupersededBy string `json:"superseded_by,omitempty"`
	// Earlier are the skill's other versions in a grouped queue, and Unlisted counts those that did not fit.
	Earlier  []Summary `json:"earlier,omitempty"`
	Unlisted int       `json:"unlisted,omitempty"`
}

// WaiverRequest clears one finding.
type WaiverRequest struct {
	Reason string `json:"reason" form:"reason"`
	// Days is the waiver's lifetime; zero for as long as the evidence stays the same.
	Days     int `json:"expires_in_days" form:"expires_in_days"`
	Revision int `json:"revision" form:"revision"`
}

// CopyFilter names a host, payload or file.
type CopyFilter struct {
	Paging
	Kind  report.IndicatorKind `query:"kind"`
	Value string               `query:"value"`
}

// Target is a version to reject, and optionally the revision that the moderator saw.
type Target struct {
	Ref
	Revision int `json:"revision,omitempty"`
}

// Outcome is what RejectAll did with one version.
type Outcome struct {
	Ref
	Status lifecycle.Status `json:"status,omitempty"`
	// Action is the decision that was recorded. There is none if it was refused, or if a moderator had stopped the version already.
	Action Action `json:"action,omitempty"`
	// Refused says why the version was left as it was.
	Refused string `json:"refused,omitempty"`
}

// Target is the status that the action leads to; empty for Uphold and for an unknown action.
func (a Action) Target() lifecycle.Status { return actionTargets[a] }

// Rejections is the answer to a bulk rejection.
type Rejections struct {
	Page[Outcome]
	// Remaining counts the copies that no moderator has stopped, if the request named their indicator.
	Remaining *int `json:"remaining,omitempty"`
}
