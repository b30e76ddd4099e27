package moderation

import (
	"context"
	"fmt"
	"time"

	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/internal/api/fault"
	"github.com/skillvet/skillvet/internal/store"
)

const (
	queueCursor = "%d.%d.%d"
	// groupSize bounds the versions of one skill on a grouped page.
	groupSize = 10
)

// Queue lists the versions that need a moderator: riskiest first, then oldest.
func (s *Service) Queue(ctx context.Context, filter api.QueueFilter) (api.Page[api.Queued], error) {
	switch filter.Waiting {
	case "", api.WaitingHeld, api.WaitingDisputed, api.WaitingFlagged:
	default:
		return api.Page[api.Queued]{}, fault.New(fault.Invalid, "bad_filter", "waiting is held, disputed or flagged.")
	}
	params := store.ListQueueParams{
		AfterPriority: -1, Patterns: store.Words(filter.Search),
		Category: store.Text(string(filter.Category)), Waiting: string(filter.Waiting), Grouped: filter.Grouped, PageSize: filter.Fetch(),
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
	var groups map[int64]api.Queued
	if err == nil && filter.Grouped {
		groups, err = s.groupsOf(ctx, rows)
	}
	return api.NewPage(filter.Paging, rows, func(v store.Version) api.Queued {
		item, grouped := groups[v.SkillID]
		if !grouped {
			item.Summary = s.core.Summarise(v)
		}
		if latest[v.SkillID] != item.Version {
			item.SupersededBy = latest[v.SkillID]
		}
		return item
	}, func(v store.Version) string {
		return fmt.Sprintf(queueCursor, v.Priority, v.QueuedAt.UnixMicro(), v.ID)
	}), err
}

// groupsOf maps the skill of each version to its newest in the queue, with the others under that.
func (s *Service) groupsOf(ctx context.Context, versions []store.Version) (map[int64]api.Queued, error) {
	var skillIDs, versionIDs []int64
	for _, v := range versions {
		skillIDs, versionIDs = append(skillIDs, v.SkillID), append(versionIDs, v.ID)
	}
	rows, err := s.q.ListQueuedOfSkills(ctx, skillIDs, groupSize, versionIDs)
	groups := map[int64]api.Queued{}
	for _, row := range rows {
		group, found := groups[row.Version.SkillID]
		if found {
			group.Earlier = append(group.Earlier, s.core.Summarise(row.Version))
		} else {
			group.Summary = s.core.Summarise(row.Version)
		}
		group.Unlisted = int(row.Total) - 1 - len(group.Earlier)
		groups[row.Version.SkillID] = group
	}
	return groups, err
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
