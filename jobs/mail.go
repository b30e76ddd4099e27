package jobs

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/mail"
	"github.com/skillvet/skillvet/internal/notify"
	"github.com/skillvet/skillvet/internal/queue"
)

// addMail leaves a process without a mail server out of that queue, so that its jobs wait for another.
func addMail(settings *river.Config, config Config) {
	if config.Notify == nil || !config.Notify.Enabled() {
		return
	}
	river.AddWorker(settings.Workers, &announceWorker{pool: config.Pool, notify: config.Notify})
	river.AddWorker(settings.Workers, &mailWorker{notify: config.Notify})
	river.AddWorker(settings.Workers, &resetWorker{accounts: config.Accounts})
	settings.Queues[queue.Mails] = river.QueueConfig{MaxWorkers: 4}
	settings.PeriodicJobs = append(settings.PeriodicJobs, river.NewPeriodicJob(
		river.PeriodicInterval(5*time.Minute),
		func() (river.JobArgs, *river.InsertOpts) { return queue.Announce{Topic: queue.Digest}, nil },
		&river.PeriodicJobOpts{RunOnStart: true},
	))
}

type announceWorker struct {
	river.WorkerDefaults[queue.Announce]
	pool   *pgxpool.Pool
	notify *notify.Service
}

// Work completes the job together with the mails that it queues, so that a crash cannot queue them twice.
func (w *announceWorker) Work(ctx context.Context, job *river.Job[queue.Announce]) error {
	return pgx.BeginFunc(ctx, w.pool, func(tx pgx.Tx) error {
		if err := w.notify.Announce(ctx, tx, job.Args); err != nil {
			return err
		}
		_, err := river.JobCompleteTx[*riverpgxv5.Driver](ctx, tx, job)
		return err
	})
}

type mailWorker struct {
	river.WorkerDefaults[queue.Mail]
	notify *notify.Service
}

func (w *mailWorker) Work(ctx context.Context, job *river.Job[queue.Mail]) error {
	err := w.notify.Send(ctx, job.Args, fmt.Sprintf("skillvet.%d.%d", job.ID, job.CreatedAt.UnixMicro()))
	if errors.Is(err, mail.ErrRecipient) {
		return river.JobCancel(err)
	}
	return err
}

// NextRetry doubles from a second to a quarter of an hour.
func (w *mailWorker) NextRetry(job *river.Job[queue.Mail]) time.Time {
	return time.Now().Add(min(time.Second<<min(job.Attempt-1, 10), 15*time.Minute))
}

type resetWorker struct {
	river.WorkerDefaults[queue.ResetPassword]
	accounts *account.Service
}

func (w *resetWorker) Work(ctx context.Context, job *river.Job[queue.ResetPassword]) error {
	return w.accounts.SendReset(ctx, job.Args.UserID)
}
