package webhook

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"time"

	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/internal/api/fault"
	"github.com/skillvet/skillvet/internal/store"
)

// MaxEndpoints is how many endpoints admins may have.
const MaxEndpoints = 20

// Health is an endpoint's condition.
type Health string

// The conditions. Events for a failing or disabled endpoint wait.
const (
	Healthy  Health = "healthy"
	Failing  Health = "failing"
	Disabled Health = "disabled"
)

// Endpoint is an address that is told of every status change.
type Endpoint struct {
	ID int64 `json:"id"`
	// URL has its password masked.
	URL         string `json:"url"`
	Description string `json:"description"`
	// Comments means that it gets comment events too.
	Comments bool `json:"comments"`
	// Secret is set once, when it is made.
	Secret string `json:"secret,omitempty"`
	// OldSecretUntil is set while the secret before the last rotation signs too.
	OldSecretUntil *time.Time `json:"old_secret_until,omitempty"`
	// FromConfig marks the operator's own endpoint.
	FromConfig     bool       `json:"from_config"`
	Health         Health     `json:"health"`
	DisabledReason string     `json:"disabled_reason,omitempty"`
	FailingSince   *time.Time `json:"failing_since,omitempty"`
	LastError      string     `json:"last_error,omitempty"`
	PausedUntil    *time.Time `json:"paused_until,omitempty"`
	// TestFailed means that the latest request to it was a test, which failed.
	TestFailed bool      `json:"test_failed,omitempty"`
	Revision   int       `json:"revision"`
	Waiting    int       `json:"waiting"`
	GivenUp    int       `json:"given_up"`
	CreatedAt  time.Time `json:"created_at"`
}

// NeedsAttention reports whether events are not getting through.
func (e Endpoint) NeedsAttention() bool { return e.Health != Healthy || e.GivenUp > 0 }

// Host is the part of the address that is never a secret.
func (e Endpoint) Host() string { return parseStored(e.URL).Host }

// parseStored reads an address that was checked before it was stored.
func parseStored(address string) *url.URL {
	if u, err := url.Parse(address); err == nil {
		return u
	}
	return &url.URL{}
}

func endpointOf(row store.ListEndpointsRow) Endpoint {
	e, now := row.WebhookEndpoint, time.Now()
	endpoint := Endpoint{
		ID: e.ID, URL: parseStored(e.URL).Redacted(), Description: e.Description, OldSecretUntil: oldSecretUntil(e, now),
		Comments: e.Comments, FromConfig: e.FromConfig, Health: Healthy, DisabledReason: e.DisabledReason, FailingSince: e.FailingSince, LastError: e.LastError,
		Waiting: int(row.Waiting), GivenUp: int(row.GivenUp), CreatedAt: e.CreatedAt, Revision: int(e.Revision),
	}
	if e.PausedUntil != nil && e.PausedUntil.After(now) {
		endpoint.PausedUntil = e.PausedUntil
	}
	// A test is kept out of failing_since, which counts towards disabling the endpoint.
	if row.TestFailedAt != nil {
		endpoint.TestFailed, endpoint.FailingSince, endpoint.LastError = true, cmp.Or(e.FailingSince, row.TestFailedAt), *row.TestError
	}
	switch {
	case e.DisabledAt != nil:
		endpoint.Health = Disabled
	case endpoint.FailingSince != nil:
		endpoint.Health = Failing
	}
	return endpoint
}

func oldSecretUntil(e store.WebhookEndpoint, now time.Time) *time.Time {
	if e.OldSecret == nil || e.OldSecretExpiresAt == nil || !e.OldSecretExpiresAt.After(now) {
		return nil
	}
	return e.OldSecretExpiresAt
}

func auditLabel(e store.WebhookEndpoint) string {
	return fmt.Sprintf("webhook #%d at %s", e.ID, parseStored(e.URL).Host)
}

// Endpoints lists every endpoint, oldest first. They always fit on one page.
func (s *Service) Endpoints(ctx context.Context) (api.Page[Endpoint], error) {
	rows, err := s.q.ListEndpoints(ctx, 0)
	page := api.Page[Endpoint]{Items: make([]Endpoint, len(rows))}
	for i, row := range rows {
		page.Items[i] = endpointOf(row)
	}
	return page, err
}

// Endpoint describes one endpoint.
func (s *Service) Endpoint(ctx context.Context, id int64) (Endpoint, error) {
	rows, err := s.q.ListEndpoints(ctx, id)
	if err != nil {
		return Endpoint{}, err
	}
	if id == 0 || len(rows) == 0 {
		return Endpoint{}, fault.Missing("endpoint")
	}
	return endpointOf(rows[0]), nil
}

// Outage is an endpoint that events are not reaching. Moderators see it too, so
// it has neither the whole address nor the receiver's words.
type Outage struct {
	EndpointID   int64      `json:"endpoint_id"`
	Host         string     `json:"host"`
	Health       Health     `json:"health"`
	FailingSince *time.Time `json:"failing_since,omitempty"`
	// Undelivered counts the events that wait or were given up.
	Undelivered int `json:"undelivered"`
}

// Outages lists the endpoints that need attention.
func (s *Service) Outages(ctx context.Context) ([]Outage, error) {
	endpoints, err := s.Endpoints(ctx)
	outages := []Outage{}
	for _, e := range endpoints.Items {
		if e.NeedsAttention() {
			outages = append(outages, Outage{EndpointID: e.ID, Host: e.Host(), Health: e.Health, FailingSince: e.FailingSince, Undelivered: e.Waiting + e.GivenUp})
		}
	}
	return outages, err
}
