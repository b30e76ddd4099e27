// Package roster keeps track of the worker processes and their jobs.
//
// River alone takes a job for lost only when its whole time-out has passed,
// which for a long job is many minutes. Here each worker keeps saying which
// jobs it has, and a running job that nobody claims is run again within seconds.
// The queries name River's own table, which sqlc does not know.
package roster

import (
	"context"
	"crypto/rand"
	"fmt"
	"log/slog"
	"os"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"
)

const (
	beatInterval = 2 * time.Second
	// lease is how long a worker's claim lasts. If one that is merely stalled
	// loses it, a job runs twice, which every job must tolerate anyway.
	lease = 15 * time.Second
)

// Member is this process's entry in the roster. It is River middleware, which
// is how it learns of the jobs in hand.
type Member struct {
	river.MiddlewareDefaults
	name string
	pool *pgxpool.Pool

	mu sync.Mutex
	// active counts the runs of each job. A job that has ended stays for one
	// more beat, because River records its outcome a moment later.
	active map[int64]int
}

// NewMember names this process after its host and process ID.
func NewMember(pool *pgxpool.Pool) *Member {
	host, _ := os.Hostname()
	return &Member{name: fmt.Sprintf("%.60s/%d/%s", host, os.Getpid(), rand.Text()[:6]), pool: pool, active: map[int64]int{}}
}

// Name is also the ID for the River client.
func (m *Member) Name() string { return m.name }

// Work implements rivertype.WorkerMiddleware.
func (m *Member) Work(ctx context.Context, job *rivertype.JobRow, work func(context.Context) error) error {
	m.count(job.ID, 1)
	defer m.count(job.ID, -1)
	return work(ctx)
}

func (m *Member) count(id int64, change int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.active[id] += change
}

func (m *Member) claims() []int64 {
	m.mu.Lock()
	defer m.mu.Unlock()
	ids := make([]int64, 0, len(m.active))
	for id, runs := range m.active {
		if ids = append(ids, id); runs == 0 {
			delete(m.active, id)
		}
	}
	return ids
}

// Start renews this worker's claims and rescues unclaimed jobs until stop is called.
// It has a connection of its own, so that a busy pool cannot cost it the lease.
func (m *Member) Start(ctx context.Context) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	running.Go(func() {
		for ; ctx.Err() == nil; rest(ctx) {
			if err := m.attend(ctx); ctx.Err() == nil {
				slog.WarnContext(ctx, "the worker cannot report to the database", "error", err)
			}
		}
	})
	return func() {
		cancel()
		running.Wait()
	}
}

func (m *Member) attend(ctx context.Context) error {
	connecting, cancel := context.WithTimeout(ctx, lease)
	defer cancel()
	conn, err := pgx.ConnectConfig(connecting, m.pool.Config().ConnConfig)
	if err != nil {
		return err
	}
	defer conn.Close(context.WithoutCancel(ctx))
	for connected := time.Now(); ctx.Err() == nil; rest(ctx) {
		// After an outage every claim looks stale, so give the other workers time to renew theirs.
		if err := m.beat(context.WithoutCancel(ctx), conn, time.Since(connected) > lease/2); err != nil {
			return err
		}
	}
	leaving, cancel := context.WithTimeout(context.WithoutCancel(ctx), beatInterval)
	defer cancel()
	_, err = conn.Exec(leaving, "DELETE FROM workers WHERE name = $1", m.name)
	return err
}

func (m *Member) beat(ctx context.Context, conn *pgx.Conn, mayRescue bool) error {
	ctx, cancel := context.WithTimeout(ctx, lease/2)
	defer cancel()
	_, err := conn.Exec(ctx, `
		WITH forgotten AS (DELETE FROM workers WHERE seen_at < now() - interval '1 hour' AND name <> $1)
		INSERT INTO workers (name, job_ids) VALUES ($1, $2)
		ON CONFLICT (name) DO UPDATE SET job_ids = excluded.job_ids, seen_at = now()`, m.name, m.claims())
	if err != nil || !mayRescue {
		return err
	}
	// The attempt stays counted, so a job that kills its worker does so a bounded number of times.
	rescued, err := conn.Exec(ctx, `
		UPDATE river_job SET
			state = CASE WHEN attempt < max_attempts THEN 'available' ELSE 'discarded' END::river_job_state,
			finalized_at = CASE WHEN attempt >= max_attempts THEN now() END,
			errors = errors || jsonb_build_object('at', now(), 'attempt', attempt, 'error', 'its worker was lost', 'trace', '')
		WHERE id IN (
			SELECT id FROM river_job j
			WHERE state = 'running' AND attempted_at < now() - $1::interval
			  AND NOT EXISTS (SELECT FROM workers w WHERE w.seen_at > now() - $1::interval AND j.id = ANY (w.job_ids))
			FOR UPDATE SKIP LOCKED)`, lease)
	if rescued.RowsAffected() > 0 {
		slog.WarnContext(ctx, "rescued jobs whose worker was lost", "jobs", rescued.RowsAffected())
	}
	return err
}

func rest(ctx context.Context) {
	select {
	case <-ctx.Done():
	case <-time.After(beatInterval):
	}
}
