package queue

import (
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"
)

// Packages is the queue of the jobs that ask OSV, so that an outage holds up no scan.
const Packages = "packages"

// CheckPackages asks OSV about one version's packages.
type CheckPackages struct {
	VersionID int64 `json:"version_id"`
	// ScanID is the first scan of a pending version, which is judged once OSV has answered.
	ScanID int64 `json:"first_scan_id,omitempty"`
}

// Kind implements river.JobArgs.
func (CheckPackages) Kind() string { return "check_packages" }

// InsertOpts implements river.JobArgsWithInsertOpts.
func (CheckPackages) InsertOpts() river.InsertOpts {
	return river.InsertOpts{Queue: Packages, MaxAttempts: 6}
}

// RecheckPackages asks again about the versions that are due.
type RecheckPackages struct{}

// Kind implements river.JobArgs.
func (RecheckPackages) Kind() string { return "recheck_packages" }

// InsertOpts implements river.JobArgsWithInsertOpts. One runs at a time, and the next run is the retry.
func (RecheckPackages) InsertOpts() river.InsertOpts {
	return river.InsertOpts{Queue: Packages, MaxAttempts: 1, Priority: 3, UniqueOpts: river.UniqueOpts{ByState: []rivertype.JobState{
		rivertype.JobStateAvailable, rivertype.JobStatePending, rivertype.JobStateRunning, rivertype.JobStateScheduled,
	}}}
}
