package vetting

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/fault"
	"github.com/skillvet/skillvet/internal/lifecycle"
	"github.com/skillvet/skillvet/internal/queue"
	"github.com/skillvet/skillvet/internal/store"
	"github.com/skillvet/skillvet/scanner/report"
	"github.com/skillvet/skillvet/scanner/rules"
)

// SweepKind says what a sweep does to each version.
type SweepKind string

// The kinds of sweep. At most one of each runs at a time.
const (
	RescanSweep SweepKind = "rescan"
	PolicySweep SweepKind = "policy"
)

const (
	// sweepTurn is how long a sweep starts on new versions before it lets another have the worker.
	sweepTurn = time.Second
	// sweepYield is its pause after each version while uploads wait for their scan.
	sweepYield = time.Second
)

// Sweep is the progress of a pass over all versions.
type Sweep struct {
	ID        int64     `json:"id"`
	Kind      SweepKind `json:"kind"`
	RuleSet   string    `json:"rule_set"`
	StartedBy string    `json:"started_by"`
	Total     int       `json:"total"`
	Done      int       `json:"done"`
	// Changed counts the versions that got another status, or joined or left the queue.
	Changed    int        `json:"changed"`
	Failed     int        `json:"failed"`
	Cancelled  bool       `json:"cancelled"`
	StartedAt  time.Time  `json:"started_at"`
	FinishedAt *time.Time `json:"finished_at,omitempty"`
}

func sweepOf(row store.Sweep) Sweep {
	return Sweep{
		ID: row.ID, Kind: SweepKind(row.Kind), RuleSet: row.RuleSet, StartedBy: row.StartedBy,
		Total: int(row.Total), Done: int(row.Done), Changed: int(row.Changed), Failed: int(row.Failed),
		Cancelled: row.Cancelled, StartedAt: row.CreatedAt, FinishedAt: row.FinishedAt,
	}
}

// Sweeps lists the ten latest sweeps.
func (s *Service) Sweeps(ctx context.Context) ([]Sweep, error) {
	rows, err := s.q.ListSweeps(ctx)
	sweeps := make([]Sweep, len(rows))
	for i, row := range rows {
		sweeps[i] = sweepOf(row)
	}
	return sweeps, err
}

// RescanAll starts to scan every version again with the current rules.
func (s *Service) RescanAll(ctx context.Context, who account.Principal) (Sweep, error) {
	var sweep Sweep
	err := s.inTx(ctx, func(tx pgx.Tx, q *store.Queries) (err error) {
		if sweep, err = s.startSweep(ctx, tx, who, RescanSweep); err != nil {
			return err
		}
		return q.Audit(ctx, who.Actor, "rescan.started", "all versions", fmt.Sprintf("%d versions, rule set %s", sweep.Total, sweep.RuleSet))
	})
	return sweep, err
}

// CancelRescan stops the rescan of everything. What it has done stays done.
func (s *Service) CancelRescan(ctx context.Context, who account.Principal) error {
	return s.inTx(ctx, func(_ pgx.Tx, q *store.Queries) error {
		if cancelled, err := q.CancelSweep(ctx, string(RescanSweep)); err != nil {
			return err
		} else if cancelled == 0 {
			return fault.New(fault.Conflict, "no_change", "No rescan is running.")
		}
		return q.Audit(ctx, who.Actor, "rescan.cancelled", "all versions", "")
	})
}

func (s *Service) startSweep(ctx context.Context, tx pgx.Tx, who account.Principal, kind SweepKind) (Sweep, error) {
	row, err := s.q.WithTx(tx).StartSweep(ctx, string(kind), rules.Version(), who.Name)
	if store.Missing(err) {
		return Sweep{}, fault.New(fault.Conflict, "sweep_running", "Another %s run has started and is not finished.", kind)
	} else if err != nil {
		return Sweep{}, err
	}
	_, err = s.jobs.InsertTx(ctx, tx, queue.Sweep{SweepID: row.ID}, nil)
	return sweepOf(row), err
}

// ContinueSweep works for about a second. If the sweep is not done, it says how
// long to pause. Progress commits with each version, so a restart loses nothing.
func (s *Service) ContinueSweep(ctx context.Context, id int64) (done bool, pause time.Duration, err error) {
	for start := time.Now(); time.Since(start) < sweepTurn; {
		sweep, err := s.q.GetSweep(ctx, id)
		if err != nil || sweep.FinishedAt != nil {
			return true, 0, err
		}
		v, err := s.q.NextVersion(ctx, sweep.DoneVersionID, sweep.LastVersionID)
		if store.Missing(err) {
			return true, 0, s.q.FinishSweep(ctx, id)
		} else if err != nil {
			return false, 0, err
		}
		if err := s.sweepVersion(ctx, sweep, v); err != nil {
			return false, 0, err
		}
		if SweepKind(sweep.Kind) == RescanSweep {
			if busy, err := s.q.AnyPending(ctx); err != nil || busy {
				return false, sweepYield, err
			}
		}
	}
	return false, 0, nil
}

func (s *Service) sweepVersion(ctx context.Context, sweep store.Sweep, v store.Version) (err error) {
	// A pending version is about to be scanned with the current rules anyway.
	rescan := SweepKind(sweep.Kind) == RescanSweep && v.Status != lifecycle.Pending
	var rep report.Report
	start := time.Now()
	if rescan {
		if rep, err = s.analyse(ctx, v); err != nil {
			return err
		}
	}
	took := time.Since(start)
	_, err = s.update(ctx, v, func(c *change) (err error) {
		before := c.v
		if rescan {
			err = c.recordScan(ctx, rep, took)
		} else {
			err = c.rejudge(ctx, lifecycle.PolicyChange, account.System())
		}
		if err != nil {
			return err
		}
		progress := store.AdvanceSweepParams{ID: sweep.ID, VersionID: v.ID}
		if c.v.Status != before.Status || c.v.Flagged != before.Flagged {
			progress.Changed = 1
		}
		if rep.Failure != "" {
			progress.Failed = 1
		}
		return c.q.AdvanceSweep(ctx, progress)
	})
	return err
}
