package drill

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
)

const (
	maxUploads = 100_000
	// patience bounds the wait for the last webhook.
	patience = 5 * time.Minute
)

func checkCounts(counts ...int) error {
	if slices.Min(counts) < 1 || slices.Max(counts) > maxUploads {
		return fmt.Errorf("counts and rates must be from 1 to %d", maxUploads)
	}
	return nil
}

// timings are summarised by nearest-rank percentiles.
type timings []time.Duration

func (t timings) percentile(p float64) time.Duration {
	return slices.Sorted(slices.Values(t))[int(math.Ceil(p/100*float64(len(t))))-1].Round(100 * time.Microsecond)
}

func (t timings) String() string {
	return fmt.Sprintf("median %s, 95th percentile %s, worst %s (n=%d)", t.percentile(50), t.percentile(95), t.percentile(100), len(t))
}

// paced uploads on a fixed schedule, however slowly the service answers, and
// returns when each upload was due, so that a stall counts against the service.
func (p *process) paced(ctx context.Context, publisher string, archives [][]byte, perSecond int) ([]time.Time, error) {
	group, ctx := errgroup.WithContext(ctx)
	due, start := make([]time.Time, len(archives)), time.Now()
	for n, archive := range archives {
		due[n] = start.Add(time.Duration(n) * time.Second / time.Duration(perSecond))
		if err := pause(ctx, time.Until(due[n])); err != nil {
			return nil, errors.Join(group.Wait(), err)
		}
		group.Go(func() error { return p.upload(ctx, nameVersion(publisher, n), archive) })
	}
	return due, group.Wait()
}

// flood uploads as fast as that many clients can.
func (p *process) flood(ctx context.Context, publisher string, archives [][]byte, clients int) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(clients)
	for n, archive := range archives {
		group.Go(func() error { return p.upload(ctx, nameVersion(publisher, n), archive) })
	}
	return group.Wait()
}

func (r *receiver) delays(publisher string, due []time.Time) timings {
	delays := make(timings, len(due))
	for n := range due {
		delays[n] = r.of(nameVersion(publisher, n))[0].at.Sub(due[n])
	}
	return delays
}

// stage packs count skills and starts a server with its default settings.
func (w Workload) stage(ctx context.Context, s *Site, count int) (*process, [][]byte, error) {
	archives, err := w.pack(count)
	if err != nil {
		return nil, nil, err
	}
	server, err := s.start(ctx, "serve")
	return server, archives, err
}

// Latency times each upload from its start to its webhook, at a steady rate.
type Latency struct {
	Uploads int `default:"300" help:"Skills to upload."`
	Rate    int `default:"10" help:"Uploads a second."`
	Workload
}

// Run prints the percentiles.
func (d Latency) Run(ctx context.Context, s *Site, out io.Writer) error {
	if err := checkCounts(d.Uploads, d.Rate); err != nil {
		return err
	}
	server, archives, err := d.stage(ctx, s, d.Uploads)
	if err != nil {
		return err
	}
	due, err := server.paced(ctx, "steady", archives, d.Rate)
	if err != nil {
		return err
	}
	if err := s.receiver.await(ctx, d.Uploads, patience); err != nil {
		return err
	}
	fmt.Fprintf(out, "upload to webhook at %d a second: %s\n", d.Rate, s.receiver.delays("steady", due))
	return nil
}

// Throughput times a flood from its first upload to its last webhook.
type Throughput struct {
	Uploads int `default:"2000" help:"Skills to upload."`
	Clients int `default:"8" help:"Uploads in flight."`
	Workload
}

// Run prints the rate.
func (d Throughput) Run(ctx context.Context, s *Site, out io.Writer) error {
	if err := checkCounts(d.Uploads, d.Clients); err != nil {
		return err
	}
	server, archives, err := d.stage(ctx, s, d.Uploads)
	if err != nil {
		return err
	}
	start := time.Now()
	if err := server.flood(ctx, "bulk", archives, d.Clients); err != nil {
		return err
	}
	if err := s.receiver.await(ctx, d.Uploads, patience); err != nil {
		return err
	}
	took := time.Since(start)
	// After a clean end, the server's CPU time includes that of its scan processes.
	if err := server.terminate(ctx); err != nil {
		return err
	}
	cpu := (server.cmd.ProcessState.UserTime() + server.cmd.ProcessState.SystemTime()) / time.Duration(d.Uploads)
	fmt.Fprintf(out, "%d skills, first upload to last webhook in %s: %.1f a second, for %s of CPU each outside PostgreSQL\n",
		d.Uploads, took.Round(time.Millisecond), float64(d.Uploads)/took.Seconds(), cpu.Round(100*time.Microsecond))
	return nil
}
