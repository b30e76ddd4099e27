package drill

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
)

// Fairness times one publisher's uploads while another fills the queue with many skills, or with slow ones.
type Fairness struct {
	Flood   int `default:"1000" help:"Skills in the flood."`
	Uploads int `default:"20" help:"Skills from the other publisher, five a second."`
	Slow    int `default:"12" help:"Slow skills that one publisher checks, then uploads, and two upload, all at once."`
	SlowKB  int `name:"slow-kb" default:"3000" help:"Kilobytes of code in a slow skill."`
	Workload
}

// Run prints the other publisher's delays.
func (d Fairness) Run(ctx context.Context, s *Site, out io.Writer) error {
	if err := checkCounts(d.Flood, d.Uploads, d.Slow, d.SlowKB); err != nil {
		return err
	}
	server, archives, err := d.stage(ctx, s, d.Flood+d.Uploads)
	if err != nil {
		return err
	}
	if err := d.duringFlood(ctx, s, server, archives, out); err != nil {
		return err
	}
	return d.duringSlowScans(ctx, s, server, archives[d.Flood:], out)
}

func (d Fairness) duringFlood(ctx context.Context, s *Site, server *process, archives [][]byte, out io.Writer) error {
	group, flooding := errgroup.WithContext(ctx)
	group.Go(func() error { return server.flood(flooding, "flood", archives[:d.Flood], 32) })
	var due []time.Time
	var uploaded, backlog int
	group.Go(func() (err error) {
		err = until(flooding, patience, "half of the flood", func() bool {
			const count = "SELECT count(*), count(*) FILTER (WHERE status = 'pending') FROM versions"
			return s.db.QueryRow(flooding, count).Scan(&uploaded, &backlog) == nil && uploaded >= d.Flood/2
		})
		if err == nil {
			due, err = server.paced(flooding, "other", archives[d.Flood:], 5)
		}
		return err
	})
	if err := group.Wait(); err != nil {
		return err
	}
	if err := s.receiver.await(ctx, len(archives), patience); err != nil {
		return err
	}
	fmt.Fprintf(out, "upload to webhook during a flood with %d scans waiting: %s\n", backlog, s.receiver.delays("other", due))
	return nil
}

func (d Fairness) duringSlowScans(ctx context.Context, s *Site, server *process, small [][]byte, out io.Writer) error {
	slow := slowSkill(d.SlowKB)
	start := time.Now()
	if err := server.check(ctx, slow); err != nil {
		return err
	}
	oneScan := time.Since(start)
	fmt.Fprintf(out, "one slow scan, of a %d kB zip: %s\n", len(slow)/1000, oneScan.Round(time.Millisecond))

	for _, load := range []struct {
		name, publisher string
		send            func(ctx context.Context, n int) error
	}{
		{"checks", "during-checks", func(ctx context.Context, _ int) error { return server.check(ctx, slow) }},
		{"uploads", "during-uploads", func(ctx context.Context, n int) error { return server.upload(ctx, nameVersion("slow", n), slow) }},
		// The first publisher's scans may still be running, so it is one of the two.
		{"uploads by two publishers", "during-two", func(ctx context.Context, n int) error {
			return server.upload(ctx, nameVersion([]string{"slow", "second"}[n%2], d.Slow+n), slow)
		}},
	} {
		delays, err := d.measureDuring(ctx, s, server, load.publisher, small, load.send)
		if err != nil {
			return err
		}
		fmt.Fprintf(out, "upload to webhook during %d slow %s: %s; the worst is %.0f%% of one slow scan\n",
			d.Slow, load.name, delays, 100*slices.Max(delays).Seconds()/oneScan.Seconds())
	}
	return nil
}

// measureDuring uploads the small skills while send's requests are served, and then abandons those.
func (d Fairness) measureDuring(ctx context.Context, s *Site, server *process, publisher string, small [][]byte, send func(context.Context, int) error) (timings, error) {
	loading, abandon := context.WithCancel(ctx)
	defer abandon()
	var load errgroup.Group
	for n := range d.Slow {
		load.Go(func() error { return send(loading, n) })
	}
	if err := pause(ctx, 500*time.Millisecond); err != nil {
		return nil, err
	}
	due, err := server.paced(ctx, publisher, small, 5)
	if err != nil {
		return nil, err
	}
	err = until(ctx, patience, "the small skills' webhooks", func() bool {
		for n := range small {
			if len(s.receiver.of(nameVersion(publisher, n))) == 0 {
				return false
			}
		}
		return true
	})
	if err != nil {
		return nil, err
	}
	abandon()
	if err := load.Wait(); err != nil && !errors.Is(err, context.Canceled) {
		return nil, err
	}
	return s.receiver.delays(publisher, due), nil
}

func (p *process) check(ctx context.Context, archive []byte) error {
	got, err := p.request(ctx, http.MethodPost, "/api/v1/checks", bytes.NewReader(archive))
	if err == nil && got.status != http.StatusOK {
		err = fmt.Errorf("check: %s", got)
	}
	return err
}
