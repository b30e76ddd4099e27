package intake

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/llmreview"
	"github.com/skillvet/skillvet/internal/queue"
	"github.com/skillvet/skillvet/internal/store"
	"github.com/skillvet/skillvet/internal/vetting"
	"github.com/skillvet/skillvet/internal/vetting/lifecycle"
	"github.com/skillvet/skillvet/scanner/archive"
	"github.com/skillvet/skillvet/scanner/report"
)

// ModelTurn is how long a review starts new requests before it lets another have the worker.
const ModelTurn = 10 * time.Second

// ContinueModelReview takes a review further. If it is not done, it says how
// long to pause. Progress is saved after each request, so a restart repeats at most one.
func (s *Service) ContinueModelReview(ctx context.Context, job queue.ModelReview) (done bool, pause time.Duration, err error) {
	row, err := s.q.GetPendingModelReview(ctx, job.VersionID)
	if store.Missing(err) || err == nil && row.ScanID != job.ScanID {
		return true, 0, nil // It is finished, or a rescan has replaced it.
	} else if err != nil {
		return false, 0, err
	}
	if s.config.Model == nil {
		return true, 0, s.failModelReview(ctx, job, "the worker that took it has no model set")
	}
	review, err := s.resumeModelReview(ctx, row)
	if _, refused := errors.AsType[*archive.Error](err); refused || errors.Is(err, vetting.ErrArchiveGone) {
		return true, 0, s.failModelReview(ctx, job, "its archive can no longer be read")
	} else if err != nil {
		return false, 0, err
	}
	for start := time.Now(); !review.Done(); {
		if pause > 0 || time.Since(start) > ModelTurn {
			return false, pause, nil
		}
		if pause, err = review.Step(ctx); err != nil {
			return false, 0, err
		}
		progress, err := json.Marshal(review.Progress)
		if err != nil {
			return false, 0, err
		}
		if err := s.q.SaveModelProgress(ctx, job.VersionID, job.ScanID, progress); err != nil {
			return false, 0, err
		}
	}
	return true, 0, s.finishModelReview(ctx, job, review.Report())
}

func (s *Service) resumeModelReview(ctx context.Context, row store.ModelReview) (*llmreview.Review, error) {
	var progress llmreview.Progress
	if err := json.Unmarshal(row.Progress, &progress); err != nil {
		return nil, err
	}
	v, err := s.q.GetVersionByID(ctx, row.VersionID)
	if err != nil {
		return nil, err
	}
	scan, err := vetting.LoadScan(ctx, s.q, row.ScanID)
	if err != nil {
		return nil, err
	}
	release, err := s.core.Reserve(ctx, v.Size)
	if err != nil {
		return nil, err
	}
	defer release()
	bundle, err := s.core.OpenStored(ctx, v)
	if err != nil {
		return nil, err
	}
	return s.config.Model.Resume(bundle, scan.Report, progress), nil
}

// failModelReview ends a review that cannot go on, and keeps what it has found.
func (s *Service) failModelReview(ctx context.Context, job queue.ModelReview, reason string) error {
	row, err := s.q.GetPendingModelReview(ctx, job.VersionID)
	if store.Missing(err) {
		return nil
	} else if err != nil {
		return err
	}
	var progress llmreview.Progress
	if err := json.Unmarshal(row.Progress, &progress); err != nil {
		return err
	}
	scan, err := vetting.LoadScan(ctx, s.q, job.ScanID)
	if err != nil {
		return err
	}
	scan.Findings = llmreview.AddFindings(scan.Findings, progress.Findings)
	scan.ModelReview.Pending, scan.ModelReview.Failure, scan.ModelReview.Usage = false, reason, progress.Usage
	return s.finishModelReview(ctx, job, scan.Report)
}

// finishModelReview stores the outcome as one more scan, and judges the version by it.
func (s *Service) finishModelReview(ctx context.Context, job queue.ModelReview, rep report.Report) error {
	v, err := s.q.GetVersionByID(ctx, job.VersionID)
	if err != nil {
		return err
	}
	_, err = s.core.Update(ctx, v, func(c *vetting.Change) error {
		opened, err := c.Queries.CloseModelReview(ctx, rep.ModelReview.Failure == "", job.VersionID, job.ScanID)
		if store.Missing(err) {
			return nil // Another worker was quicker, or a rescan has replaced it.
		} else if err != nil {
			return err
		}
		p, _, err := s.core.CurrentPolicy(ctx, c.Queries)
		if err != nil {
			return err
		}
		scanID, scan, err := c.StoreScan(ctx, rep, p, time.Since(opened))
		if err != nil {
			return err
		}
		cause := lifecycle.ModelReview
		if c.Version.Status == lifecycle.Pending {
			cause = lifecycle.FirstScan
		}
		c.Version.ScanID = &scanID
		return c.Judge(ctx, scan, cause, account.System())
	})
	return err
}

// lostModelReviews is written out here because sqlc does not know River's tables.
const lostModelReviews = `
SELECT version_id, scan_id FROM model_reviews WHERE state = 'pending'
EXCEPT SELECT (args ->> 'version_id')::bigint, (args ->> 'scan_id')::bigint` + unfinishedJobs + `LIMIT 500`

// FailLostModelReviews ends the reviews whose job is gone, so that none is pending for ever.
func (s *Service) FailLostModelReviews(ctx context.Context) error {
	rows, _ := s.core.Pool.Query(ctx, lostModelReviews)
	lost, err := pgx.CollectRows(rows, pgx.RowToStructByPos[queue.ModelReview])
	for _, job := range lost {
		err = errors.Join(err, s.failModelReview(ctx, job, "its job was lost or ran out of attempts"))
	}
	return err
}
