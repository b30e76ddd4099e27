package jobs

import (
	"context"
	"errors"
	"time"

	"github.com/riverqueue/river"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/intake"
	"github.com/skillvet/skillvet/internal/moderation"
	"github.com/skillvet/skillvet/internal/queue"
	"github.com/skillvet/skillvet/internal/vetting"
)

type sweepWorker struct {
	river.WorkerDefaults[queue.Sweep]
	moderation *moderation.Service
}

func (w *sweepWorker) Work(ctx context.Context, job *river.Job[queue.Sweep]) error {
	done, pause, err := w.moderation.ContinueSweep(ctx, job.Args.SweepID)
	if done || err != nil {
		return err
	}
	return river.JobSnooze(pause)
}

// releaseHourly corrects a hold that was worked out while its cause was changing.
var releaseHourly = river.NewPeriodicJob(
	river.PeriodicInterval(time.Hour),
	func() (river.JobArgs, *river.InsertOpts) { return queue.Release{}, nil },
	&river.PeriodicJobOpts{RunOnStart: true},
)

type releaseWorker struct {
	river.WorkerDefaults[queue.Release]
	moderation *moderation.Service
}

func (w *releaseWorker) Work(ctx context.Context, job *river.Job[queue.Release]) error {
	return w.moderation.RefreshHolds(ctx, job.Args)
}

type tidyWorker struct {
	river.WorkerDefaults[queue.Tidy]
	intake     *intake.Service
	moderation *moderation.Service
	accounts   *account.Service
	vetting    *vetting.Service
}

func (w *tidyWorker) Work(ctx context.Context, _ *river.Job[queue.Tidy]) error {
	return errors.Join(w.intake.FailLostModelReviews(ctx), w.intake.HoldOrphans(ctx), w.moderation.ExpireWaivers(ctx), w.accounts.DeleteExpiredSessions(ctx),
		w.vetting.MergeTallies(ctx))
}
