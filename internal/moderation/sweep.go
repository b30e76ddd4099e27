package moderation

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/internal/api/fault"
	"github.com/skillvet/skillvet/internal/api/precondition"
	"github.com/skillvet/skillvet/internal/queue"
	"github.com/skillvet/skillvet/internal/store"
	"github.com/skillvet/skillvet/internal/vetting"
	"github.com/skillvet/skillvet/internal/vetting/lifecycle"
	"github.com/skillvet/skillvet/scanner/report"
	"github.com/skillvet/skillvet/scanner/rules"
)

const (
	// sweepTurn is how long a sweep starts on new versions before it lets another have the worker.
	sweepTurn = time.Second
	// sweepYield is its pause after each version while uploads wait for their scan.
	sweepYield = time.Second
)

func sweepOf(row store.Sweep) api.Sweep {
	return api.Sweep{
		ID: row.ID, Kind: api.SweepKind(row.Kind), RuleSet: row.RuleSet, StartedBy: row.StartedBy,
		Total: int(row.Total), Done: int(row.Done), Changed: int(row.Changed), Failed: int(row.Failed),
		Cancelled: row.Cancelled, StartedAt: row.CreatedAt, FinishedAt: row.FinishedAt,
	}
}

// Sweeps lists the ten latest sweeps.
func (s *Service) Sweeps(ctx context.Context) ([]api.Sweep, error) {
	rows, err := s.q.ListSweeps(ctx)
	sweeps := make([]api.Sweep, len(rows))
	for i, row := range rows {
		sweeps[i] = sweepOf(row)
	}
	return sweeps, err
}

// RescanAll starts to scan every version again with the current rules.
func (s *Service) RescanAll(ctx context.Context, who account.Principal) (api.Sweep, error) {
	if err := precondition.Confirm(ctx, "An approved version with a new blocking finding will be revoked. Rescan everything?"); err != nil {
		return api.Sweep{}, err
	}
	var sweep api.Sweep
	err := s.core.InTx(ctx, func(tx pgx.Tx, q *store.Queries) (err error) {
		if sweep, err = s.startSweep(ctx, tx, who, api.RescanSweep); err != nil {
			return err
		}
		return q.Audit(ctx, who.Actor, "rescan.started", "all versions", fmt.Sprintf("%d versions, rule set %s", sweep.Total, sweep.RuleSet))
	})
	return sweep, err
}

// CancelRescan stops the rescan of everything. What it has done stays done.
func (s *Service) CancelRescan(ctx context.Context, who account.Principal) error {
	return s.core.InTx(ctx, func(_ pgx.Tx, q *store.Queries) error {
		sweep, err := q.CancelSweep(ctx, string(api.RescanSweep))
		if store.Missing(err) {
			return fault.New(fault.Conflict, "no_change", "No rescan is running.")
		} else if err != nil {
			return err
		}
		if err := precondition.Unchanged(ctx, int(sweep.ID), "That rescan has ended, and %s has started another.", sweep.StartedBy); err != nil {
			return err
		}
		detail := fmt.Sprintf("Stopped after %d of %d versions. %s had started it.", sweep.Done, sweep.Total, sweep.StartedBy)
		return q.Audit(ctx, who.Actor, "rescan.cancelled", "all versions", detail)
	})
}

func (s *Service) startSweep(ctx context.Context, tx pgx.Tx, who account.Principal, kind api.SweepKind) (api.Sweep, error) {
	row, err := s.q.WithTx(tx).StartSweep(ctx, string(kind), rules.Version(), who.Name)
	if store.Missing(err) {
		return api.Sweep{}, fault.New(fault.Conflict, "sweep_running", "Another %s run has started and is not finished.", kind)
	} else if err != nil {
		return api.Sweep{}, err
	}
	_, err = s.core.Jobs.InsertTx(ctx, tx, queue.Sweep{SweepID: row.ID}, nil)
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
		if api.SweepKind(sweep.Kind) == api.RescanSweep {
			if busy, err := s.q.AnyPending(ctx); err != nil || busy {
				return false, sweepYield, err
			}
		}
	}
	return false, 0, nil
}

func (s *Service) sweepVersion(ctx context.Context, sweep store.Sweep, v store.Version) (err error) {
	// A pending version is about to be scanned with the current rules anyway.
	rescan := api.SweepKind(sweep.Kind) == api.RescanSweep && v.Status != lifecycle.Pending
	var rep report.Report
	start := time.Now()
	if rescan {
		if rep, err = s.intake.Analyse(ctx, v); err != nil {
			return err
		}
	}
	took := time.Since(start)
	_, err = s.core.Update(ctx, v, func(c *vetting.Change) (err error) {
		before := c.Version
		if rescan {
			err = s.intake.RecordScan(ctx, c, rep, took)
		} else {
			err = c.Rejudge(ctx, lifecycle.PolicyChange, account.System())
		}
		if err != nil {
			return err
		}
		progress := store.AdvanceSweepParams{ID: sweep.ID, VersionID: v.ID}
		if c.Version.Status != before.Status || c.Version.Flagged != before.Flagged {
			progress.Changed = 1
		}
		if rep.Failure != "" {
			progress.Failed = 1
		}
		return c.Queries.AdvanceSweep(ctx, progress)
	})
	return err
}
