// Package vetting holds the service's use cases, and owns their transactions.
// A route checks the caller's scope; a use case checks whose skill it is.
package vetting

import (
	"context"
	"encoding/json"
	"fmt"
	"sync"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"golang.org/x/sync/semaphore"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/fault"
	"github.com/skillvet/skillvet/internal/input"
	"github.com/skillvet/skillvet/internal/model"
	"github.com/skillvet/skillvet/internal/queue"
	"github.com/skillvet/skillvet/internal/store"
	"github.com/skillvet/skillvet/scanner/archive"
	"github.com/skillvet/skillvet/scanner/policy"
	"github.com/skillvet/skillvet/scanner/report"
)

// Scanner analyses an archive. A scan that crashed is a report with a Failure;
// an error means that nothing was learned.
type Scanner interface {
	Scan(ctx context.Context, archive []byte) (report.Report, error)
}

// Config sets up a Service.
type Config struct {
	// PublicURL is where browsers reach the service, without a trailing slash.
	PublicURL string
	// Limits must have no zero field.
	Limits  archive.Limits
	Scanner Scanner
	// Scans is how many uploads are scanned at once.
	Scans int
	// Model, if set, gives a second opinion.
	Model *model.Reviewer
}

// Service runs the use cases. Any number of them may share a database.
type Service struct {
	config   Config
	pool     *pgxpool.Pool
	q        *store.Queries
	jobs     *queue.Client
	waiters  waiters
	memory   *semaphore.Weighted
	scans    *semaphore.Weighted
	uploads  *turns
	bulky    *semaphore.Weighted
	checks   *semaphore.Weighted
	policies sync.Map // Policy ID to policy.Policy. Stored policies never change.
}

// New returns a Service on a migrated database.
func New(pool *pgxpool.Pool, jobs *queue.Client, config Config) *Service {
	return &Service{
		config: config, pool: pool, q: store.New(pool), jobs: jobs,
		waiters: waiters{stopped: make(chan struct{})},
		memory:  semaphore.NewWeighted(memoryBudget),
		scans:   semaphore.NewWeighted(int64(max(config.Scans, 1))),
		uploads: newTurns(),
		bulky:   semaphore.NewWeighted(1),
		checks:  semaphore.NewWeighted(MaxChecks),
	}
}

// Limits are the bounds on an upload.
func (s *Service) Limits() archive.Limits { return s.config.Limits }

// Ref names a version.
type Ref struct {
	Publisher string `json:"publisher" form:"publisher"`
	Name      string `json:"name" form:"name"`
	Version   string `json:"version" form:"version"`
}

func refOf(v store.Version) Ref { return Ref{Publisher: v.Publisher, Name: v.Name, Version: v.Version} }

func (r Ref) String() string { return fmt.Sprintf("%s/%s@%s", r.Publisher, r.Name, r.Version) }

func (r Ref) check() error {
	if err := input.Name("publisher", r.Publisher); err != nil {
		return err
	}
	if err := input.Name("skill name", r.Name); err != nil {
		return err
	}
	return input.Name("version", r.Version)
}

// Find loads a version that the caller may see. The use cases that take a
// store.Version expect it to come from here or from FindByLink.
func (s *Service) Find(ctx context.Context, who account.Principal, ref Ref) (store.Version, error) {
	if ref.check() != nil || !who.Sees(ref.Publisher) {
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

func (s *Service) inTx(ctx context.Context, work func(tx pgx.Tx, q *store.Queries) error) error {
	return pgx.BeginFunc(ctx, s.pool, func(tx pgx.Tx) error { return work(tx, s.q.WithTx(tx)) })
}

// policyByID returns a stored policy, or the default for zero.
func (s *Service) policyByID(ctx context.Context, q *store.Queries, id int64) (policy.Policy, error) {
	if id == 0 {
		return policy.Default(), nil
	}
	if cached, ok := s.policies.Load(id); ok {
		return cached.(policy.Policy), nil
	}
	body, err := q.GetPolicy(ctx, id)
	if err != nil {
		return policy.Policy{}, err
	}
	// Not policy.Parse: a stored policy may name a rule that has since been retired.
	var p policy.Policy
	if err := json.Unmarshal(body, &p); err != nil {
		return policy.Policy{}, err
	}
	s.policies.Store(id, p)
	return p, nil
}

func (s *Service) currentPolicy(ctx context.Context, q *store.Queries) (policy.Policy, int64, error) {
	id, err := q.CurrentPolicyID(ctx)
	if err != nil {
		return policy.Policy{}, 0, err
	}
	p, err := s.policyByID(ctx, q, id)
	return p, id, err
}
