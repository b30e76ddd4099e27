package metrics

import (
	"context"
	"log/slog"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/prometheus/client_golang/prometheus"

	"github.com/skillvet/skillvet/internal/queue/roster"
	"github.com/skillvet/skillvet/internal/store"
)

const scrapeTimeout = 5 * time.Second

// databaseGauges reads the installation's state at each scrape.
type databaseGauges struct{ pool *pgxpool.Pool }

// Describe says nothing, which tells the registry to take the metrics as they come.
func (databaseGauges) Describe(chan<- *prometheus.Desc) {}

func (d databaseGauges) Collect(out chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), scrapeTimeout)
	defer cancel()
	up := 1
	if err := d.read(ctx, out); err != nil {
		slog.Warn("metrics could not be read from the database", "error", err)
		up = 0
	}
	out <- gauge("database_up", "Whether the database answered this scrape.", up, nil)
}

func (d databaseGauges) read(ctx context.Context, out chan<- prometheus.Metric) error {
	queues, err := roster.Queues(ctx, d.pool)
	if err != nil {
		return err
	}
	for _, q := range queues {
		out <- gauge("queue_oldest_job_age_seconds", "Wait of the oldest job that is ready to run.", q.OldestSeconds, prometheus.Labels{"queue": q.Name})
		for state, count := range map[string]int{"ready": q.Ready, "running": q.Running, "delayed": q.Delayed, "discarded": q.Discarded} {
			out <- gauge("queue_jobs", "Unfinished jobs.", count, prometheus.Labels{"queue": q.Name, "state": state})
		}
	}

	workers, err := roster.Workers(ctx, d.pool)
	if err != nil {
		return err
	}
	alive := 0
	for _, w := range workers {
		if w.Alive {
			alive++
		}
	}
	out <- gauge("workers", "Worker processes that are alive.", alive, nil)

	backlog, err := store.New(d.pool).CountBacklog(ctx)
	if err != nil {
		return err
	}
	out <- gauge("versions_pending", "Versions without a first decision.", backlog.Pending, nil)
	out <- gauge("review_queue_versions", "Versions that wait for a moderator.", backlog.Queued, nil)
	out <- gauge("deliveries_failing", "Webhook deliveries that have failed and will be tried again.", backlog.Failing, nil)
	out <- gauge("deliveries_failed", "Webhook deliveries that were given up.", backlog.Failed, nil)
	out <- gauge("delivery_oldest_age_seconds", "Wait of the oldest webhook for an endpoint that is switched on.", backlog.OldestDelivery, nil)
	out <- gauge("webhook_endpoints_disabled", "Endpoints that are switched off.", backlog.Disabled, nil)
	out <- gauge("model_tokens_today", "Tokens used by the language model in this UTC day.", backlog.Tokens, nil)
	return nil
}

func gauge[N int | int64 | float64](name, help string, value N, labels prometheus.Labels) prometheus.Metric {
	return prometheus.MustNewConstMetric(prometheus.NewDesc("skillvet_"+name, help, nil, labels), prometheus.GaugeValue, float64(value))
}
