package vetting

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/skillvet/skillvet/internal/fault"
	"github.com/skillvet/skillvet/internal/store"
	"github.com/skillvet/skillvet/scanner/report"
)

// Waiting is the reason that a version is in the queue.
type Waiting string

// The reasons.
const (
	WaitingHeld     Waiting = "held"
	WaitingDisputed Waiting = "disputed"
	WaitingFlagged  Waiting = "flagged"
)

// QueueFilter narrows the queue.
type QueueFilter struct {
	store.Paging
	// Search is a part of "publisher/name@version" or of the worst finding's title.
	Search   string          `query:"q"`
	Category report.Category `query:"category"`
	Waiting  Waiting         `query:"waiting"`
}

// Queued is a version in the queue.
type Queued struct {
	Summary
	// SupersededBy is the skill's latest upload, unless that is this one.
	SupersededBy string `json:"superseded_by,omitempty"`
}

const queueCursor = "%d.%d.%d"

// Queue lists the versions that need a moderator: riskiest first, then oldest.
func (s *Service) Queue(ctx context.Context, filter QueueFilter) (store.Page[Queued], error) {
	switch filter.Waiting {
	case "", WaitingHeld, WaitingDisputed, WaitingFlagged:
	default:
		return store.Page[Queued]{}, fault.New(fault.Invalid, "bad_filter", "waiting is held, disputed or flagged.")
	}
	params := store.ListQueueParams{
		AfterPriority: -1, Search: store.Text(strings.TrimSpace(filter.Search)),
		Category: store.Text(string(filter.Category)), Waiting: string(filter.Waiting), PageSize: filter.Fetch(),
	}
	if filter.Cursor != "" {
		var micros int64
		if _, err := fmt.Sscanf(filter.Cursor, queueCursor, &params.AfterPriority, &micros, &params.AfterID); err != nil || micros < 0 || micros > 1<<55 {
			return store.Page[Queued]{}, store.ErrCursor
		}
		params.AfterTime = time.UnixMicro(micros)
	}
	rows, err := s.q.ListQueue(ctx, params)
	if err != nil {
		return store.Page[Queued]{}, err
	}
	latest, err := s.latestVersions(ctx, rows)
	return store.NewPage(filter.Paging, rows, func(v store.Version) Queued {
		item := Queued{Summary: s.Summarise(v)}
		if latest[v.SkillID] != v.Version {
			item.SupersededBy = latest[v.SkillID]
		}
		return item
	}, func(v store.Version) string {
		return fmt.Sprintf(queueCursor, v.Priority, v.QueuedAt.UnixMicro(), v.ID)
	}), err
}

// latestVersions maps the skill of each version to the name of its latest upload.
func (s *Service) latestVersions(ctx context.Context, versions []store.Version) (map[int64]string, error) {
	skillIDs := make([]int64, len(versions))
	for i, v := range versions {
		skillIDs[i] = v.SkillID
	}
	rows, err := s.q.ListLatestVersions(ctx, skillIDs)
	latest := map[int64]string{}
	for _, row := range rows {
		latest[row.SkillID] = row.Version
	}
	return latest, err
}
