package drill

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/skillvet/skillvet/internal/vetting/lifecycle"
)

const (
	rerunLimit    = 2 * time.Minute
	deliveryLimit = 5 * time.Minute
)

// Faults uploads to two servers and two workers while it kills them, takes the
// database away and makes the receiver fail and hang. Then it checks that
// nothing was lost, decided twice or approved unread.
type Faults struct {
	Uploads int           `default:"1000" help:"Skills to upload."`
	Rounds  int           `default:"4" help:"Times to cause each fault."`
	Outage  time.Duration `default:"5s" help:"Length of each outage of the database or the receiver."`
	Seed    uint64        `default:"1" help:"Chooses the order of the faults and their victims."`
}

type faultRun struct {
	Faults
	site             *Site
	servers, workers []*process
	random           *rand.Rand
	jobs             *jobWatch
	// allowed is how many uploads may have begun. It rises with each fault, so that each meets fresh work.
	allowed, accepted, deferred atomic.Int64
}

// Run fails if any check does, and otherwise prints what happened.
func (d Faults) Run(ctx context.Context, s *Site, out io.Writer) error {
	if err := checkCounts(d.Uploads, d.Rounds); err != nil {
		return err
	}
	r := &faultRun{Faults: d, site: s, random: rand.New(rand.NewPCG(d.Seed, 0)), jobs: &jobWatch{db: s.db}}
	for range 2 {
		server, serverErr := s.start(ctx, "serve", "--no-workers")
		worker, workerErr := s.start(ctx, "worker")
		if err := errors.Join(serverErr, workerErr); err != nil {
			return err
		}
		r.servers, r.workers = append(r.servers, server), append(r.workers, worker)
	}
	watching, stopWatching := context.WithCancel(ctx)
	defer stopWatching()
	go r.jobs.follow(watching)

	var calm time.Time
	group, running := errgroup.WithContext(ctx)
	group.Go(func() error { return r.uploadAll(running) })
	group.Go(func() error {
		defer func() { calm = time.Now() }()
		return r.causeFaults(running)
	})
	if err := group.Wait(); err != nil {
		return err
	}
	if err := s.receiver.await(ctx, d.Uploads, deliveryLimit-time.Since(calm)); err != nil {
		return err
	}
	caughtUp := time.Since(calm)
	orphans, slowest, err := r.jobs.result(ctx)
	if err != nil {
		return err
	}
	repeats, err := r.verify(ctx)
	if err != nil {
		return err
	}
	for _, p := range s.processes {
		if err := p.terminate(ctx); err != nil {
			return err
		}
	}
	fmt.Fprintf(out, "%d uploads accepted through %d rounds of faults, each with one right decision and its webhook\n", d.Uploads, d.Rounds)
	fmt.Fprintf(out, "%d tries got 503 with Retry-After; %d webhooks came more than once\n", r.deferred.Load(), repeats)
	fmt.Fprintf(out, "%d jobs were running on a worker when it was killed; the slowest ran again after %s\n", orphans, slowest.Round(time.Second))
	fmt.Fprintf(out, "the last webhook came %s after the last fault\n", caughtUp.Round(time.Second))
	return nil
}

func (r *faultRun) uploadAll(ctx context.Context) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(8)
	for n := range r.Uploads {
		if err := until(ctx, patience, "the next fault", func() bool { return int64(n) < r.allowed.Load() }); err != nil {
			return errors.Join(group.Wait(), err)
		}
		group.Go(func() error { return r.uploadOne(ctx, n) })
	}
	return group.Wait()
}

// uploadOne acts as a registry would: it repeats the request until it is taken.
func (r *faultRun) uploadOne(ctx context.Context, n int) error {
	archive, _ := typicalSkill(n)
	for try := range 3000 {
		got, err := r.servers[(n+try)%len(r.servers)].put(ctx, faultVersion(n), archive)
		switch {
		case err != nil:
		case got.status == http.StatusAccepted, got.status == http.StatusOK && try > 0:
			r.accepted.Add(1)
			return nil
		case got.comeBack():
			r.deferred.Add(1)
		default:
			return fmt.Errorf("upload %d: %s", n, got)
		}
		if err := pause(ctx, 100*time.Millisecond); err != nil {
			return err
		}
	}
	return fmt.Errorf("upload %d was never accepted", n)
}

func faultVersion(n int) version { return nameVersion("publisher-"+strconv.Itoa(n%7), n) }

func (r *faultRun) causeFaults(ctx context.Context) error {
	faults := slices.Repeat([]func(context.Context) error{
		r.killServer, r.killWorker, r.killAll, r.stopDatabase, r.crashDatabase,
		func(ctx context.Context) error { return r.breakReceiver(ctx, failing) },
		func(ctx context.Context) error { return r.breakReceiver(ctx, hanging) },
	}, r.Rounds)
	r.random.Shuffle(len(faults), func(i, j int) { faults[i], faults[j] = faults[j], faults[i] })
	for i, fault := range faults {
		before := r.allowed.Swap(int64(r.Uploads * (i + 1) / len(faults)))
		midway := (before + r.allowed.Load()) / 2
		if err := until(ctx, patience, "uploads to go on", func() bool { return r.accepted.Load() >= midway }); err != nil {
			return err
		}
		if err := fault(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (r *faultRun) killServer(ctx context.Context) error {
	return r.restart(ctx, r.servers[r.random.IntN(len(r.servers))])
}

func (r *faultRun) killWorker(ctx context.Context) error {
	return r.restart(ctx, r.workers[r.random.IntN(len(r.workers))])
}

func (r *faultRun) killAll(ctx context.Context) error { return r.restart(ctx, r.site.processes...) }

func (r *faultRun) restart(ctx context.Context, victims ...*process) error {
	for _, p := range victims {
		p.kill()
	}
	for _, p := range victims {
		if err := r.jobs.noteDeath(ctx, p.cmd.Process.Pid); err != nil {
			return err
		}
	}
	for _, p := range victims {
		if err := p.run(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (r *faultRun) stopDatabase(ctx context.Context) error {
	return r.site.withDatabaseDown(ctx, func() error {
		archive, _ := typicalSkill(0)
		got, err := r.servers[0].put(ctx, nameVersion("during-outage", 0), archive)
		if err != nil || !got.comeBack() {
			return errors.Join(err, fmt.Errorf("with the database down, an upload got %s; want 503 with Retry-After", got))
		}
		return pause(ctx, r.Outage)
	})
}

// crashDatabase kills the postmaster, which package postgres then starts again.
func (r *faultRun) crashDatabase(ctx context.Context) error {
	pid := r.site.database.PID()
	if pid <= 0 {
		return errors.New("the database has no process to kill")
	}
	postmaster, err := os.FindProcess(pid)
	if err == nil {
		err = postmaster.Kill()
	}
	if err != nil {
		return err
	}
	return until(ctx, patience, "the database to recover", func() bool { return r.site.database.PID() != pid && r.site.db.Ping(ctx) == nil })
}

// breakReceiver also kills a worker at the end, while it has deliveries in hand.
func (r *faultRun) breakReceiver(ctx context.Context, m receiverMode) error {
	r.site.receiver.setMode(m)
	defer r.site.receiver.setMode(accepting)
	if err := pause(ctx, r.Outage); err != nil {
		return err
	}
	return r.killWorker(ctx)
}

// verify compares the database and the receiver with each skill's expected status.
func (r *faultRun) verify(ctx context.Context) (repeats int, err error) {
	const outcome = `
		SELECT v.status, coalesce(s.failure, 'no scan'), coalesce(json_array_length(s.coverage), 0),
		       (SELECT count(*) FROM decisions d WHERE d.version_id = v.id)
		FROM versions v LEFT JOIN scans s ON s.id = v.scan_id
		WHERE (v.publisher, v.name, v.version) = ($1, $2, $3)`
	for n := range r.Uploads {
		v, names := faultVersion(n), strings.Split(string(faultVersion(n)), "/")
		_, want := typicalSkill(n)
		var status lifecycle.Status
		var failure string
		var scanned, decisions int
		if err := r.site.db.QueryRow(ctx, outcome, names[0], names[1], names[2]).Scan(&status, &failure, &scanned, &decisions); err != nil {
			return 0, fmt.Errorf("%s: %w", v, err)
		}
		if status != want || decisions != 1 || failure != "" || scanned != 3 {
			return 0, fmt.Errorf("%s is %s (want %s) after %d decisions; its scan read %d files, with failure %q", v, status, want, decisions, scanned, failure)
		}
		arrivals := r.site.receiver.of(v)
		if len(arrivals) == 0 || slices.ContainsFunc(arrivals, func(a arrival) bool { return a.id != arrivals[0].id || a.status != want }) {
			return 0, fmt.Errorf("%s is %s, but the receiver got %+v", v, want, arrivals)
		}
		if len(arrivals) > 1 {
			repeats++
		}
	}
	return repeats, nil
}
