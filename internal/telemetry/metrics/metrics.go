// Package metrics is what the service tells Prometheus. Counters and histograms
// describe one process. Gauges come from the database, so every process reports
// the same values.
package metrics

import (
	"context"
	"errors"
	"net/http"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"github.com/skillvet/skillvet/scanner/report"
)

var (
	scanSeconds = prometheus.NewHistogram(prometheus.HistogramOpts{
		Name: "skillvet_scan_duration_seconds", Help: "Time that a scan took.", Buckets: prometheus.ExponentialBuckets(0.005, 2, 15),
	})
	verdicts = prometheus.NewCounterVec(prometheus.CounterOpts{
		Name: "skillvet_verdicts_total", Help: "Scans by verdict, before waivers.",
	}, []string{"verdict"})
	scanFailures = prometheus.NewCounter(prometheus.CounterOpts{
		Name: "skillvet_scan_failures_total", Help: "Scans that did not finish.",
	})
	jobRuns = prometheus.NewCounterVec(prometheus.CounterOpts{
		Name: "skillvet_job_runs_total", Help: "Job attempts by outcome: done, failed or postponed.",
	}, []string{"kind", "outcome"})
	requestSeconds = prometheus.NewHistogramVec(prometheus.HistogramOpts{
		Name: "skillvet_http_request_duration_seconds", Help: "Time to answer a request, by route pattern and status.",
	}, []string{"route", "status"})
)

// Handler serves every metric in Prometheus's text format.
func Handler(pool *pgxpool.Pool) http.Handler {
	// A series that starts at zero lets rate() see its first event.
	for _, verdict := range []report.Verdict{report.Pass, report.Review, report.Block} {
		verdicts.WithLabelValues(string(verdict))
	}
	registry := prometheus.NewRegistry()
	registry.MustRegister(scanSeconds, verdicts, scanFailures, jobRuns, requestSeconds, databaseGauges{pool},
		collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	return promhttp.HandlerFor(registry, promhttp.HandlerOpts{MaxRequestsInFlight: 4})
}

// ObserveScan counts a scan that a policy has judged.
func ObserveScan(rep report.Report, took time.Duration) {
	scanSeconds.Observe(took.Seconds())
	verdicts.WithLabelValues(string(rep.Verdict)).Inc()
	if rep.Failure != "" {
		scanFailures.Inc()
	}
}

// ObserveRequest takes a route's pattern and never its path, which can hold a report link.
func ObserveRequest(route string, status int, took time.Duration) {
	requestSeconds.WithLabelValues(route, strconv.Itoa(status)).Observe(took.Seconds())
}

// CountJobs is River middleware.
var CountJobs = river.WorkerMiddlewareFunc(func(ctx context.Context, job *rivertype.JobRow, work func(context.Context) error) error {
	outcome := "failed"
	defer func() { jobRuns.WithLabelValues(job.Kind, outcome).Inc() }()
	err := work(ctx)
	if _, snoozed := errors.AsType[*river.JobSnoozeError](err); snoozed {
		outcome = "postponed"
	} else if err == nil {
		outcome = "done"
	}
	return err
})
