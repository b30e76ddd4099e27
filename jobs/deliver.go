package jobs

import (
	"context"
	"time"

	"github.com/riverqueue/river"

	"github.com/skillvet/skillvet/internal/queue"
	"github.com/skillvet/skillvet/internal/webhook"
)

type deliverWorker struct {
	river.WorkerDefaults[queue.Deliver]
	sender *webhook.Sender
}

func (w *deliverWorker) Work(ctx context.Context, job *river.Job[queue.Deliver]) error {
	return w.sender.Deliver(ctx, job.Args.DeliveryID, job.Attempt >= job.MaxAttempts)
}

func (w *deliverWorker) NextRetry(job *river.Job[queue.Deliver]) time.Time {
	return time.Now().Add(webhook.Backoff(job.Attempt))
}
