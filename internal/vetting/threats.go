package vetting

import (
	"context"
	"sync"

	"github.com/skillvet/skillvet/internal/indicator"
	"github.com/skillvet/skillvet/internal/store"
	"github.com/skillvet/skillvet/internal/threatlist"
	"github.com/skillvet/skillvet/scanner/report"
)

// threatCache keeps the threat list in memory until its revision changes.
type threatCache struct {
	mu       sync.Mutex
	revision int64
	list     threatlist.List
}

// at returns the list at a revision or a later one.
func (t *threatCache) at(ctx context.Context, q *store.Queries, revision int64) (threatlist.List, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if revision != t.revision {
		entries, err := ThreatEntries(ctx, q)
		if err != nil {
			return threatlist.List{}, err
		}
		t.list, t.revision = threatlist.New(entries), revision
	}
	return t.list, nil
}

// ThreatList returns the list in force.
func (s *Service) ThreatList(ctx context.Context, q *store.Queries) (threatlist.List, error) {
	revision, err := q.ThreatListRevision(ctx)
	if err != nil {
		return threatlist.List{}, err
	}
	return s.threats.at(ctx, q, revision)
}

// ThreatEntries reads the entries in force, oldest first.
func ThreatEntries(ctx context.Context, q *store.Queries) ([]threatlist.Entry, error) {
	rows, err := q.ListLiveThreatEntries(ctx)
	entries := make([]threatlist.Entry, len(rows))
	for i, row := range rows {
		entries[i] = ThreatEntryOf(row)
	}
	return entries, err
}

// ThreatEntryOf converts a stored entry.
func ThreatEntryOf(row store.ThreatEntry) threatlist.Entry {
	key := indicator.Key{Kind: report.IndicatorKind(row.Kind), Value: row.Key}
	return threatlist.Entry{Indicator: indicator.Indicator{Key: key, Text: row.Value}, Action: indicator.Action(row.Action), Reason: row.Reason}
}
