package jobs

import (
	"context"
	"time"

	"github.com/riverqueue/river"

	"github.com/skillvet/skillvet/internal/queue"
	"github.com/skillvet/skillvet/internal/vetting"
)

var pruneHourly = river.NewPeriodicJob(
	river.PeriodicInterval(time.Hour),
	func() (river.JobArgs, *river.InsertOpts) { return queue.Prune{}, nil },
	&river.PeriodicJobOpts{RunOnStart: true},
)

type pruneWorker struct {
	river.WorkerDefaults[queue.Prune]
	vetting      *vetting.Service
	keepArchives time.Duration
}

func (w *pruneWorker) Work(ctx context.Context, _ *river.Job[queue.Prune]) error {
	done, err := w.vetting.Prune(ctx, w.keepArchives, 5*time.Second)
	if done || err != nil {
		return err
	}
	return river.JobSnooze(time.Second)
}
