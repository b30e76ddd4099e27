// Package vetting is what intake, moderation and reporting share: finding a
// version, storing and judging its scans, and Change.Move, the only function
// that changes a status. A route checks the caller's scope; a use case checks
// whose skill it is.
package vetting

import (
	"context"
	"sync"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"golang.org/x/sync/semaphore"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/internal/api/fault"
	"github.com/skillvet/skillvet/internal/queue"
	"github.com/skillvet/skillvet/internal/store"
	"github.com/skillvet/skillvet/scanner/archive"
)

// Config sets up a Service.
type Config struct {
	// PublicURL is where browsers reach the service, without a trailing slash.
	PublicURL string
	// Limits must have no zero field.
	Limits archive.Limits
	// Mail means that decisions and replies are mailed.
	Mail bool
}

// Service reads and changes versions. Any number of them may share a database.
type Service struct {
	Pool *pgxpool.Pool
	Jobs *queue.Client

	config   Config
	q        *store.Queries
	memory   *semaphore.Weighted
	bulky    *semaphore.Weighted
	policies sync.Map // Policy ID to policy.Policy. Stored policies never change.
	threats  threatCache
}

// New returns a Service on a migrated database.
func New(pool *pgxpool.Pool, jobs *queue.Client, config Config) *Service {
	return &Service{
		Pool: pool, Jobs: jobs, config: config, q: store.New(pool),
		memory: semaphore.NewWeighted(memoryBudget), bulky: semaphore.NewWeighted(1),
	}
}

// Limits are the bounds on an upload.
func (s *Service) Limits() archive.Limits { return s.config.Limits }

// RefOf names a stored version.
func RefOf(v store.Version) api.Ref {
	return api.Ref{Publisher: v.Publisher, Name: v.Name, Version: v.Version}
}

// Find loads a version that the caller may see. The use cases that take a
// store.Version expect it to come from here or from FindByLink.
func (s *Service) Find(ctx context.Context, who account.Principal, ref api.Ref) (store.Version, error) {
	if ref.Validate() != nil || !who.Sees(ref.Publisher) {
		return store.Version{}, fault.Missing("version")
	}
	v, err := s.q.GetVersion(ctx, ref.Publisher, ref.Name, ref.Version)
	return v, store.OrMissing(err, "version")
}

// FindByLink loads the version whose report link ends in token.
func (s *Service) FindByLink(ctx context.Context, token string) (store.Version, error) {
	v, err := s.q.GetVersionByToken(ctx, store.Text(token))
	return v, store.OrMissing(err, "report")
}

func (s *Service) reportURL(v store.Version) string {
	return s.config.PublicURL + "/r/" + v.ReportToken
}

// InTx runs work in a transaction. Use Update to write to a version.
func (s *Service) InTx(ctx context.Context, work func(tx pgx.Tx, q *store.Queries) error) error {
	return pgx.BeginFunc(ctx, s.Pool, func(tx pgx.Tx) error { return work(tx, s.q.WithTx(tx)) })
}
