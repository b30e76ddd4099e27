// Package intake takes uploads and scans them, with the rules and, if one is
// set, a language model.
package intake

import (
	"context"

	"golang.org/x/sync/semaphore"

	"github.com/skillvet/skillvet/internal/llmreview"
	"github.com/skillvet/skillvet/internal/osv"
	"github.com/skillvet/skillvet/internal/store"
	"github.com/skillvet/skillvet/internal/vetting"
	"github.com/skillvet/skillvet/scanner/report"
)

// Scanner analyses an archive. A scan that crashed is a report with a Failure;
// an error means that nothing was learned.
type Scanner interface {
	Scan(ctx context.Context, archive []byte) (report.Report, error)
}

// Config sets up a Service.
type Config struct {
	Scanner Scanner
	// Scans is how many of one publisher's uploads are scanned at once.
	Scans int
	// Model, if set, gives a second opinion.
	Model *llmreview.Reviewer
	// OSV, if set, is asked about packages.
	OSV *osv.Checker
}

const (
	// uploadsEach is how many of one publisher's uploads are unpacked and stored at once.
	// Without a bound, a flood would take all memory and every connection.
	uploadsEach = 3
	// checksEach is how many of one caller's checks are scanned at once.
	checksEach = 2
)

// Processes is the most scans and checks that run at once, given Config.Scans.
func Processes(scans int) int { return scans + spare + checksEach + spare }

// Service stores and scans uploads.
type Service struct {
	core              *vetting.Service
	q                 *store.Queries
	config            Config
	uploads, checkers *turns
	scans, checks     *processes
	// checksHeld bounds the archives that checks hold in memory.
	checksHeld *semaphore.Weighted
}

// New returns a Service.
func New(core *vetting.Service, config Config) *Service {
	checks := &processes{each: checksEach}
	return &Service{
		core: core, q: store.New(core.Pool), config: config,
		uploads: newTurns(uploadsEach), checkers: newTurns(checksEach), scans: &processes{each: max(config.Scans, 1)}, checks: checks,
		// It takes as many callers to fill this as to fill the processes.
		checksHeld: semaphore.NewWeighted(int64(checksEach * checks.size())),
	}
}
