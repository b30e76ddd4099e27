package queue

import "github.com/riverqueue/river"

// Models is the queue for a language model's reviews, which are slow and wait on another service.
const Models = "models"

// ModelReview asks the language model about one scan of a version.
type ModelReview struct {
	VersionID int64 `json:"version_id"`
	ScanID    int64 `json:"scan_id"`
}

// Kind implements river.JobArgs.
func (ModelReview) Kind() string { return "model_review" }

// InsertOpts implements river.JobArgsWithInsertOpts. The attempts are for the
// service's own failures; the review counts the model's.
func (ModelReview) InsertOpts() river.InsertOpts {
	return river.InsertOpts{Queue: Models, MaxAttempts: 6}
}

// Prune deletes the archives and the model's answers that are past their time.
type Prune struct{}

// Kind implements river.JobArgs.
func (Prune) Kind() string { return "prune" }

// InsertOpts implements river.JobArgsWithInsertOpts. The next run is the retry.
func (Prune) InsertOpts() river.InsertOpts { return river.InsertOpts{Queue: Upkeep, MaxAttempts: 1} }
