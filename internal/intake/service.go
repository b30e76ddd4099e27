// Package intake takes uploads and scans them, with the rules and, if one is
// set, a language model.
package intake

import (
	"context"

	"golang.org/x/sync/semaphore"

	"github.com/skillvet/skillvet/internal/llmreview"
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
	// Scans is how many uploads are scanned at once.
	Scans int
	// Model, if set, gives a second opinion.
	Model *llmreview.Reviewer
}

// Service stores and scans uploads.
type Service struct {
	core    *vetting.Service
	q       *store.Queries
	config  Config
	scans   *semaphore.Weighted
	uploads *turns
	checks  *semaphore.Weighted
}

// New returns a Service.
func New(core *vetting.Service, config Config) *Service {
	return &Service{
		core: core, q: store.New(core.Pool), config: config,
		scans:   semaphore.NewWeighted(int64(max(config.Scans, 1))),
		uploads: newTurns(),
		checks:  semaphore.NewWeighted(MaxChecks),
	}
}
