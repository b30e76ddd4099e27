// Package jobs runs the background work on River: scans, deliveries, mail, sweeps and upkeep.
package jobs

import (
	"log/slog"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/rivertype"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/intake"
	"github.com/skillvet/skillvet/internal/moderation"
	"github.com/skillvet/skillvet/internal/notify"
	"github.com/skillvet/skillvet/internal/queue"
	"github.com/skillvet/skillvet/internal/queue/roster"
	"github.com/skillvet/skillvet/internal/telemetry/logging"
	"github.com/skillvet/skillvet/internal/telemetry/metrics"
	"github.com/skillvet/skillvet/internal/vetting"
	"github.com/skillvet/skillvet/internal/webhook"
)

// Config is what the workers need.
type Config struct {
	Pool       *pgxpool.Pool
	Vetting    *vetting.Service
	Intake     *intake.Service
	Moderation *moderation.Service
	Accounts   *account.Service
	Webhooks   *webhook.Service
	Notify     *notify.Service
	Logger     *slog.Logger
	// ScanWorkers is how many of one publisher's scans run at once.
	ScanWorkers int
	// LongestScan is the most that the scanner can take, retries included.
	LongestScan time.Duration
	// Member is this process's entry among the workers.
	Member *roster.Member
	// ModelWorkers is how many reviews run at once, and ModelTimeout bounds one request to the model.
	ModelWorkers int
	ModelTimeout time.Duration
	// KeepArchives, if above zero, is the age at which an archive may be deleted.
	KeepArchives time.Duration
}

// NewClient returns a River client with every worker. It does nothing until it
// is started, and drains when the context given to Start ends.
func NewClient(config Config) (*queue.Client, error) {
	workers := river.NewWorkers()
	river.AddWorker(workers, &scanWorker{intake: config.Intake})
	river.AddWorker(workers, &deliverWorker{webhooks: config.Webhooks})
	river.AddWorker(workers, &modelWorker{intake: config.Intake, requestTimeout: config.ModelTimeout})
	river.AddWorker(workers, &checkPackagesWorker{intake: config.Intake})
	river.AddWorker(workers, &recheckPackagesWorker{intake: config.Intake})
	river.AddWorker(workers, &pruneWorker{vetting: config.Vetting, keepArchives: config.KeepArchives})
	river.AddWorker(workers, &sweepWorker{moderation: config.Moderation})
	river.AddWorker(workers, &releaseWorker{moderation: config.Moderation})
	river.AddWorker(workers, &matchWorker{moderation: config.Moderation})
	river.AddWorker(workers, &burstWorker{vetting: config.Vetting})
	river.AddWorker(workers, &backfillWorker{intake: config.Intake})
	river.AddWorker(workers, &tidyWorker{intake: config.Intake, moderation: config.Moderation, accounts: config.Accounts, vetting: config.Vetting})

	// There are two jobs for each scan process, so a job may wait for one scan before its own.
	timeout := max(2*config.LongestScan, webhook.LongestJob) + 10*time.Second
	settings := &river.Config{
		ID:         config.Member.Name(),
		Middleware: []rivertype.Middleware{config.Member, logJobs(config.Logger), metrics.CountJobs},
		Workers:    workers,
		Logger:     logging.Sparse(config.Logger, 10*time.Second),
		Queues: map[string]river.QueueConfig{
			queue.Scans:      {MaxWorkers: 2*config.ScanWorkers + 1, FetchPollInterval: 100 * time.Millisecond},
			queue.Deliveries: {MaxWorkers: webhook.Workers, FetchPollInterval: 100 * time.Millisecond},
			queue.Models:     {MaxWorkers: max(config.ModelWorkers, 1), FetchPollInterval: 500 * time.Millisecond},
			queue.Packages:   {MaxWorkers: 8, FetchPollInterval: 250 * time.Millisecond},
			queue.Sweeps:     {MaxWorkers: 1, FetchPollInterval: 250 * time.Millisecond},
			queue.Upkeep:     {MaxWorkers: 2},
		},
		FetchCooldown: queue.FetchCooldown,
		JobTimeout:    timeout,
		// The roster rescues a killed worker's job sooner. This is for a job that hangs in a live one.
		RescueStuckJobsAfter: timeout + 10*time.Second,
		// A day of finished jobs would be millions of rows at full speed.
		CompletedJobRetentionPeriod: time.Hour,
		SoftStopTimeout:             20 * time.Second,
		PeriodicJobs: []*river.PeriodicJob{pruneHourly, recheckPackagesOften, releaseHourly, backfillHourly, periodicDelivery(), river.NewPeriodicJob(
			river.PeriodicInterval(time.Minute),
			func() (river.JobArgs, *river.InsertOpts) { return queue.Tidy{}, nil },
			&river.PeriodicJobOpts{RunOnStart: true},
		)},
	}
	addMail(settings, config)
	return river.NewClient(riverpgxv5.New(config.Pool), settings)
}
