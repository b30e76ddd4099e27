package server_test

import (
	"bytes"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/skillvet/skillvet/internal/app/apptest"
	"github.com/skillvet/skillvet/internal/webhook"
)

func TestARetryKeepsItsIDAndIsLogged(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t, allowLoopback)
	e := addEndpoint(t, s, func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "disk\x00 full\xff", http.StatusInternalServerError)
	})
	s.Admin.Publish("acme/notes@1", apptest.Clean())
	e.waitUntil("a failure", func(now webhook.Endpoint) bool { return now.Health == webhook.Failing && now.Waiting == 1 })
	e.answerWith(answering(http.StatusNoContent))
	e.waitUntilCaughtUp()

	calls := e.calls()
	first, last := calls[0], calls[len(calls)-1]
	if first.id() != last.id() || !bytes.Equal(first.body, last.body) || !last.signedBy(e.Secret) || last.signedBy(s.Registry.Secret) {
		t.Errorf("the first attempt was %s %s, and the last %s %s", first.id(), first.body, last.id(), last.body)
	}
	if first.header.Get("webhook-timestamp") == last.header.Get("webhook-timestamp") {
		t.Error("the retry has the first attempt's timestamp")
	}
	log := e.attempts("event=" + first.id())
	if oldest := log[len(log)-1]; len(log) != len(calls) || !log[0].Delivered || oldest.StatusCode != http.StatusInternalServerError || !strings.Contains(oldest.Error, "full") || oldest.Name != "notes" {
		t.Errorf("%d requests are logged as %+v", len(calls), log)
	}
}

func TestAHangingEndpointDelaysNoOtherAndLosesNothing(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t, allowLoopback)
	released := make(chan struct{})
	e := addEndpoint(t, s, func(_ http.ResponseWriter, r *http.Request) {
		select {
		case <-released:
		case <-r.Context().Done():
		case <-t.Context().Done():
		}
	})
	const events = 40
	publishMany(s, events)
	// Each request beyond the eight lanes needs an earlier one to have timed out.
	if open := len(e.calls()) - len(e.attempts("")); open > 8 || e.now().Waiting != events {
		t.Errorf("%d requests are open, and %d events wait", open, e.now().Waiting)
	}
	close(released)
	e.waitUntilCaughtUp()
	ids := map[string]bool{}
	for _, call := range e.calls() {
		ids[call.id()] = true
	}
	if len(ids) != events {
		t.Errorf("%d of %d events arrived", len(ids), events)
	}
}

func TestOneRefusedEventHoldsUpNoOther(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t, allowLoopback)
	e := addEndpoint(t, s, answering(http.StatusBadRequest))
	s.Admin.Publish("acme/odd@1", apptest.Clean())
	e.waitUntil("a failure", func(now webhook.Endpoint) bool { return now.Health == webhook.Failing })
	refused := e.calls()[0].id()
	e.answerWith(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("webhook-id") == refused {
			w.WriteHeader(http.StatusBadRequest)
		}
	})
	publishMany(s, 5)
	e.waitUntil("the others", func(now webhook.Endpoint) bool { return now.Waiting == 1 && now.PausedUntil == nil })
}

func TestRetryAfterPausesTheWholeEndpoint(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t, allowLoopback)
	e := addEndpoint(t, s, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", "600")
		w.WriteHeader(http.StatusTooManyRequests)
	})
	s.Admin.Publish("acme/notes@1", apptest.Clean())
	e.waitUntil("the pause", func(now webhook.Endpoint) bool {
		return now.PausedUntil != nil && time.Until(*now.PausedUntil) > 5*time.Minute
	})
	e.answerWith(answering(http.StatusOK))
	publishMany(s, 3)
	if calls := len(e.calls()); calls != 1 {
		t.Errorf("%d requests were made during the pause", calls-1)
	}
	e.age("10 minutes")
	e.waitUntilCaughtUp()
}

func TestARedirectIsAFailure(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t, allowLoopback)
	e := addEndpoint(t, s, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/moved" {
			http.Redirect(w, r, "/moved", http.StatusTemporaryRedirect)
		}
	})
	s.Admin.Post(e.path+"/tests", "").Want(http.StatusOK).WantText(`"delivered":false`, "redirects are not followed")
	if calls := len(e.calls()); calls != 1 {
		t.Errorf("got %d requests, want 1", calls)
	}
}

func TestGoneDisablesAnEndpointAndItsEventsWait(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t, allowLoopback)
	e := addEndpoint(t, s, answering(http.StatusGone))
	s.Admin.Publish("acme/notes@1", apptest.Clean())
	e.waitUntil("disabling", func(now webhook.Endpoint) bool { return now.Health == webhook.Disabled })
	publishMany(s, 3)
	if now := e.now(); len(e.calls()) != 1 || now.Waiting != 4 || !strings.Contains(now.DisabledReason, "410") {
		t.Errorf("after %d requests the endpoint is %+v", len(e.calls()), now)
	}
	s.Admin.Get("/api/v1/audit").WantText("webhook.disabled")
	e.answerWith(answering(http.StatusOK))
	s.Admin.Post(e.path+"/enable", "").Want(http.StatusOK)
	e.waitUntilCaughtUp()
	if calls := len(e.calls()); calls != 5 {
		t.Errorf("got %d requests, want 5", calls)
	}
}

func TestRetriesLastForDaysAndNothingIsLostAfterThem(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t, allowLoopback)
	e := addEndpoint(t, s, answering(http.StatusInternalServerError))
	s.Admin.Publish("acme/notes@1", apptest.Clean())
	e.waitUntil("a failure", func(now webhook.Endpoint) bool { return now.Health == webhook.Failing })
	e.age("2 days")
	before := len(e.calls())
	apptest.Eventually(t, "a retry on the third day", func() bool { return len(e.attempts("")) > before })
	if now := e.now(); now.Health != webhook.Failing || now.Waiting != 1 {
		t.Errorf("after two days the endpoint is %+v", now)
	}
	e.age("2 days")
	e.waitUntil("disabling", func(now webhook.Endpoint) bool { return now.Health == webhook.Disabled && now.GivenUp == 1 })
	s.Admin.Get(e.path + "/deliveries?state=failed").Want(http.StatusOK).WantText(`"name":"notes"`)

	e.answerWith(answering(http.StatusOK))
	s.Admin.Post(e.path+"/enable", "").Want(http.StatusOK)
	e.waitUntilCaughtUp()
}

func TestABacklogOutlivesItsJobs(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t, allowLoopback, func(o *apptest.Options) { o.NoWorkers = true })
	e := addEndpoint(t, s, answering(http.StatusOK))
	const events = 500
	_, err := s.Pool.Exec(t.Context(), `
		WITH added AS (INSERT INTO events (public_id, type, payload) SELECT 'evt_' || n, 'version.held', '{}' FROM generate_series(1, $2) n RETURNING id)
		INSERT INTO deliveries (event_id, endpoint_id) SELECT id, $1 FROM added`, e.ID, events)
	if err != nil {
		t.Fatal(err)
	}
	s.StartWorkers()
	e.waitUntilCaughtUp()
	if calls := len(e.calls()); calls != events {
		t.Errorf("got %d requests for %d events", calls, events)
	}
}
