package jobs

import (
	"context"
	"errors"
	"time"

	"github.com/riverqueue/river"

	"github.com/skillvet/skillvet/internal/intake"
	"github.com/skillvet/skillvet/internal/queue"
)

type scanWorker struct {
	river.WorkerDefaults[queue.Scan]
	intake *intake.Service
}

func (w *scanWorker) Work(ctx context.Context, job *river.Job[queue.Scan]) error {
	err := w.intake.Scan(ctx, job.Args.VersionID)
	if errors.Is(err, intake.ErrNoTurn) {
		// This frees the worker for another publisher's job, and uses up no attempt.
		return river.JobSnooze(time.Second)
	}
	if err == nil || job.Attempt < job.MaxAttempts {
		return err
	}
	// The job's own time may be what ran out.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
	defer cancel()
	return errors.Join(err, w.intake.FailScan(ctx, job.Args.VersionID, "the service failed on every attempt; its log has the cause"))
}

// NextRetry is quicker than River's own, because a publisher is waiting.
func (w *scanWorker) NextRetry(job *river.Job[queue.Scan]) time.Time {
	return time.Now().Add(time.Duration(job.Attempt*job.Attempt) * time.Second)
}
