package api

import (
	"time"

	"github.com/skillvet/skillvet/internal/vetting/lifecycle"
	"github.com/skillvet/skillvet/scanner/report"
)

// Effect is what a policy would do to one version.
type Effect struct {
	Summary
	NewVerdict report.Verdict   `json:"new_verdict"`
	NewStatus  lifecycle.Status `json:"new_status"`
	// NewQueued says whether it would need a moderator afterwards.
	NewQueued bool `json:"new_queued"`
}

// SweepKind says what a sweep does to each version.
type SweepKind string

// The kinds of sweep. At most one of each runs at a time.
const (
	RescanSweep SweepKind = "rescan"
	PolicySweep SweepKind = "policy"
)

// Sweep is the progress of a pass over all versions.
type Sweep struct {
	ID        int64     `json:"id"`
	Kind      SweepKind `json:"kind"`
	RuleSet   string    `json:"rule_set"`
	StartedBy string    `json:"started_by"`
	Total     int       `json:"total"`
	Done      int       `json:"done"`
	// Changed counts the versions that got another status, or joined or left the queue.
	Changed    int        `json:"changed"`
	Failed     int        `json:"failed"`
	Cancelled  bool       `json:"cancelled"`
	StartedAt  time.Time  `json:"started_at"`
	FinishedAt *time.Time `json:"finished_at,omitempty"`
}
