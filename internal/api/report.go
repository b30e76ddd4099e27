package api

import (
	"slices"
	"time"

	"github.com/skillvet/skillvet/internal/vetting/history"
	"github.com/skillvet/skillvet/internal/vetting/lifecycle"
	"github.com/skillvet/skillvet/scanner/report"
)

// Thread returns the thread on a finding, or the appeal for an empty ID. It has
// no comments if nobody has started it.
func (r Report) Thread(findingID string) Thread {
	if i := slices.IndexFunc(r.Threads, func(t Thread) bool { return t.FindingID == findingID }); i >= 0 {
		return r.Threads[i]
	}
	return Thread{FindingID: findingID}
}

// Analysis is what one scan found.
type Analysis struct {
	Reasons          []string            `json:"reasons"`
	Failure          string              `json:"failure,omitempty"`
	RuleSet          string              `json:"rule_set,omitempty"`
	SkillName        string              `json:"skill_name,omitempty"`
	SkillDescription string              `json:"skill_description,omitempty"`
	Findings         []Finding           `json:"findings"`
	Capabilities     []report.Capability `json:"capabilities"`
	Coverage         []report.Coverage   `json:"coverage"`
	Packages         []report.Package    `json:"packages,omitempty"`
	ModelReview      *report.ModelReview `json:"model_review,omitempty"`
}

// Finding is a scanner's finding, graded by the policy, with its history.
type Finding struct {
	ID string `json:"id"`
	report.Finding
	// ScannerSeverity is set when the policy changed Severity.
	ScannerSeverity report.Severity `json:"scanner_severity,omitempty"`
	// Effect is the verdict that this finding would cause alone, if not waived.
	Effect  report.Verdict `json:"effect"`
	History history.State  `json:"history,omitempty"`
	// EvidenceChanged marks a finding that is not new, but whose text or surroundings were edited.
	EvidenceChanged bool    `json:"evidence_changed,omitempty"`
	Waived          bool    `json:"waived"`
	Waiver          *Waiver `json:"waiver,omitempty"`
	// LastSeen is the version that a fixed or unverified finding was last in.
	LastSeen string `json:"last_seen,omitempty"`
}

// Stops reports whether the finding stands in the way of a pass.
func (f Finding) Stops() bool { return f.Effect != report.Pass && !f.Waived }

// Waiver is a moderator's clearance of a finding.
type Waiver struct {
	Reason    string     `json:"reason"`
	By        string     `json:"by"`
	CreatedAt time.Time  `json:"created_at"`
	ExpiresAt *time.Time `json:"expires_at,omitempty"`
}

// Report is all that is known of one version.
type Report struct {
	Summary
	Analysis
	// Previous is the upload that History and Fixed refer to.
	Previous string `json:"previous_version,omitempty"`
	// Provisional means that an earlier upload is still pending, so the history may change.
	Provisional bool      `json:"history_provisional,omitempty"`
	Fixed       []Finding `json:"fixed"`
	// Unverified findings are gone, but their file was not fully analysed this time.
	Unverified []Finding `json:"unverified"`
	// Release lists what would get a version that is not approved published.
	Release   []string   `json:"release"`
	Decisions []Decision `json:"decisions"`
	Scans     []ScanRun  `json:"scans"`
	// Amendments are the scans as later steps changed their findings, with no new scan.
	Amendments []Amendment `json:"amendments,omitempty"`
	Threads    []Thread    `json:"threads"`
	// DependencyCheck is absent if OSV was never asked about this version.
	DependencyCheck *DependencyCheck `json:"dependency_check,omitempty"`
}

// Decision is a change of status, or a moderator's confirmation of one.
type Decision struct {
	From   lifecycle.Status `json:"from"`
	To     lifecycle.Status `json:"to"`
	Cause  lifecycle.Cause  `json:"cause"`
	By     string           `json:"by"`
	Reason string           `json:"reason"`
	At     time.Time        `json:"at"`
}

// ScanRun is one of a version's scans. Its verdict ignores waivers.
type ScanRun struct {
	ID         int64          `json:"id"`
	RuleSet    string         `json:"rule_set"`
	Verdict    report.Verdict `json:"verdict"`
	Failure    string         `json:"failure,omitempty"`
	Findings   int            `json:"findings"`
	DurationMs int            `json:"duration_ms"`
	Current    bool           `json:"current"`
	At         time.Time      `json:"at"`
}

// Amendment is a scan with other findings from the steps after it. It is read as a scan is.
type Amendment struct {
	ScanRun
	Amends int64           `json:"amends"`
	Cause  lifecycle.Cause `json:"cause"`
}

// Thread is the dispute over a finding, or without one, the appeal.
type Thread struct {
	FindingID string `json:"finding_id,omitempty"`
	// Open is true while it waits for a moderator.
	Open     bool      `json:"open"`
	Comments []Comment `json:"comments"`
}

// Comment is one message in a thread.
type Comment struct {
	Author      string    `json:"author"`
	ByModerator bool      `json:"by_moderator"`
	Body        string    `json:"body"`
	At          time.Time `json:"at"`
}

// OrEmpty makes a nil slice empty, so that JSON has [] and never null.
func OrEmpty[T any](items []T) []T {
	if items == nil {
		return []T{}
	}
	return items
}

// Checked is the result of a scan that was not stored.
type Checked struct {
	Verdict report.Verdict `json:"verdict"`
	Analysis
}

// StandingDecision is the moderator's decision that the status rests on, if there is one.
func (r Report) StandingDecision() (Decision, bool) {
	for _, d := range slices.Backward(r.Decisions) {
		if d.Cause == lifecycle.Moderator {
			return d, r.ByModerator
		}
	}
	return Decision{}, false
}

// Answered reports whether a moderator wrote the thread's last comment.
func (t Thread) Answered() bool {
	return len(t.Comments) > 0 && t.Comments[len(t.Comments)-1].ByModerator
}
