// Package webhook tells registries of status changes and, if they ask, of
// comments, following the Standard Webhooks specification.
//
// The deliveries table is the queue. A job only says that an endpoint may have
// something due, so a backlog of any size costs one waiting job.
package webhook

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/internal/queue"
	"github.com/skillvet/skillvet/internal/store"
	"github.com/skillvet/skillvet/internal/vetting/lifecycle"
	"github.com/skillvet/skillvet/scanner/report"
)

// CommentType is the one type of event that a reader has to ask for.
const CommentType = "comment.created"

// Event is the body of a webhook.
type Event struct {
	// Type is "version." and the new status, or CommentType.
	Type      string    `json:"type"`
	Timestamp time.Time `json:"timestamp"`
	Data      Version   `json:"data"`
}

// Version is the subject of an event.
type Version struct {
	Publisher string           `json:"publisher"`
	Name      string           `json:"name"`
	Version   string           `json:"version"`
	Digest    string           `json:"digest"`
	Status    lifecycle.Status `json:"status"`
	Verdict   report.Verdict   `json:"verdict"`
	ReportURL string           `json:"report_url"`
	// Sequence rises per version. A receiver drops an event with a lower one than it has seen.
	Sequence int `json:"sequence"`
	// Reason is the moderator's, or else the holds and findings behind the status.
	Reason string `json:"reason,omitempty"`
	// Headline is as lists show it. Finding is the worst one that is not waived.
	Headline string   `json:"headline,omitempty"`
	Finding  *Finding `json:"finding,omitempty"`
	// Comment is set in a comment event, which repeats the latest status and sequence.
	Comment *Comment `json:"comment,omitempty"`
}

// Finding names a finding of the version's report.
type Finding struct {
	ID       string          `json:"id"`
	Rule     string          `json:"rule"`
	Category report.Category `json:"category"`
	Severity report.Severity `json:"severity"`
	Title    string          `json:"title"`
	Path     string          `json:"path"`
	Line     int             `json:"line"`
}

// Comment is a message in the thread on a finding, or without one, in the appeal.
type Comment struct {
	FindingID string `json:"finding_id,omitempty"`
	api.Comment
}

// Publish adds a status change or a comment to the feed, and queues it for every endpoint that takes it.
// It takes a lock that lasts until the commit, so call it late in a transaction.
func Publish(ctx context.Context, tx pgx.Tx, jobs *queue.Client, versionID int64, data Version) error {
	q := store.New(tx)
	if err := q.LockEvents(ctx); err != nil {
		return err
	}
	event := Event{Type: "version." + string(data.Status), Timestamp: time.Now().UTC(), Data: data}
	if data.Comment != nil {
		event.Type = CommentType
	}
	payload, err := json.Marshal(event)
	if err != nil {
		return err
	}
	row, err := q.InsertEvent(ctx, store.InsertEventParams{PublicID: newEventID(), Type: event.Type, VersionID: &versionID, Payload: payload})
	if err != nil {
		return err
	}
	enabled, err := q.InsertDeliveries(ctx, data.Comment != nil, row.ID)
	if err != nil {
		return err
	}
	for _, id := range enabled {
		if _, err := jobs.InsertTx(ctx, tx, queue.Deliver{EndpointID: id}, nil); err != nil {
			return err
		}
	}
	return nil
}

func newEventID() string { return "evt_" + rand.Text() }

// FeedItem is an event with the ID that its webhook has.
type FeedItem struct {
	ID string `json:"id"`
	Event
}

// Feed is a page of events, oldest first.
type Feed struct {
	api.Page[FeedItem]
	// Resume is the cursor of whatever follows this page, now or later.
	Resume string `json:"resume_cursor"`
}

// FeedQuery asks for a page of the feed.
type FeedQuery struct {
	api.Paging
	Comments bool `query:"comments"`
}

// Feed lists the events after a cursor. Events become visible in the order of
// their IDs, so a reader that keeps its cursor misses none.
func (s *Service) Feed(ctx context.Context, query FeedQuery) (Feed, error) {
	paging := query.Paging
	after, err := strconv.ParseInt(cmp.Or(paging.Cursor, "0"), 10, 64)
	if err != nil || after < 0 {
		return Feed{}, api.ErrCursor
	}
	// A cursor from before a restore would otherwise skip new events without an error.
	if last, err := s.q.LastEventID(ctx); err != nil {
		return Feed{}, err
	} else if after > last {
		return Feed{}, api.ErrCursor
	}
	rows, err := s.q.ListEvents(ctx, after, query.Comments, paging.Fetch())
	feed := Feed{Page: api.NewPage(paging, rows, func(row store.Event) FeedItem {
		item := FeedItem{ID: row.PublicID}
		err = errors.Join(err, json.Unmarshal(row.Payload, &item.Event))
		after = row.ID
		return item
	}, func(row store.Event) string { return api.IDCursor(row.ID) })}
	feed.Resume = api.IDCursor(after)
	return feed, err
}
