package webhook

import (
	"context"
	"net/http"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/errgroup"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/store"
)

const (
	// lanesPerEndpoint bounds the requests that one process has open to one endpoint.
	lanesPerEndpoint = 8
	// Workers is enough for every lane of every endpoint, so that none waits for another.
	Workers = (MaxEndpoints + 2) * lanesPerEndpoint

	// shift is how long one job goes on starting attempts.
	shift = 4 * time.Second
	// LongestJob is the most time that Deliver takes.
	LongestJob = shift + attemptTimeout
	// lease is how long a killed worker's delivery waits for another.
	lease = 2 * attemptTimeout

	// A snooze this short bypasses River's scheduler, which runs every five
	// seconds and only on the leader.
	longestSleep  = 4 * time.Second
	shortestSleep = 200 * time.Millisecond
)

// lanes counts the open requests to each endpoint.
type lanes struct {
	mu   sync.Mutex
	busy map[int64]int
}

func (l *lanes) enter(endpointID int64) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.busy[endpointID] == lanesPerEndpoint {
		return false
	}
	l.busy[endpointID]++
	return true
}

func (l *lanes) leave(endpointID int64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.busy[endpointID]--; l.busy[endpointID] == 0 {
		delete(l.busy, endpointID)
	}
}

// Deliver sends what is due to an endpoint. Unless pause is zero, the job must
// run again after it: one job for each endpoint is kept for the deliveries that are not due yet.
func (s *Service) Deliver(ctx context.Context, endpointID, jobID int64) (pause time.Duration, err error) {
	var group errgroup.Group
	end := time.Now().Add(shift)
	var lane func() error
	lane = func() error {
		if !s.lanes.enter(endpointID) {
			return nil
		}
		defer s.lanes.leave(endpointID)
		for time.Now().Before(end) {
			delivered, more, err := s.deliverNext(ctx, endpointID)
			if err != nil || !more {
				return err
			}
			if delivered {
				// A backlog gets more parallel requests only while deliveries succeed.
				group.Go(lane)
			}
		}
		return nil
	}
	group.Go(lane)
	if err := group.Wait(); err != nil {
		return 0, err
	}
	seconds, err := s.q.ClaimWake(ctx, store.ClaimWakeParams{
		JobID: jobID, EndpointID: endpointID, LeastSeconds: shortestSleep.Seconds(), MostSeconds: longestSleep.Seconds(),
	})
	if store.Missing(err) {
		return 0, nil
	}
	return duration(seconds), err
}

func (s *Service) deliverNext(ctx context.Context, endpointID int64) (delivered, more bool, err error) {
	claim, err := s.q.ClaimDelivery(ctx, endpointID, lease.Seconds())
	if store.Missing(err) {
		return false, false, nil
	} else if err != nil {
		return false, false, err
	}
	result := s.send(ctx, claim.WebhookEndpoint, claim.Event)
	attempt := int(claim.Attempts) + 1
	state := Pending
	switch {
	case result.failure == "":
		state = Delivered
	case time.Since(claim.QueuedAt) > retryPeriod:
		state = GivenUp
	}
	if err := s.record(ctx, claim.ID, state, result, backoff(attempt)); err != nil {
		return false, false, err
	}
	if state == Delivered {
		return true, claim.More, s.noteSuccess(ctx, claim.WebhookEndpoint)
	}
	s.logger.InfoContext(ctx, "webhook failed", "endpoint", endpointID, "event", claim.Event.PublicID, "attempt", attempt, "status", result.status)
	return false, claim.More, s.noteFailure(ctx, claim.WebhookEndpoint, result, attempt)
}

func (s *Service) record(ctx context.Context, deliveryID int64, state State, result outcome, retry time.Duration) error {
	return s.q.RecordAttempt(ctx, store.RecordAttemptParams{
		ID: deliveryID, State: string(state), RetrySeconds: retry.Seconds(),
		StatusCode: int32(result.status), Error: result.failure, DurationMs: int32(result.took.Milliseconds()),
	})
}

// noteSuccess saves a query while all is well.
func (s *Service) noteSuccess(ctx context.Context, endpoint store.WebhookEndpoint) error {
	if endpoint.FailingSince == nil {
		return nil
	}
	return s.q.NoteSuccess(ctx, endpoint.ID)
}

func (s *Service) noteFailure(ctx context.Context, endpoint store.WebhookEndpoint, result outcome, attempt int) error {
	var strike int32
	if result.strike(attempt) {
		strike = 1
	}
	health, err := s.q.NoteFailure(ctx, strike, result.failure, endpoint.ID)
	if store.Missing(err) {
		return nil // It was deleted meanwhile.
	} else if err != nil {
		return err
	}
	failingFor, pause := duration(health.FailingSeconds), result.retryAfter
	if strike > 0 {
		pause = max(pause, result.pause(int(health.Strikes), failingFor))
	}
	switch {
	case result.status == http.StatusGone:
		return s.giveUpOn(ctx, endpoint, "It answered 410 Gone.")
	case failingFor > retryPeriod:
		return s.giveUpOn(ctx, endpoint, "Every delivery failed for three days.")
	case pause > 0:
		return s.q.PauseEndpoint(ctx, pause.Seconds(), endpoint.ID)
	}
	return nil
}

func (s *Service) giveUpOn(ctx context.Context, endpoint store.WebhookEndpoint, reason string) error {
	s.logger.WarnContext(ctx, "webhook endpoint disabled", "endpoint", endpoint.ID, "reason", reason)
	return pgx.BeginFunc(ctx, s.pool, func(tx pgx.Tx) error {
		return disable(ctx, s.q.WithTx(tx), account.System(), endpoint, reason)
	})
}

func duration(seconds float64) time.Duration { return time.Duration(seconds * float64(time.Second)) }
