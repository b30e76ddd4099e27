package webhook

import (
	"cmp"
	"context"
	"log/slog"
	"net"
	"net/http"
	"net/netip"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/skillvet/skillvet/internal/queue"
	"github.com/skillvet/skillvet/internal/store"
)

// Config sets up a Service.
type Config struct {
	// Allowed lists the internal ranges that an admin's endpoint may reach.
	Allowed []netip.Prefix
	Logger  *slog.Logger
}

// Service manages endpoints and delivers to them. Any number may share a database.
type Service struct {
	pool   *pgxpool.Pool
	q      *store.Queries
	jobs   *queue.Client
	logger *slog.Logger
	guard  guard
	// The operator's own endpoint is trusted, and every other is guarded.
	trusted, guarded *http.Client
	lanes            lanes
}

// New returns a Service on a migrated database.
func New(pool *pgxpool.Pool, jobs *queue.Client, config Config) *Service {
	g := guard{allowed: config.Allowed, resolve: net.DefaultResolver.LookupNetIP, dial: new(net.Dialer).DialContext}
	return &Service{
		pool: pool, q: store.New(pool), jobs: jobs, logger: cmp.Or(config.Logger, slog.Default()),
		guard: g, trusted: newClient(newTransport()), guarded: newClient(g.transport()),
		lanes: lanes{busy: map[int64]int{}},
	}
}

// WakeAll queues a job for each endpoint that has something waiting.
func (s *Service) WakeAll(ctx context.Context) error {
	waiting, err := s.q.ListWaitingEndpoints(ctx)
	for _, id := range waiting {
		if _, err := s.jobs.Insert(ctx, queue.Deliver{EndpointID: id}, nil); err != nil {
			return err
		}
	}
	return err
}
