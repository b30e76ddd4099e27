package jobs

import (
	"context"
	"time"

	"github.com/riverqueue/river"

	"github.com/skillvet/skillvet/internal/intake"
	"github.com/skillvet/skillvet/internal/queue"
)

type modelWorker struct {
	river.WorkerDefaults[queue.ModelReview]
	intake         *intake.Service
	requestTimeout time.Duration
}

func (w *modelWorker) Work(ctx context.Context, job *river.Job[queue.ModelReview]) error {
	done, pause, err := w.intake.ContinueModelReview(ctx, job.Args)
	if done || err != nil {
		return err
	}
	return river.JobSnooze(pause)
}

// Timeout allows for a request that starts as the turn ends.
func (w *modelWorker) Timeout(*river.Job[queue.ModelReview]) time.Duration {
	return intake.ModelTurn + w.requestTimeout + time.Minute
}

// NextRetry is quicker than River's own, because a publisher is waiting.
func (w *modelWorker) NextRetry(job *river.Job[queue.ModelReview]) time.Time {
	return time.Now().Add(time.Duration(job.Attempt*job.Attempt) * time.Second)
}
