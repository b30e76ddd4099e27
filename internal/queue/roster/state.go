package roster

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

const maxTroubled = 50

// State is what an admin needs to know about the background work.
type State struct {
	Queues  []Queue  `json:"queues"`
	Workers []Worker `json:"workers"`
	// Troubled lists the latest jobs that are waiting to retry or have given up.
	Troubled []Job `json:"troubled"`
	// ModelUsage is the language model's last 14 days of use, newest first.
	ModelUsage []ModelDay `json:"model_usage"`
}

// ModelDay is what the language model used in one UTC day.
type ModelDay struct {
	Day      string `json:"day"`
	Tokens   int64  `json:"tokens"`
	Requests int    `json:"requests"`
}

// Queue counts one queue's unfinished jobs.
type Queue struct {
	Name    string `json:"name"`
	Ready   int    `json:"ready"`
	Running int    `json:"running"`
	// Delayed jobs wait for a retry or a set time.
	Delayed int `json:"delayed"`
	// Discarded jobs have used all their attempts.
	Discarded int `json:"discarded"`
	// OldestSeconds is how long the oldest ready job has waited for a worker.
	OldestSeconds float64 `json:"oldest_seconds"`
}

// Worker is one process that has worked jobs within the last hour and did not sign off.
type Worker struct {
	Name      string    `json:"name"`
	StartedAt time.Time `json:"started_at"`
	SeenAt    time.Time `json:"seen_at"`
	Alive     bool      `json:"alive"`
	Running   int       `json:"running"`
}

// Job is one job that has failed.
type Job struct {
	ID          int64     `json:"id"`
	Kind        string    `json:"kind"`
	Args        string    `json:"args"`
	State       string    `json:"state"`
	Attempt     int       `json:"attempt"`
	MaxAttempts int       `json:"max_attempts"`
	ScheduledAt time.Time `json:"scheduled_at"`
	Error       string    `json:"error"`
}

// Read returns the state of the whole installation.
func Read(ctx context.Context, pool *pgxpool.Pool) (State, error) {
	queues, queuesErr := Queues(ctx, pool)
	workers, workersErr := Workers(ctx, pool)
	rows, _ := pool.Query(ctx, `
		SELECT id, kind, args::text, state::text, attempt, max_attempts, scheduled_at,
		       coalesce(left(errors[cardinality(errors)] ->> 'error', 500), '')
		FROM river_job WHERE state IN ('retryable', 'discarded') OR state = 'cancelled' AND kind = 'mail'
		ORDER BY id DESC LIMIT $1`, maxTroubled)
	troubled, troubledErr := pgx.CollectRows(rows, pgx.RowToStructByPos[Job])
	rows, _ = pool.Query(ctx, "SELECT day::text, tokens, requests FROM model_usage ORDER BY day DESC LIMIT 14")
	usage, usageErr := pgx.CollectRows(rows, pgx.RowToStructByPos[ModelDay])
	return State{queues, workers, troubled, usage}, errors.Join(queuesErr, workersErr, troubledErr, usageErr)
}

// Queues lists every queue that has workers or jobs, so that an empty one reads zero.
func Queues(ctx context.Context, pool *pgxpool.Pool) ([]Queue, error) {
	rows, _ := pool.Query(ctx, `
		SELECT queue,
		       count(*) FILTER (WHERE state = 'available'),
		       count(*) FILTER (WHERE state = 'running'),
		       count(*) FILTER (WHERE state IN ('retryable', 'scheduled')),
		       count(*) FILTER (WHERE state = 'discarded'),
		       greatest(0, extract(epoch FROM now() - min(scheduled_at) FILTER (WHERE state = 'available')))::float8
		FROM (SELECT queue, state, scheduled_at FROM river_job
		      WHERE state IN ('available', 'running', 'retryable', 'scheduled', 'discarded')
		      UNION ALL SELECT name, NULL, NULL FROM river_queue) jobs
		GROUP BY queue ORDER BY queue`)
	return pgx.CollectRows(rows, pgx.RowToStructByPos[Queue])
}

// Workers lists the worker processes, newest first.
func Workers(ctx context.Context, pool *pgxpool.Pool) ([]Worker, error) {
	rows, _ := pool.Query(ctx, `
		SELECT name, started_at, seen_at, seen_at > now() - $1::interval,
		       (SELECT count(*) FROM river_job j WHERE j.state = 'running' AND j.id = ANY (w.job_ids))
		FROM workers w ORDER BY started_at DESC`, lease)
	return pgx.CollectRows(rows, pgx.RowToStructByPos[Worker])
}
