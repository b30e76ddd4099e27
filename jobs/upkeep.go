package jobs

import (
	"context"
	"errors"

	"github.com/riverqueue/river"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/queue"
	"github.com/skillvet/skillvet/internal/vetting"
)

type sweepWorker struct {
	river.WorkerDefaults[queue.Sweep]
	vetting *vetting.Service
}

func (w *sweepWorker) Work(ctx context.Context, job *river.Job[queue.Sweep]) error {
	done, pause, err := w.vetting.ContinueSweep(ctx, job.Args.SweepID)
	if done || err != nil {
		return err
	}
	return river.JobSnooze(pause)
}

type releaseWorker struct {
	river.WorkerDefaults[queue.Release]
	vetting *vetting.Service
}

func (w *releaseWorker) Work(ctx context.Context, job *river.Job[queue.Release]) error {
	return w.vetting.Release(ctx, job.Args.Publisher)
}

type tidyWorker struct {
	river.WorkerDefaults[queue.Tidy]
	vetting  *vetting.Service
	accounts *account.Service
}

func (w *tidyWorker) Work(ctx context.Context, _ *river.Job[queue.Tidy]) error {
	return errors.Join(w.vetting.FailLostModelReviews(ctx), w.vetting.HoldOrphans(ctx), w.vetting.ExpireWaivers(ctx), w.accounts.DeleteExpiredSessions(ctx))
}
