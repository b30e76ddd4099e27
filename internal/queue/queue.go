// Package queue names the background jobs, so that a use case can insert one
// in its own transaction without importing the worker.
package queue

import (
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"
)

// Client inserts jobs.
type Client = river.Client[pgx.Tx]

// FetchCooldown caps a queue at its workers divided by this, in jobs a second.
// River's default of 100 ms would hold two workers to 20. A client that only
// inserts needs it too, because it spaces that client's wake-up calls.
const FetchCooldown = 5 * time.Millisecond

// The queues. Each has its own workers, so none can hold up another.
const (
	Scans      = "scans"
	Deliveries = "deliveries"
	Sweeps     = "sweeps"
	Upkeep     = "upkeep"
)

// Scan scans a version that is pending or waits for a rescan.
type Scan struct {
	VersionID int64 `json:"version_id"`
}

// Kind implements river.JobArgs.
func (Scan) Kind() string { return "scan" }

// InsertOpts implements river.JobArgsWithInsertOpts.
func (Scan) InsertOpts() river.InsertOpts { return river.InsertOpts{Queue: Scans, MaxAttempts: 6} }

// Deliver sends what is due to one endpoint. Without an ID, it queues a job for
// each endpoint that has something waiting.
type Deliver struct {
	EndpointID int64 `json:"endpoint_id"`
}

// Kind implements river.JobArgs.
func (Deliver) Kind() string { return "deliver" }

// InsertOpts implements river.JobArgsWithInsertOpts.
func (Deliver) InsertOpts() river.InsertOpts {
	return river.InsertOpts{Queue: Deliveries, MaxAttempts: 100}
}

// Sweep carries a rescan of everything, or a policy change, a little further.
type Sweep struct {
	SweepID int64 `json:"sweep_id"`
}

// Kind implements river.JobArgs.
func (Sweep) Kind() string { return "sweep" }

// InsertOpts implements river.JobArgsWithInsertOpts.
func (Sweep) InsertOpts() river.InsertOpts { return river.InsertOpts{Queue: Sweeps} }

// Release brings holds up to date: those that a decision on one version can
// change, or else a publisher's, or else all.
type Release struct {
	// VersionID has its own key, because "version_id" marks a job that scans the version.
	VersionID int64  `json:"decided_version_id,omitempty"`
	Publisher string `json:"publisher"`
}

// Kind implements river.JobArgs.
func (Release) Kind() string { return "release" }

// InsertOpts implements river.JobArgsWithInsertOpts.
func (Release) InsertOpts() river.InsertOpts { return river.InsertOpts{Queue: Upkeep} }

// Tidy ends expired waivers and sessions, holds versions whose scan job was lost, and merges tallies.
type Tidy struct{}

// Kind implements river.JobArgs.
func (Tidy) Kind() string { return "tidy" }

// InsertOpts implements river.JobArgsWithInsertOpts. The next run is the retry.
func (Tidy) InsertOpts() river.InsertOpts { return river.InsertOpts{Queue: Upkeep, MaxAttempts: 1} }
