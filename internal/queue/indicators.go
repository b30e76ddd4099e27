package queue

import "github.com/riverqueue/river"

// MatchThreats applies a change of the threat list to the stored versions.
// Without a revision, it works off the versions that earlier jobs have found.
type MatchThreats struct {
	Revision int64 `json:"revision,omitempty"`
}

// Kind implements river.JobArgs.
func (MatchThreats) Kind() string { return "match_threats" }

// InsertOpts implements river.JobArgsWithInsertOpts.
func (MatchThreats) InsertOpts() river.InsertOpts { return river.InsertOpts{Queue: Upkeep} }

// Burst adds its finding to the versions that came before a burst showed.
type Burst struct {
	VersionIDs []int64 `json:"version_ids"`
}

// Kind implements river.JobArgs.
func (Burst) Kind() string { return "burst" }

// InsertOpts implements river.JobArgsWithInsertOpts.
func (Burst) InsertOpts() river.InsertOpts { return river.InsertOpts{Queue: Upkeep} }

// Backfill indexes the versions that an earlier release scanned.
type Backfill struct{}

// Kind implements river.JobArgs.
func (Backfill) Kind() string { return "backfill" }

// InsertOpts implements river.JobArgsWithInsertOpts. It shares the sweeps' scan process.
func (Backfill) InsertOpts() river.InsertOpts { return river.InsertOpts{Queue: Sweeps} }
