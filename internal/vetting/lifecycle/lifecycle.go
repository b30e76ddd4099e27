// Package lifecycle is the table of a version's statuses and the moves between them.
package lifecycle

import (
	"slices"

	"github.com/skillvet/skillvet/scanner/report"
)

// Status says whether a version may be published. Only Approved may.
type Status string

// The statuses.
const (
	Pending  Status = "pending"
	Approved Status = "approved"
	Held     Status = "held"
	Rejected Status = "rejected"
	Revoked  Status = "revoked"
)

// Statuses lists every status.
var Statuses = []Status{Pending, Approved, Held, Rejected, Revoked}

// Cause is what moved a version.
type Cause string

// The causes. Reinstatement is the end of a hold, such as a suspension.
const (
	FirstScan     Cause = "scan"
	Rescan        Cause = "rescan"
	Waiver        Cause = "waiver"
	PolicyChange  Cause = "policy"
	Reinstatement Cause = "reinstatement"
	ModelReview   Cause = "model"
	Moderator     Cause = "moderator"
	Indicator     Cause = "indicator"
	Burst         Cause = "burst"
	Advisory      Cause = "advisory"
)

var stepCauses = []Cause{Indicator, Burst, Advisory}

// IsStep reports whether the cause is a step after the scan that has changed its findings.
func (c Cause) IsStep() bool { return slices.Contains(stepCauses, c) }

// Agent words the cause to follow "by" or "after".
func (c Cause) Agent() string {
	return map[Cause]string{
		FirstScan: "the scan", Rescan: "a rescan", Waiver: "a waiver", PolicyChange: "a policy change",
		Reinstatement: "the end of a hold", ModelReview: "the model's review", Moderator: "a moderator",
		Indicator: "a change to the threat list", Burst: "a burst of similar uploads", Advisory: "a check against OSV",
	}[c]
}

// State is a status and whether a moderator chose it.
type State struct {
	Status      Status
	ByModerator bool
}

// Allowed reports whether the cause may move a version from one state to another status.
func Allowed(from State, to Status, cause Cause) bool {
	switch {
	case from.Status == to:
		return false
	case from.Status == Pending || cause == FirstScan:
		return from.Status == Pending && cause == FirstScan && to != Revoked
	case to == Revoked:
		return from.Status == Approved && (cause == Moderator || cause == Rescan || cause == PolicyChange || cause.IsStep())
	case to == Rejected:
		return from.Status == Held && (cause == Moderator || cause == Rescan || cause == PolicyChange || cause.IsStep())
	case cause == Moderator:
		return to == Approved
	case from.Status == Revoked:
		// A step undoes only what a step did, which the state does not show: Next never makes this move.
		return cause.IsStep() && !from.ByModerator && to != Pending
	default:
		liftable := from.Status == Held || (from.Status == Rejected && !from.ByModerator)
		return liftable && (to == Approved || to == Held)
	}
}

// Judgement is what the latest scan, the policy and the waivers say of a version.
type Judgement struct {
	Verdict report.Verdict
	// Hold is true when the version needs a moderator whatever its verdict.
	Hold bool
	// NewBlock is true when a blocking finding has appeared since approval.
	NewBlock bool
	// Reversal is true when the version owes its status to a more lenient
	// policy, and the current one blocks it.
	Reversal bool
}

// Next is the status after a judgement. It is the old one where no move is allowed.
func Next(from State, j Judgement, cause Cause) Status {
	to := Held
	switch {
	case from.Status == Revoked:
		return Revoked
	case cause == PolicyChange && j.Verdict == report.Block && !j.Reversal:
		return from.Status // A stricter policy sends it to a moderator.
	case from.Status == Approved && (j.NewBlock || j.Reversal):
		to = Revoked
	case j.Verdict == report.Block:
		to = Rejected
	case j.Verdict == report.Pass && !j.Hold:
		to = Approved
	}
	if !Allowed(from, to, cause) {
		return from.Status
	}
	return to
}
