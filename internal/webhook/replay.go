package webhook

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/api/fault"
	"github.com/skillvet/skillvet/internal/store"
)

// ReplayRequest names one event, or the time from which all are wanted.
type ReplayRequest struct {
	Event string `json:"event,omitempty" form:"event"`
	// Since is in RFC 3339. Without seconds and a zone, as a form sends it, it is UTC.
	Since string `json:"since,omitempty" form:"since"`
}

// Replayed is the answer to a replay.
type Replayed struct {
	Queued int `json:"queued"`
}

func (req ReplayRequest) since() (*time.Time, error) {
	if (req.Event == "") == (req.Since == "") {
		return nil, fault.New(fault.Invalid, "bad_replay", "Give either event, the ID of one event, or since, a time.")
	}
	if req.Since == "" {
		return nil, nil
	}
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04"} {
		if since, err := time.Parse(layout, req.Since); err == nil {
			return &since, nil
		}
	}
	return nil, fault.New(fault.Invalid, "bad_replay", "since is a time such as 2026-01-31T09:00:00Z.")
}

// Replay sends events again, with the IDs and bodies that they had. It takes
// events from before the endpoint was added too.
func (s *Service) Replay(ctx context.Context, who account.Principal, id int64, req ReplayRequest) (Replayed, error) {
	since, err := req.since()
	if err != nil {
		return Replayed{}, err
	}
	var queued int64
	_, err = s.change(ctx, id, func(q *store.Queries, e store.WebhookEndpoint) (err error) {
		var event store.Event
		if since == nil {
			if event, err = q.GetEvent(ctx, store.Text(req.Event)); err != nil {
				return store.OrMissing(err, "event")
			}
			if event.Type == CommentType && !e.Comments {
				return fault.New(fault.Conflict, "not_subscribed", "That event is a comment, and this endpoint does not take comments.")
			}
		}
		if queued, err = q.QueueEvents(ctx, store.QueueEventsParams{EndpointID: id, EventID: event.ID, Since: since, Comments: e.Comments}); err != nil {
			return err
		}
		if err := q.UnpauseEndpoint(ctx, id); err != nil {
			return err
		}
		return q.Audit(ctx, who.Actor, "webhook.replayed", auditLabel(e), fmt.Sprintf("Sent %s again. Events queued: %d", cmp.Or(req.Event, "all since "+req.Since), queued))
	})
	return Replayed{Queued: int(queued)}, err
}

// testType is no version's status, so a receiver that knows only those ignores it.
const testType = "endpoint.test"

// TestEvent is the body of a test.
type TestEvent struct {
	Type      string    `json:"type"`
	Timestamp time.Time `json:"timestamp"`
	Data      struct {
		EndpointID int64 `json:"endpoint_id"`
	} `json:"data"`
}

// Test sends one signed test event now, even to a disabled endpoint, and never again.
func (s *Service) Test(ctx context.Context, who account.Principal, id int64) (Attempt, error) {
	endpoint, err := s.q.GetEndpoint(ctx, id)
	if err != nil {
		return Attempt{}, store.OrMissing(err, "endpoint")
	}
	event, deliveryID, err := s.storeTest(ctx, who, endpoint)
	if err != nil {
		return Attempt{}, err
	}
	// The attempt is logged even if the caller leaves.
	ctx = context.WithoutCancel(ctx)
	result, state := s.send(ctx, endpoint, event), GivenUp
	if result.failure == "" {
		state = Delivered
	}
	if err := s.record(ctx, deliveryID, state, result, 0); err != nil {
		return Attempt{}, err
	}
	return Attempt{
		About: aboutOf(event), Delivered: state == Delivered, StatusCode: result.status, Error: result.failure,
		DurationMs: int(result.took.Milliseconds()), At: time.Now(),
	}, nil
}

func (s *Service) storeTest(ctx context.Context, who account.Principal, endpoint store.WebhookEndpoint) (event store.Event, deliveryID int64, err error) {
	body := TestEvent{Type: testType, Timestamp: time.Now().UTC()}
	body.Data.EndpointID = endpoint.ID
	payload, err := json.Marshal(body)
	if err != nil {
		return event, 0, err
	}
	err = pgx.BeginFunc(ctx, s.pool, func(tx pgx.Tx) error {
		q := s.q.WithTx(tx)
		if event, err = q.InsertEvent(ctx, store.InsertEventParams{PublicID: newEventID(), Type: testType, Payload: payload}); err != nil {
			return err
		}
		if deliveryID, err = q.InsertTestDelivery(ctx, event.ID, endpoint.ID); err != nil {
			return err
		}
		return q.Audit(ctx, who.Actor, "webhook.tested", auditLabel(endpoint), "Sent the test event "+event.PublicID)
	})
	return event, deliveryID, err
}
