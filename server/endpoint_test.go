package server_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"slices"
	"sync"
	"testing"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/internal/app/apptest"
	"github.com/skillvet/skillvet/internal/webhook"
)

func allowLoopback(o *apptest.Options) {
	o.WebhookAllow = []netip.Prefix{netip.MustParsePrefix("127.0.0.0/8")}
}

// hookCall is one request that reached a testEndpoint.
type hookCall struct {
	header http.Header
	body   []byte
}

func (c hookCall) id() string { return c.header.Get("webhook-id") }

func (c hookCall) signedBy(secret string) bool {
	verifier, err := standardwebhooks.NewWebhook(secret)
	return err == nil && verifier.Verify(c.body, c.header) == nil
}

// testEndpoint is an endpoint that an admin added, whose answers the test scripts.
type testEndpoint struct {
	webhook.Endpoint
	// path is the endpoint's address in the API.
	path string

	t       *testing.T
	service *apptest.Service
	mu      sync.Mutex
	answer  http.HandlerFunc
	got     []hookCall
}

func answering(status int) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(status) }
}

func addEndpoint(t *testing.T, s *apptest.Service, answer http.HandlerFunc) *testEndpoint {
	t.Helper()
	e := &testEndpoint{t: t, service: s, answer: answer}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		e.mu.Lock()
		e.got = append(e.got, hookCall{r.Header, body})
		answer := e.answer
		e.mu.Unlock()
		answer(w, r)
	}))
	t.Cleanup(server.Close)
	e.Endpoint = apptest.JSON[webhook.Endpoint](s.Admin.Post("/api/v1/webhooks", fmt.Sprintf(`{"url": %q}`, server.URL)).Want(http.StatusCreated))
	e.path = fmt.Sprint("/api/v1/webhooks/", e.ID)
	return e
}

func (e *testEndpoint) answerWith(answer http.HandlerFunc) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.answer = answer
}

func (e *testEndpoint) calls() []hookCall {
	e.mu.Lock()
	defer e.mu.Unlock()
	return slices.Clone(e.got)
}

func (e *testEndpoint) now() webhook.Endpoint {
	return apptest.JSON[webhook.Endpoint](e.service.Admin.Get(e.path).Want(http.StatusOK))
}

func (e *testEndpoint) waitUntil(what string, done func(webhook.Endpoint) bool) {
	e.t.Helper()
	apptest.Eventually(e.t, what, func() bool { return done(e.now()) })
}

func (e *testEndpoint) waitUntilCaughtUp() {
	e.t.Helper()
	e.waitUntil("every delivery", func(now webhook.Endpoint) bool { return now.Waiting == 0 && !now.NeedsAttention() })
}

func (e *testEndpoint) attempts(query string) []webhook.Attempt {
	return apptest.JSON[api.Page[webhook.Attempt]](e.service.Admin.Get(e.path + "/attempts?" + query).Want(http.StatusOK)).Items
}

// age moves an endpoint's past back, in place of waiting.
func (e *testEndpoint) age(interval string) {
	e.t.Helper()
	for _, statement := range []string{
		`UPDATE deliveries SET queued_at = queued_at - $2::interval WHERE endpoint_id = $1`,
		`UPDATE webhook_endpoints SET failing_since = failing_since - $2::interval, paused_until = paused_until - $2::interval WHERE id = $1`,
	} {
		if _, err := e.service.Pool.Exec(e.t.Context(), statement, e.ID, interval); err != nil {
			e.t.Fatal(err)
		}
	}
}

// publishMany uploads clean versions and waits until the operator's endpoint has heard of each.
func publishMany(s *apptest.Service, count int) {
	for i := range count {
		s.Admin.Upload(fmt.Sprintf("acme/many%d@1", i), apptest.Clean())
	}
	for i := range count {
		s.Registry.Want(fmt.Sprintf("acme/many%d@1", i), "version.approved")
	}
}
