package jobs

import (
	"context"
	"time"

	"github.com/riverqueue/river"

	"github.com/skillvet/skillvet/internal/clones"
	"github.com/skillvet/skillvet/internal/intake"
	"github.com/skillvet/skillvet/internal/moderation"
	"github.com/skillvet/skillvet/internal/queue"
	"github.com/skillvet/skillvet/internal/vetting"
)

type matchWorker struct {
	river.WorkerDefaults[queue.MatchThreats]
	moderation *moderation.Service
}

func (w *matchWorker) Work(ctx context.Context, job *river.Job[queue.MatchThreats]) error {
	if job.Args.Revision != 0 {
		return w.moderation.FindMatches(ctx, job.Args.Revision)
	}
	done, err := w.moderation.ApplyMatches(ctx)
	if done || err != nil {
		return err
	}
	return river.JobSnooze(0)
}

type burstWorker struct {
	river.WorkerDefaults[queue.Burst]
	vetting *vetting.Service
}

func (w *burstWorker) Work(ctx context.Context, job *river.Job[queue.Burst]) error {
	return clones.ReportBurst(ctx, w.vetting, job.Args)
}

// backfillHourly also finds what an old worker scanned during a rolling upgrade.
var backfillHourly = river.NewPeriodicJob(
	river.PeriodicInterval(time.Hour),
	func() (river.JobArgs, *river.InsertOpts) { return queue.Backfill{}, nil },
	&river.PeriodicJobOpts{RunOnStart: true},
)

type backfillWorker struct {
	river.WorkerDefaults[queue.Backfill]
	intake *intake.Service
}

func (w *backfillWorker) Work(ctx context.Context, _ *river.Job[queue.Backfill]) error {
	done, pause, err := w.intake.ContinueBackfill(ctx)
	if done || err != nil {
		return err
	}
	return river.JobSnooze(pause)
}
