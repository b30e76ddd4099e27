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

const queueCursor = "%d.%d.%d"

// Queue lists the versions that need a moderator: riskiest first, then oldest.
func (s *Service) Queue(ctx context.Context, filter QueueFilter) (store.Page[Summary], error) {
	switch filter.Waiting {
	case "", WaitingHeld, WaitingDisputed, WaitingFlagged:
	default:
		return store.Page[Summary]{}, fault.New(fault.Invalid, "bad_filter", "waiting is held, disputed or flagged.")
	}
	params := store.ListQueueParams{
		AfterPriority: -1, Search: store.Text(strings.TrimSpace(filter.Search)),
		Category: store.Text(string(filter.Category)), Waiting: string(filter.Waiting), PageSize: filter.Fetch(),
	}
	if filter.Cursor != "" {
		var micros int64
		if _, err := fmt.Sscanf(filter.Cursor, queueCursor, &params.AfterPriority, &micros, &params.AfterID); err != nil || micros < 0 || micros > 1<<55 {
			return store.Page[Summary]{}, store.ErrCursor
		}
		params.AfterTime = time.UnixMicro(micros)
	}
	rows, err := s.q.ListQueue(ctx, params)
	return store.NewPage(filter.Paging, rows, s.Summarise, func(v store.Version) string {
		return fmt.Sprintf(queueCursor, v.Priority, v.QueuedAt.UnixMicro(), v.ID)
	}), err
}
