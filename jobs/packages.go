package jobs

import (
	"context"
	"time"

	"github.com/riverqueue/river"

	"github.com/skillvet/skillvet/internal/intake"
	"github.com/skillvet/skillvet/internal/queue"
)

// triesBeforeOutage lets a publisher wait out a moment's failure, rather than be held for it.
const triesBeforeOutage = 3

type checkPackagesWorker struct {
	river.WorkerDefaults[queue.CheckPackages]
	intake *intake.Service
}

func (w *checkPackagesWorker) Work(ctx context.Context, job *river.Job[queue.CheckPackages]) error {
	return w.intake.CheckPackages(ctx, job.Args, job.Attempt < triesBeforeOutage)
}

func (w *checkPackagesWorker) Timeout(*river.Job[queue.CheckPackages]) time.Duration {
	return intake.OSVTurn + time.Minute
}

func (w *checkPackagesWorker) NextRetry(job *river.Job[queue.CheckPackages]) time.Time {
	return time.Now().Add(time.Duration(job.Attempt) * time.Second)
}

var recheckPackagesOften = river.NewPeriodicJob(
	river.PeriodicInterval(time.Minute),
	func() (river.JobArgs, *river.InsertOpts) { return queue.RecheckPackages{}, nil },
	&river.PeriodicJobOpts{RunOnStart: true},
)

type recheckPackagesWorker struct {
	river.WorkerDefaults[queue.RecheckPackages]
	intake *intake.Service
}

func (w *recheckPackagesWorker) Work(ctx context.Context, _ *river.Job[queue.RecheckPackages]) error {
	done, err := w.intake.RecheckPackages(ctx)
	if done || err != nil {
		return err
	}
	return river.JobSnooze(time.Second)
}

func (w *recheckPackagesWorker) Timeout(*river.Job[queue.RecheckPackages]) time.Duration {
	return intake.OSVTurn + time.Minute
}
