package osv

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/skillvet/skillvet/internal/store"
	"github.com/skillvet/skillvet/scanner/report"
)

const (
	// Fresh is how long an answer is used without asking again.
	Fresh = time.Hour
	// After a batch that was slow to fail, OSV is left alone for this long, so
	// that a backlog of uploads does not wait for one timeout after another.
	rest            = 15 * time.Second
	parallelFetches = 8
)

// Checker fills the cache from OSV.
type Checker struct {
	client *client
	q      *store.Queries

	mu       sync.Mutex
	outage   error
	outageAt time.Time
}

// New returns a Checker for the API at an address.
func New(address string, q *store.Queries) (*Checker, error) {
	c, err := newClient(address)
	return &Checker{client: c, q: q}, err
}

// Refresh asks about the packages that have no answer from after since, for at
// most turn. If it returns an Outage, the answers that it did get are stored all the same.
func (c *Checker) Refresh(ctx context.Context, packages []report.Package, since time.Time, turn time.Duration) error {
	deadline := time.Now().Add(turn)
	queries := queriesFor(packages)
	known, err := loadAnswers(ctx, c.q, queries)
	if err != nil {
		return err
	}
	queries = slices.DeleteFunc(queries, func(q query) bool { return known[q.key()].CheckedAt.After(since) })
	for batch := range slices.Chunk(queries, mostQueries) {
		if err := c.refresh(ctx, batch, deadline); err != nil {
			return err
		}
	}
	return nil
}

func (c *Checker) refresh(ctx context.Context, queries []query, deadline time.Time) error {
	found, err := c.ask(ctx, queries, deadline)
	if err != nil {
		return err
	}
	wanted := map[string]string{}
	for i, q := range queries {
		// A flaw in some version says nothing of a package that is not pinned.
		found[i] = slices.DeleteFunc(found[i], func(r reference) bool { return q.version == "" && !isMalware(r.ID) })
		for _, r := range found[i] {
			wanted[r.ID] = r.Modified
		}
	}
	fetchErr := c.fetchRecords(ctx, wanted, deadline)
	var keys, lists []string
	for i, q := range queries {
		ids, complete := []string{}, true
		for _, r := range found[i] {
			_, missing := wanted[r.ID]
			ids, complete = append(ids, r.ID), complete && !missing
		}
		if complete {
			keys, lists = append(keys, q.key()), append(lists, strings.Join(ids, " "))
		}
	}
	if err := c.q.SaveOSVAnswers(ctx, time.Now(), keys, lists); err != nil {
		return err
	}
	return fetchErr
}

func (c *Checker) ask(ctx context.Context, queries []query, deadline time.Time) ([][]reference, error) {
	c.mu.Lock()
	outage, at := c.outage, c.outageAt
	c.mu.Unlock()
	if time.Since(at) < rest {
		return nil, outage
	}
	ctx, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	start := time.Now()
	found, err := c.client.batch(ctx, queries)
	if err != nil && time.Since(start) > rest {
		c.mu.Lock()
		c.outage, c.outageAt = err, time.Now()
		c.mu.Unlock()
	}
	return found, err
}

// fetchRecords takes advisories' IDs with their times of change, and leaves in the map those that it could not get.
func (c *Checker) fetchRecords(ctx context.Context, wanted map[string]string, deadline time.Time) error {
	ids := slices.Collect(maps.Keys(wanted))
	stored, err := c.q.ListOSVRevisions(ctx, ids)
	if err != nil {
		return err
	}
	for _, row := range stored {
		if wanted[row.ID] == row.Modified {
			delete(wanted, row.ID)
		}
	}
	ids = slices.DeleteFunc(ids, func(id string) bool { _, missing := wanted[id]; return !missing })
	failures := make([]error, len(ids))
	var group errgroup.Group
	group.SetLimit(parallelFetches)
	for i, id := range ids {
		group.Go(func() error {
			failures[i] = c.fetchRecord(ctx, id, wanted[id], deadline)
			return nil
		})
	}
	err = group.Wait()
	for i, id := range ids {
		if failures[i] == nil {
			delete(wanted, id)
		} else if err == nil {
			err = failures[i]
		}
	}
	return err
}

func (c *Checker) fetchRecord(ctx context.Context, id, modified string, deadline time.Time) error {
	asking, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	r, err := c.client.record(asking, id)
	if err != nil {
		return err
	}
	body, err := json.Marshal(r)
	if err != nil {
		return err
	}
	return c.q.SaveOSVRecord(ctx, id, store.Text(modified), body)
}
