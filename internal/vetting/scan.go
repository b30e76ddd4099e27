package vetting

import (
	"context"
	"errors"
	"time"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/fault"
	"github.com/skillvet/skillvet/internal/lifecycle"
	"github.com/skillvet/skillvet/internal/metrics"
	"github.com/skillvet/skillvet/internal/store"
	"github.com/skillvet/skillvet/scanner/archive"
	"github.com/skillvet/skillvet/scanner/report"
	"github.com/skillvet/skillvet/scanner/rules"
)

func awaitsScan(v store.Version) bool { return v.Status == lifecycle.Pending || v.Rescanning }

// Scan scans a version that is pending or waits for a rescan. Running it twice is harmless.
func (s *Service) Scan(ctx context.Context, versionID int64) error {
	v, err := s.q.GetVersionByID(ctx, versionID)
	if err != nil || !awaitsScan(v) {
		return err
	}
	rep, took, err := s.analyseInTurn(ctx, v)
	if err != nil {
		return err
	}
	return s.finishScan(ctx, v, rep, took)
}

// analyseInTurn gives its turn up before the result is stored, so that no core idles during a commit.
func (s *Service) analyseInTurn(ctx context.Context, v store.Version) (report.Report, time.Duration, error) {
	if err := s.scans.Acquire(ctx, 1); err != nil {
		return report.Report{}, 0, err
	}
	defer s.scans.Release(1)
	start := time.Now()
	rep, err := s.analyse(ctx, v)
	return rep, time.Since(start), err
}

// FailScan gives up on a scan, which holds a pending version with the reason.
func (s *Service) FailScan(ctx context.Context, versionID int64, reason string) error {
	v, err := s.q.GetVersionByID(ctx, versionID)
	if err != nil {
		return err
	}
	return s.finishScan(ctx, v, failedScan(reason), 0)
}

func failedScan(reason string) report.Report {
	return report.Report{RuleSet: rules.Version(), Failure: reason}
}

// analyse runs the scanner on a stored archive, outside any transaction.
func (s *Service) analyse(ctx context.Context, v store.Version) (report.Report, error) {
	data, err := s.q.GetArchive(ctx, v.Digest)
	if store.Missing(err) {
		return failedScan("its archive is no longer stored"), nil
	} else if err != nil {
		return report.Report{}, err
	}
	rep, err := s.config.Scanner.Scan(ctx, data)
	if refusal, ok := errors.AsType[*archive.Error](err); ok {
		return failedScan(refusal.Message), nil // The limits have changed since the upload.
	}
	return rep, err
}

func (s *Service) finishScan(ctx context.Context, v store.Version, rep report.Report, took time.Duration) error {
	_, err := s.update(ctx, v, func(c *change) error {
		if !awaitsScan(c.v) {
			return nil // Another worker was quicker.
		}
		c.v.Rescanning = false
		return c.recordScan(ctx, rep, took)
	})
	return err
}

// recordScan stores a scan and judges the version by it. A failed rescan is
// stored but changes nothing: it must not replace findings with silence.
func (c *change) recordScan(ctx context.Context, rep report.Report, took time.Duration) error {
	p, _, err := c.s.currentPolicy(ctx, c.q)
	if err != nil {
		return err
	}
	metrics.ObserveScan(p.Apply(rep, nil), took)
	if rep, err = c.planModelReview(ctx, rep, p); err != nil {
		return err
	}
	scanID, scan, err := storeScan(ctx, c.q, c.v.ID, p.Apply(rep, nil), took)
	if err != nil {
		return err
	}
	cause := lifecycle.FirstScan
	if c.v.Status != lifecycle.Pending {
		cause = lifecycle.Rescan
		if rep.Failure != "" {
			return c.audit(ctx, account.System(), "rescan.failed", rep.Failure)
		}
	}
	if awaitsModel(rep) {
		if stays, err := c.openModelReview(ctx, scanID, scan, p); err != nil || stays {
			return err
		}
	}
	c.v.ScanID = &scanID
	return c.judge(ctx, scan, cause, account.System())
}

var errPending = fault.New(fault.Conflict, "still_pending", "This version's first scan has not finished. Try again when it has.")

// RequestRescan queues a scan with the current rules, unless one is queued already.
func (s *Service) RequestRescan(ctx context.Context, who account.Principal, v store.Version) (store.Version, error) {
	return s.update(ctx, v, func(c *change) error {
		if c.v.Status == lifecycle.Pending {
			return errPending
		}
		if c.v.Rescanning {
			return nil
		}
		if stored, err := c.q.HasArchive(ctx, v.Digest); err != nil {
			return err
		} else if !stored {
			return errArchiveGone
		}
		c.v.Rescanning = true
		if err := c.audit(ctx, who, "rescan.requested", ""); err != nil {
			return err
		}
		return s.queueScan(ctx, c.tx, c.v)
	})
}

// orphanedVersions is written out here because sqlc does not know River's tables.
// EXCEPT reads each side once, however large the backlog and however stale the statistics.
const orphanedVersions = `
SELECT id FROM versions WHERE status = 'pending' OR rescanning
EXCEPT SELECT (args ->> 'version_id')::bigint` + unfinishedJobs + `LIMIT 500`

const unfinishedJobs = " FROM river_job WHERE state IN ('available', 'pending', 'retryable', 'running', 'scheduled') "

// HoldOrphans ends the wait of versions whose job is gone, as happens when a
// worker is killed during the last attempt. So nothing stays pending for ever.
func (s *Service) HoldOrphans(ctx context.Context) error {
	var ids []int64
	if err := s.pool.QueryRow(ctx, "SELECT ARRAY("+orphanedVersions+")").Scan(&ids); err != nil {
		return err
	}
	for _, id := range ids {
		if err := s.FailScan(ctx, id, "its job was lost or ran out of attempts"); err != nil {
			return err
		}
	}
	return nil
}
