package webhook

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/skillvet/skillvet/internal/store"
)

// Timeout bounds one attempt.
const Timeout = 15 * time.Second

// Sender makes delivery attempts and records them.
type Sender struct {
	q      *store.Queries
	client *http.Client
}

// NewSender returns a Sender that follows no redirect.
func NewSender(pool *pgxpool.Pool) *Sender {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConnsPerHost = 32
	return &Sender{q: store.New(pool), client: &http.Client{
		Transport: transport, Timeout: Timeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
}

// CheckEndpoint reports what is wrong with an endpoint's address or secret.
func CheckEndpoint(address, secret string) error {
	if u, err := url.Parse(address); err != nil || (u.Scheme != "http" && u.Scheme != "https") || u.Host == "" {
		return errors.New("the webhook URL must start with http:// or https://")
	}
	key, prefixed := strings.CutPrefix(secret, "whsec_")
	if _, err := standardwebhooks.NewWebhook(secret); err != nil || !prefixed || key == "" {
		return errors.New(`the webhook secret must be "whsec_" and base64; make one with: echo whsec_$(openssl rand -base64 32)`)
	}
	return nil
}

// Deliver makes one attempt. An error means that it should be tried again,
// unless last is set, which marks the delivery as failed.
func (s *Sender) Deliver(ctx context.Context, deliveryID int64, last bool) error {
	row, err := s.q.GetDelivery(ctx, deliveryID)
	if store.Missing(err) {
		return nil // Its endpoint was deleted.
	} else if err != nil || row.Delivery.State != statePending {
		return err
	}
	start := time.Now()
	status, failure := s.post(ctx, row.WebhookEndpoint, row.Event)
	attempt := store.RecordAttemptParams{
		ID: deliveryID, State: stateDelivered, StatusCode: int32(status), DurationMs: int32(time.Since(start).Milliseconds()),
	}
	if failure != nil {
		attempt.State, attempt.Error = statePending, store.Text(failure.Error())
		if last {
			attempt.State = stateFailed
		}
	}
	return errors.Join(failure, s.q.RecordAttempt(ctx, attempt))
}

func (s *Sender) post(ctx context.Context, endpoint store.WebhookEndpoint, event store.Event) (int, error) {
	signer, err := standardwebhooks.NewWebhook(endpoint.Secret)
	if err != nil {
		return 0, err
	}
	now := time.Now()
	signature, err := signer.Sign(event.PublicID, now, event.Payload)
	if err != nil {
		return 0, err
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, endpoint.URL, bytes.NewReader(event.Payload))
	if err != nil {
		return 0, err
	}
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("User-Agent", "skillvet")
	req.Header.Set(standardwebhooks.HeaderWebhookID, event.PublicID)
	req.Header.Set(standardwebhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	req.Header.Set(standardwebhooks.HeaderWebhookSignature, signature)
	resp, err := s.client.Do(req)
	if urlErr, ok := errors.AsType[*url.Error](err); ok {
		err = urlErr.Err // The URL may hold a secret.
	}
	if err != nil {
		return 0, err
	}
	defer resp.Body.Close()
	_, _ = io.CopyN(io.Discard, resp.Body, 4096) // Lets the connection be used again.
	if resp.StatusCode/100 != 2 {
		return resp.StatusCode, fmt.Errorf("the endpoint answered %d", resp.StatusCode)
	}
	return resp.StatusCode, nil
}

// Backoff is the pause after a failed attempt, counted from 1. It stays under
// five minutes for the first hour, so that a short outage costs little, and is
// about an hour from then on.
func Backoff(attempt int) time.Duration {
	pause := time.Hour
	if attempt <= 24 {
		pause = min(time.Second<<(attempt-1), 4*time.Minute)
	}
	return pause + rand.N(pause/10)
}
