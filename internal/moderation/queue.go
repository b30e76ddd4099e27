package moderation

import (
	"context"
	"fmt"
	"time"

	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/internal/api/fault"
	"github.com/skillvet/skillvet/internal/store"
)

const queueCursor = "%d.%d.%d"

// Queue lists the versions that need a moderator: riskiest first, then oldest.
func (s *Service) Queue(ctx context.Context, filter api.QueueFilter) (api.Page[api.Queued], error) {
	switch filter.Waiting {
	case "", api.WaitingHeld, api.WaitingDisputed, api.WaitingFlagged:
	default:
		return api.Page[api.Queued]{}, fault.New(fault.Invalid, "bad_filter", "waiting is held, disputed or flagged.")
	}
	params := store.ListQueueParams{
		AfterPriority: -1, Patterns: store.Words(filter.Search),
		Category: store.Text(string(filter.Category)), Waiting: string(filter.Waiting), PageSize: filter.Fetch(),
	}
	if filter.Cursor != "" {
		var micros int64
		if _, err := fmt.Sscanf(filter.Cursor, queueCursor, &params.AfterPriority, &micros, &params.AfterID); err != nil || micros < 0 || micros > 1<<55 {
			return api.Page[api.Queued]{}, api.ErrCursor
		}
		params.AfterTime = time.UnixMicro(micros)
	}
	rows, err := s.q.ListQueue(ctx, params)
	if err != nil {
		return api.Page[api.Queued]{}, err
	}
	latest, err := s.latestVersions(ctx, rows)
	return api.NewPage(filter.Paging, rows, func(v store.Version) api.Queued {
		item := api.Queued{Summary: s.core.Summarise(v)}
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
