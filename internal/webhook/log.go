package webhook

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/internal/api/fault"
	"github.com/skillvet/skillvet/internal/store"
)

// State is how far an event has come on its way to one endpoint.
type State string

// The states of a delivery.
const (
	Pending   State = "pending"
	Delivered State = "delivered"
	GivenUp   State = "failed"
)

// States lists them.
var States = []State{Pending, Delivered, GivenUp}

// About names an event and its version. A test event has no version.
type About struct {
	Event     string `json:"event"`
	Type      string `json:"type"`
	Publisher string `json:"publisher,omitempty"`
	Name      string `json:"name,omitempty"`
	Version   string `json:"version,omitempty"`
}

func aboutOf(row store.Event) About {
	var event Event
	_ = json.Unmarshal(row.Payload, &event) // This package wrote it.
	return About{Event: row.PublicID, Type: row.Type, Publisher: event.Data.Publisher, Name: event.Data.Name, Version: event.Data.Version}
}

// Delivery is one event for one endpoint.
type Delivery struct {
	About
	State    State `json:"state"`
	Attempts int   `json:"attempts"`
	// DueAt is the earliest time of the next attempt, while the delivery is pending.
	DueAt *time.Time `json:"due_at,omitempty"`
	// At is the time of the event.
	At time.Time `json:"at"`
}

// DeliveryFilter narrows an endpoint's deliveries.
type DeliveryFilter struct {
	api.Paging
	State State `query:"state"`
}

// Deliveries lists an endpoint's events, newest first.
func (s *Service) Deliveries(ctx context.Context, id int64, filter DeliveryFilter) (api.Page[Delivery], error) {
	if filter.State != "" && !slices.Contains(States, filter.State) {
		return api.Page[Delivery]{}, fault.New(fault.Invalid, "bad_state", "state is one of %v.", States)
	}
	before, err := filter.Before()
	if err != nil {
		return api.Page[Delivery]{}, err
	}
	rows, err := s.q.ListDeliveries(ctx, store.ListDeliveriesParams{EndpointID: id, Before: before, State: string(filter.State), PageSize: filter.Fetch()})
	return api.NewPage(filter.Paging, rows, func(row store.ListDeliveriesRow) Delivery {
		delivery := Delivery{About: aboutOf(row.Event), State: State(row.Delivery.State), Attempts: int(row.Delivery.Attempts), At: row.Event.CreatedAt}
		if delivery.State == Pending {
			delivery.DueAt = &row.Delivery.DueAt
		}
		return delivery
	}, func(row store.ListDeliveriesRow) string { return api.IDCursor(row.Event.ID) }), err
}

// Attempt is one request to an endpoint.
type Attempt struct {
	About
	Delivered bool `json:"delivered"`
	// StatusCode is absent if no reply came.
	StatusCode int       `json:"status_code,omitempty"`
	Error      string    `json:"error,omitempty"`
	DurationMs int       `json:"duration_ms"`
	At         time.Time `json:"at"`
}

// AttemptFilter narrows an endpoint's log.
type AttemptFilter struct {
	api.Paging
	Event string `query:"event"`
}

// Attempts lists the requests to an endpoint, newest first.
func (s *Service) Attempts(ctx context.Context, id int64, filter AttemptFilter) (api.Page[Attempt], error) {
	before, err := filter.Before()
	if err != nil {
		return api.Page[Attempt]{}, err
	}
	var rows []store.ListAttemptsRow
	if filter.Event == "" {
		rows, err = s.q.ListAttempts(ctx, id, before, filter.Fetch())
	} else {
		var ofEvent []store.ListEventAttemptsRow
		ofEvent, err = s.q.ListEventAttempts(ctx, store.ListEventAttemptsParams{EndpointID: id, Event: store.Text(filter.Event), Before: before, PageSize: filter.Fetch()})
		for _, row := range ofEvent {
			rows = append(rows, store.ListAttemptsRow(row))
		}
	}
	return api.NewPage(filter.Paging, rows, func(row store.ListAttemptsRow) Attempt {
		a := row.DeliveryAttempt
		return Attempt{
			About: aboutOf(row.Event), Delivered: a.Error == "", StatusCode: int(a.StatusCode), Error: a.Error,
			DurationMs: int(a.DurationMs), At: a.CreatedAt,
		}
	}, func(row store.ListAttemptsRow) string { return api.IDCursor(row.DeliveryAttempt.ID) }), err
}
