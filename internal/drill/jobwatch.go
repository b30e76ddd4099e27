package drill

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

// jobWatch times how long a killed worker's jobs wait to run again.
type jobWatch struct {
	db *pgxpool.Pool

	mu      sync.Mutex
	waiting []orphan
	seen    int
	slowest time.Duration
}

type orphan struct {
	ID    int64
	since time.Time
}

// noteDeath records the jobs that were running in a process. A worker's name holds its process ID.
func (w *jobWatch) noteDeath(ctx context.Context, pid int) error {
	died := time.Now()
	var orphans []orphan
	// The pool may still hold connections to a database that has since restarted.
	err := until(ctx, time.Minute, "the list of running jobs", func() bool {
		rows, _ := w.db.Query(ctx, `
			SELECT id FROM river_job
			WHERE state = 'running' AND max_attempts > 1 AND attempted_by[cardinality(attempted_by)] LIKE '%/' || $1::bigint || '/%'`, pid)
		var err error
		orphans, err = pgx.CollectRows(rows, pgx.RowToStructByPos[orphan])
		return err == nil
	})
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, o := range orphans {
		o.since = died
		w.waiting, w.seen = append(w.waiting, o), w.seen+1
	}
	return err
}

func (w *jobWatch) follow(ctx context.Context) {
	for pause(ctx, 500*time.Millisecond) == nil {
		w.mu.Lock()
		still := w.waiting[:0]
		for _, o := range w.waiting {
			var ranAgain bool
			err := w.db.QueryRow(ctx, "SELECT attempted_at > $2 OR state = 'completed' FROM river_job WHERE id = $1", o.ID, o.since).Scan(&ranAgain)
			if w.slowest = max(w.slowest, time.Since(o.since)); err != nil || !ranAgain {
				still = append(still, o)
			}
		}
		w.waiting = still
		w.mu.Unlock()
	}
}

// result waits for the last orphan, and fails if any took longer than rerunLimit.
func (w *jobWatch) result(ctx context.Context) (orphans int, slowest time.Duration, err error) {
	err = until(ctx, rerunLimit, "a killed worker's jobs to run again", func() bool {
		w.mu.Lock()
		defer w.mu.Unlock()
		orphans, slowest = w.seen, w.slowest
		return len(w.waiting) == 0
	})
	if err == nil && slowest > rerunLimit {
		err = fmt.Errorf("a killed worker's job waited %s to run again", slowest)
	}
	return orphans, slowest, err
}
