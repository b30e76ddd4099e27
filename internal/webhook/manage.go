package webhook

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/api/fault"
	"github.com/skillvet/skillvet/internal/api/input"
	"github.com/skillvet/skillvet/internal/api/precondition"
	"github.com/skillvet/skillvet/internal/queue"
	"github.com/skillvet/skillvet/internal/store"
)

const (
	secretPrefix = "whsec_"
	maxURLBytes  = 2000
	// defaultOverlap is how long the old secret signs too after a rotation.
	defaultOverlap  = 24 * time.Hour
	maxOverlapHours = 30 * 24
)

var errFromConfig = fault.New(fault.Conflict, "from_config",
	"This endpoint comes from the service's configuration. Change SKILLVET_WEBHOOK_URL or SKILLVET_WEBHOOK_SECRET and restart.")

// CheckEndpoint reports what is wrong with the operator's address or secret.
func CheckEndpoint(address, secret string) error {
	if _, ok := parseAddress(address); !ok {
		return errors.New("the webhook URL must start with http:// or https://")
	}
	encoded, prefixed := strings.CutPrefix(secret, secretPrefix)
	if key, err := base64.StdEncoding.DecodeString(encoded); err != nil || !prefixed || len(key) == 0 {
		return errors.New(`the webhook secret must be "whsec_" and base64; make one with: echo whsec_$(openssl rand -base64 32)`)
	}
	return nil
}

func parseAddress(address string) (*url.URL, bool) {
	u, err := url.Parse(address)
	fits := len(address) <= maxURLBytes && store.Text(address) == address
	return u, err == nil && fits && (u.Scheme == "http" || u.Scheme == "https") && u.Hostname() != ""
}

// Configure sets up the operator's own endpoint. An empty address changes
// nothing, since another process on the same database may have set it.
func (s *Service) Configure(ctx context.Context, address, secret string) error {
	if address == "" {
		return nil
	}
	return s.q.PutConfigEndpoint(ctx, address, secret, time.Now().Add(defaultOverlap))
}

// EndpointRequest adds or edits an endpoint.
type EndpointRequest struct {
	URL         string `json:"url" form:"url"`
	Description string `json:"description,omitempty" form:"description"`
	// Comments opts in to comment events, or out. An edit without it leaves that as it is.
	Comments *bool `json:"comments,omitempty" form:"comments"`
}

// check refuses early what the guard would refuse on every attempt.
func (s *Service) check(req EndpointRequest) (EndpointRequest, error) {
	req.URL = strings.TrimSpace(req.URL)
	u, ok := parseAddress(req.URL)
	if !ok {
		return req, fault.New(fault.Invalid, "bad_url", "Give an address that starts with https:// or http://, of at most %d characters.", maxURLBytes)
	}
	if ip, err := netip.ParseAddr(u.Hostname()); err == nil && !s.guard.permits(ip) {
		return req, fault.New(fault.Invalid, "internal_address",
			"That is a loopback, private or link-local address. The operator can allow its range with --webhook-allow.")
	}
	var err error
	if req.Description = strings.TrimSpace(req.Description); req.Description != "" {
		req.Description, err = input.Line("description", req.Description)
	}
	return req, err
}

func newSecret() string {
	key := make([]byte, 32)
	rand.Read(key)
	return secretPrefix + base64.StdEncoding.EncodeToString(key)
}

// Add makes an endpoint, which gets the events from now on.
func (s *Service) Add(ctx context.Context, who account.Principal, req EndpointRequest) (Endpoint, error) {
	req, err := s.check(req)
	if err != nil {
		return Endpoint{}, err
	}
	var row store.WebhookEndpoint
	err = pgx.BeginFunc(ctx, s.pool, func(tx pgx.Tx) error {
		q := s.q.WithTx(tx)
		if err := q.LockEndpointCount(ctx); err != nil {
			return err
		}
		row, err = q.InsertEndpoint(ctx, store.InsertEndpointParams{
			URL: req.URL, Description: req.Description, Secret: newSecret(), Comments: req.Comments != nil && *req.Comments, Most: MaxEndpoints,
		})
		if store.Missing(err) {
			return fault.New(fault.Conflict, "too_many_endpoints", "There are %d endpoints already. Delete one first.", MaxEndpoints)
		} else if err != nil {
			return err
		}
		return q.Audit(ctx, who.Actor, "webhook.added", auditLabel(row), req.Description)
	})
	endpoint := endpointOf(store.ListEndpointsRow{WebhookEndpoint: row})
	endpoint.Secret = row.Secret
	return endpoint, err
}

// change runs work on a locked endpoint, and then has a worker look at it.
func (s *Service) change(ctx context.Context, id int64, work func(*store.Queries, store.WebhookEndpoint) error) (Endpoint, error) {
	err := pgx.BeginFunc(ctx, s.pool, func(tx pgx.Tx) error {
		q := s.q.WithTx(tx)
		row, err := q.LockEndpoint(ctx, id)
		if err != nil {
			return store.OrMissing(err, "endpoint")
		}
		if err := work(q, row); err != nil {
			return err
		}
		_, err = s.jobs.InsertTx(ctx, tx, queue.Deliver{EndpointID: id}, nil)
		return err
	})
	if err != nil {
		return Endpoint{}, err
	}
	return s.Endpoint(ctx, id)
}

// revise is change for an admin's edit, which is refused if the caller saw an older revision.
func (s *Service) revise(ctx context.Context, id int64, work func(*store.Queries, store.WebhookEndpoint) error) (Endpoint, error) {
	return s.change(ctx, id, func(q *store.Queries, e store.WebhookEndpoint) error {
		if err := checkRevision(ctx, e); err != nil {
			return err
		}
		if err := q.ReviseEndpoint(ctx, id); err != nil {
			return err
		}
		return work(q, e)
	})
}

func checkRevision(ctx context.Context, e store.WebhookEndpoint) error {
	return precondition.Unchanged(ctx, int(e.Revision), "This endpoint changed after you opened the page.")
}

// Edit changes an endpoint. What waits goes to the new address. A request with
// nothing but Comments changes only that, which the operator's endpoint allows too.
func (s *Service) Edit(ctx context.Context, who account.Principal, id int64, req EndpointRequest) (Endpoint, error) {
	return s.revise(ctx, id, func(q *store.Queries, e store.WebhookEndpoint) error {
		if err := setComments(ctx, q, who, e, req.Comments); err != nil || req.Comments != nil && req.URL == "" && req.Description == "" {
			return err
		}
		if e.FromConfig {
			return errFromConfig
		}
		if req.URL == parseStored(e.URL).Redacted() {
			req.URL = e.URL // The caller never saw the password.
		}
		req, err := s.check(req)
		if err != nil {
			return err
		}
		if err := q.EditEndpoint(ctx, id, req.URL, req.Description); err != nil {
			return err
		}
		if req.URL != e.URL {
			if err := q.UnpauseEndpoint(ctx, id); err != nil {
				return err
			}
		}
		return q.Audit(ctx, who.Actor, "webhook.edited", auditLabel(e), describeEdit(e, req))
	})
}

// setComments drops the comments that still wait when an endpoint opts out.
func setComments(ctx context.Context, q *store.Queries, who account.Principal, e store.WebhookEndpoint, wanted *bool) error {
	if wanted == nil || *wanted == e.Comments {
		return nil
	}
	detail := "Turned comment events on."
	if !*wanted {
		detail = "Turned comment events off."
		if err := q.DropUndeliveredComments(ctx, e.ID); err != nil {
			return err
		}
	}
	if err := q.SetEndpointComments(ctx, e.ID, *wanted); err != nil {
		return err
	}
	return q.Audit(ctx, who.Actor, "webhook.edited", auditLabel(e), detail)
}

// describeEdit names hosts only, because the rest of an address can be a secret.
func describeEdit(was store.WebhookEndpoint, req EndpointRequest) string {
	var sentences []string
	if req.URL != was.URL {
		sentences = append(sentences, fmt.Sprintf("Changed the address, from one at %s to one at %s.", parseStored(was.URL).Host, parseStored(req.URL).Host))
	}
	if req.Description != was.Description {
		sentences = append(sentences, fmt.Sprintf("Changed the description from %q to %q.", was.Description, req.Description))
	}
	return cmp.Or(strings.Join(sentences, " "), "Nothing changed.")
}

// RotateRequest asks for a new secret.
type RotateRequest struct {
	// OverlapHours is how long the old secret signs too; 24 if absent.
	OverlapHours *int `json:"overlap_hours,omitempty" form:"overlap_hours"`
}

// Rotate gives an endpoint a new secret.
func (s *Service) Rotate(ctx context.Context, who account.Principal, id int64, req RotateRequest) (Endpoint, error) {
	overlap, secret := defaultOverlap, newSecret()
	if hours := req.OverlapHours; hours != nil {
		if *hours < 0 || *hours > maxOverlapHours {
			return Endpoint{}, fault.New(fault.Invalid, "bad_overlap", "overlap_hours is 0 to %d.", maxOverlapHours)
		}
		overlap = time.Duration(*hours) * time.Hour
	}
	endpoint, err := s.revise(ctx, id, func(q *store.Queries, e store.WebhookEndpoint) error {
		if e.FromConfig {
			return errFromConfig
		}
		if oldSecretUntil(e, time.Now()) != nil {
			err := precondition.Confirm(ctx, "The previous secret is still in its overlap period. Another rotation ends that at once, and a receiver that still uses it will refuse events. Rotate again?")
			if err != nil {
				return err
			}
		}
		if err := q.RotateSecret(ctx, time.Now().Add(overlap), secret, id); err != nil {
			return err
		}
		return q.Audit(ctx, who.Actor, "webhook.rotated", auditLabel(e), fmt.Sprintf("Rotated the secret. The old one signs for %.0f more hours.", overlap.Hours()))
	})
	endpoint.Secret = secret
	return endpoint, err
}

// Disable stops deliveries to an endpoint. Its events wait.
func (s *Service) Disable(ctx context.Context, who account.Principal, id int64) (Endpoint, error) {
	return s.revise(ctx, id, func(q *store.Queries, e store.WebhookEndpoint) error {
		return disable(ctx, q, who, e, "An admin disabled it.")
	})
}

func disable(ctx context.Context, q *store.Queries, who account.Principal, e store.WebhookEndpoint, reason string) error {
	if changed, err := q.DisableEndpoint(ctx, e.ID, reason); err != nil || changed == 0 {
		return err
	}
	return q.Audit(ctx, who.Actor, "webhook.disabled", auditLabel(e), reason)
}

// Enable clears an endpoint's failures, and sends its undelivered events at once.
func (s *Service) Enable(ctx context.Context, who account.Principal, id int64) (Endpoint, error) {
	return s.revise(ctx, id, func(q *store.Queries, e store.WebhookEndpoint) error {
		if err := q.EnableEndpoint(ctx, id); err != nil {
			return err
		}
		queued, err := q.QueueUndelivered(ctx, id)
		if err != nil {
			return err
		}
		return q.Audit(ctx, who.Actor, "webhook.enabled", auditLabel(e), fmt.Sprintf("Events queued: %d", queued))
	})
}

// Delete removes an endpoint with its log. Its events stay in the feed.
func (s *Service) Delete(ctx context.Context, who account.Principal, id int64) error {
	return pgx.BeginFunc(ctx, s.pool, func(tx pgx.Tx) error {
		q := s.q.WithTx(tx)
		e, err := q.LockEndpoint(ctx, id)
		if err != nil {
			return store.OrMissing(err, "endpoint")
		}
		if err := checkRevision(ctx, e); err != nil {
			return err
		}
		if err := precondition.Confirm(ctx, "Delete this endpoint and its log?"); err != nil {
			return err
		}
		if err := q.DeleteEndpoint(ctx, id); err != nil {
			return err
		}
		return q.Audit(ctx, who.Actor, "webhook.deleted", auditLabel(e), e.Description)
	})
}
