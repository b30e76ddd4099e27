package intake

import (
	"context"
	"errors"
	"time"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/internal/clones"
	"github.com/skillvet/skillvet/internal/store"
	"github.com/skillvet/skillvet/internal/telemetry/metrics"
	"github.com/skillvet/skillvet/internal/vetting"
	"github.com/skillvet/skillvet/internal/vetting/lifecycle"
	"github.com/skillvet/skillvet/scanner/archive"
	"github.com/skillvet/skillvet/scanner/policy"
	"github.com/skillvet/skillvet/scanner/report"
	"github.com/skillvet/skillvet/scanner/rules"
)

// turnPatience is how long a job waits for its publisher's turn. Quick scans free one well within it.
const turnPatience = 200 * time.Millisecond

// Scan scans a version that is pending or waits for a rescan. Running it twice is harmless.
// It gives ErrNoTurn while the publisher's other scans are slow.
func (s *Service) Scan(ctx context.Context, versionID int64) error {
	v, err := s.q.GetVersionByID(ctx, versionID)
	if err != nil || !vetting.AwaitsScan(v) {
		return err
	}
	rep, took, err := s.analyseInTurn(ctx, v)
	if err != nil {
		return err
	}
	return s.finishScan(ctx, v, rep, took)
}

// analyseInTurn gives its turn up before the result is stored, so that no core idles during a commit.
func (s *Service) analyseInTurn(ctx context.Context, v store.Version) (rep report.Report, took time.Duration, err error) {
	err = s.scans.run(ctx, ownerOf(v), turnPatience, func(ctx context.Context) (err error) {
		start := time.Now()
		rep, err = s.Analyse(ctx, v)
		took = time.Since(start)
		return err
	})
	return rep, took, err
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

// Analyse runs the scanner on a stored archive, outside any transaction.
func (s *Service) Analyse(ctx context.Context, v store.Version) (report.Report, error) {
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
	_, err := s.core.Update(ctx, v, func(c *vetting.Change) error {
		if !vetting.AwaitsScan(c.Version) {
			return nil // Another worker was quicker.
		}
		c.Version.Rescanning = false
		return s.RecordScan(ctx, c, rep, took)
	})
	return err
}

// RecordScan stores a scan and judges the version by it. A failed rescan is
// stored but changes nothing: it must not erase the earlier findings.
func (s *Service) RecordScan(ctx context.Context, c *vetting.Change, rep report.Report, took time.Duration) error {
	p, _, err := s.core.CurrentPolicy(ctx, c.Queries)
	if err != nil {
		return err
	}
	if rep.Failure == "" || c.Version.ScanID == nil {
		if err := c.Index(ctx, &rep); err != nil {
			return err
		}
		if err := clones.Check(ctx, s.core, c, rep); err != nil {
			return err
		}
	}
	asksOSV, err := s.planPackageCheck(ctx, c, rep)
	if err != nil {
		return err
	}
	if rep, err = s.planModelReview(ctx, c, rep, p); err != nil {
		return err
	}
	scanID, scan, err := c.StoreScan(ctx, rep, p, took)
	if err != nil {
		return err
	}
	metrics.ObserveScan(scan.Report, took)
	cause := lifecycle.FirstScan
	if c.Version.Status != lifecycle.Pending {
		cause = lifecycle.Rescan
		if rep.Failure != "" {
			return c.Audit(ctx, account.System(), "rescan.failed", rep.Failure)
		}
	}
	if asksOSV {
		// A first verdict waits, so that a malicious package is never approved and then revoked.
		if err := s.queuePackageCheck(ctx, c, scanID); err != nil || cause == lifecycle.FirstScan {
			return err
		}
	}
	return s.judgeScan(ctx, c, scanID, scan, p, cause)
}

// judgeScan makes a stored scan the current one, unless the version stays pending for a model.
func (s *Service) judgeScan(ctx context.Context, c *vetting.Change, scanID int64, scan vetting.Scan, p policy.Policy, cause lifecycle.Cause) error {
	if vetting.AwaitsModel(scan.Report) {
		if stays, err := s.openModelReview(ctx, c, scanID, scan, p); err != nil || stays {
			return err
		}
	}
	c.Version.ScanID = &scanID
	return c.Judge(ctx, scan, cause, account.System())
}

// RequestRescan queues a scan with the current rules, unless one is queued already.
func (s *Service) RequestRescan(ctx context.Context, who account.Principal, v store.Version) (store.Version, error) {
	return s.core.Update(ctx, v, func(c *vetting.Change) error {
		if c.Version.Status == lifecycle.Pending {
			return api.ErrPending
		}
		if c.Version.Rescanning {
			return nil
		}
		if stored, err := c.Queries.HasArchive(ctx, v.Digest); err != nil {
			return err
		} else if !stored {
			return vetting.ErrArchiveGone
		}
		c.Version.Rescanning = true
		if err := c.Audit(ctx, who, "rescan.requested", "Asked for a scan with the current rules."); err != nil {
			return err
		}
		return s.queueScan(ctx, c.Tx, c.Version)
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
	if err := s.core.Pool.QueryRow(ctx, "SELECT ARRAY("+orphanedVersions+")").Scan(&ids); err != nil {
		return err
	}
	for _, id := range ids {
		if err := s.FailScan(ctx, id, "its job was lost or ran out of attempts"); err != nil {
			return err
		}
	}
	return nil
}
