package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/internal/api/client"
	"github.com/skillvet/skillvet/internal/catalogue"
	"github.com/skillvet/skillvet/internal/format"
	"github.com/skillvet/skillvet/internal/pack"
	"github.com/skillvet/skillvet/internal/vetting/lifecycle"
)

type importCommand struct {
	Dir string `arg:"" help:"A folder of publisher/name[/version] folders or archives."`
	clientFlags
	Dates       string        `placeholder:"FILE" help:"Original dates, as CSV with the columns publisher, name, version and date."`
	Concurrency int           `default:"4" help:"Skills to upload at once."`
	Wait        bool          `help:"Wait for the scans too, and count their outcomes."`
	Timeout     time.Duration `default:"10m" help:"Stop if one upload takes longer."`
	Quiet       bool          `short:"q" help:"Show no progress."`
	archiveLimitFlags
}

// importer is one run. It keeps no file: the service knows what it has, by digest.
type importer struct {
	*importCommand
	service *client.Client
	dates   catalogue.Dates
	out     io.Writer
	bar     *progress
	total   int

	mu                      sync.Mutex
	stored, present, failed int
	pending                 []api.Ref
	statuses                map[lifecycle.Status]int
}

func (cmd *importCommand) Run(ctx context.Context, c *console) (err error) {
	if cmd.Concurrency < 1 || cmd.Concurrency > 64 {
		return errors.New("--concurrency must be from 1 to 64")
	}
	run := &importer{importCommand: cmd, out: c.out, bar: newProgress(c.err, cmd.Quiet), statuses: map[lifecycle.Status]int{}}
	if run.service, err = client.New(cmd.Server, cmd.Token); err != nil {
		return err
	}
	run.service.Patient = true
	run.service.OnRetry = func(cause error, _ time.Duration) { run.bar.update(format.Safe(fmt.Sprint("Waiting: ", cause))) }
	if run.dates, err = cmd.loadDates(); err != nil {
		return err
	}
	skills, err := catalogue.List(cmd.Dir)
	if err != nil {
		return err
	}
	for _, skill := range skills {
		skill.OldestFirst(run.dates)
		run.total += len(skill)
	}
	// An original has to be scanned before its copies.
	slices.SortStableFunc(skills, func(a, b catalogue.Skill) int { return run.dates[a[0].Ref].Compare(run.dates[b[0].Ref]) })

	start := time.Now()
	err = each(ctx, skills, cmd.Concurrency, run.importSkill)
	if err == nil && cmd.Wait {
		err = each(ctx, run.pending, cmd.Concurrency, run.await)
	}
	run.bar.clear()
	run.summarise(time.Since(start))
	switch {
	case err != nil:
		fmt.Fprintln(c.out, "The import stopped. Run the same command to go on.")
		return err
	case run.failed > 0:
		return exitTrouble
	}
	return nil
}

func (cmd *importCommand) loadDates() (dates catalogue.Dates, err error) {
	if cmd.Dates == "" {
		return nil, nil
	}
	data, err := os.ReadFile(cmd.Dates)
	if err == nil {
		dates, err = catalogue.ParseDates(data)
	}
	if err != nil {
		return nil, fmt.Errorf("read the dates in %s: %w", cmd.Dates, err)
	}
	return dates, nil
}

// each works on several items at once, until the first error.
func each[T any](ctx context.Context, items []T, workers int, work func(context.Context, T) error) error {
	group, working := errgroup.WithContext(ctx)
	group.SetLimit(workers)
	for _, item := range items {
		if working.Err() != nil {
			break
		}
		group.Go(func() error { return work(working, item) })
	}
	return cmp.Or(group.Wait(), ctx.Err())
}

// importSkill sends one version at a time, since their order is the skill's history.
func (r *importer) importSkill(ctx context.Context, skill catalogue.Skill) error {
	for _, entry := range skill {
		version, err := r.send(ctx, entry)
		if err != nil && entry.Err == nil && !concernsOneSkill(err) {
			return fmt.Errorf("import %s: %w", entry.Path, err)
		}
		r.count(entry, version, err)
	}
	return nil
}

func (r *importer) send(ctx context.Context, entry catalogue.Entry) (none client.Version, err error) {
	if entry.Err != nil {
		return none, entry.Err
	}
	data, bundle, err := pack.Path(entry.Path, r.archiveLimits())
	if err != nil {
		return none, asRefusal(err, "")
	}
	ref := entry.Ref
	if ref.Version == "" {
		_, ref.Version = pack.Identify(bundle, entry.Path, data)
	}
	if err := ref.Validate(); err != nil {
		return none, asRefusal(err, "")
	}
	date, err := r.dates.Of(ref, entry.Ref)
	if err != nil {
		return none, asRefusal(err, "")
	}
	ctx, cancel := context.WithTimeout(ctx, r.Timeout)
	defer cancel()
	return r.service.Import(ctx, ref, data, date)
}

func (r *importer) count(entry catalogue.Entry, version client.Version, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case err != nil:
		r.failed++
		r.bar.clear()
		fmt.Fprintln(r.out, format.Safe(fmt.Sprintf("FAILED  %s: %v", entry.Path, err)))
	case version.Created:
		r.stored++
	default:
		r.present++
	}
	if err == nil {
		if r.statuses[version.Status]++; version.Status == lifecycle.Pending {
			r.pending = append(r.pending, version.Ref)
		}
	}
	r.bar.update(fmt.Sprintf("Sent %d of %d versions; %d failed", r.stored+r.present+r.failed, r.total, r.failed))
}

func (r *importer) await(ctx context.Context, ref api.Ref) error {
	version, err := r.service.Wait(ctx, ref)
	if err != nil {
		return fmt.Errorf("wait for %s: %w", ref, err)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.statuses[lifecycle.Pending]--
	r.statuses[version.Status]++
	r.bar.update(fmt.Sprintf("Waiting for %d scans", r.statuses[lifecycle.Pending]))
	return nil
}

func (r *importer) summarise(took time.Duration) {
	fmt.Fprintf(r.out, "Versions: %d. Stored: %d. There already: %d. Failed: %d. Time: %s.\n", r.total, r.stored, r.present, r.failed, took.Round(100*time.Millisecond))
	var statuses []string
	for _, status := range []lifecycle.Status{lifecycle.Approved, lifecycle.Held, lifecycle.Rejected, lifecycle.Revoked, lifecycle.Pending} {
		if n := r.statuses[status]; n > 0 {
			statuses = append(statuses, fmt.Sprint(n, " ", status))
		}
	}
	if len(statuses) > 0 {
		fmt.Fprintf(r.out, "Status: %s.\n", strings.Join(statuses, ", "))
	}
}
