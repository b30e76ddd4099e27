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
	webhooks *webhook.Service
}

func (w *deliverWorker) Work(ctx context.Context, job *river.Job[queue.Deliver]) error {
	if job.Args.EndpointID == 0 {
		return w.webhooks.WakeAll(ctx)
	}
	pause, err := w.webhooks.Deliver(ctx, job.Args.EndpointID, job.ID)
	if pause == 0 || err != nil {
		return err
	}
	return river.JobSnooze(pause)
}

// NextRetry follows a database error. A receiver's failure is no error of the job.
func (w *deliverWorker) NextRetry(job *river.Job[queue.Deliver]) time.Time {
	return time.Now().Add(time.Duration(min(job.Attempt, 30)) * time.Second)
}

// periodicDelivery takes over from a job that was killed or discarded.
func periodicDelivery() *river.PeriodicJob {
	return river.NewPeriodicJob(
		river.PeriodicInterval(30*time.Second),
		func() (river.JobArgs, *river.InsertOpts) { return queue.Deliver{}, nil },
		&river.PeriodicJobOpts{RunOnStart: true},
	)
}
