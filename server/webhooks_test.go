package server_test

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/app/apptest"
	"github.com/skillvet/skillvet/internal/webhook"
)

func TestRotationSignsWithBothSecretsForAWhile(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t, allowLoopback)
	e := addEndpoint(t, s, answering(http.StatusOK))
	rotate := func(body string) (secret string, next hookCall) {
		secret = apptest.JSON[webhook.Endpoint](s.Admin.Post(e.path+"/rotations", body).Want(http.StatusOK)).Secret
		s.Admin.Post(e.path+"/tests", "").Want(http.StatusOK).WantText(`"delivered":true`)
		return secret, e.calls()[len(e.calls())-1]
	}
	second, call := rotate("")
	if second == e.Secret || !call.signedBy(second) || !call.signedBy(e.Secret) {
		t.Errorf("during the overlap the signature is %q", call.header.Get("webhook-signature"))
	}
	third, call := rotate(`{"overlap_hours": 0}`)
	if !call.signedBy(third) || call.signedBy(second) || call.signedBy(e.Secret) {
		t.Errorf("without an overlap the signature is %q", call.header.Get("webhook-signature"))
	}
	s.Admin.Post(e.path+"/rotations", `{"overlap_hours": -1}`).Want(http.StatusUnprocessableEntity)
	for _, path := range []string{e.path, "/api/v1/webhooks", "/api/v1/audit"} {
		if body := s.Admin.Get(path).Want(http.StatusOK).Body; strings.Contains(body, "whsec_") {
			t.Errorf("%s shows a secret: %s", path, body)
		}
	}
}

func TestTheOperatorsEndpointFollowsTheConfiguration(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	s.Admin.Post("/api/v1/webhooks/1/rotations", "").Want(http.StatusConflict).WantText("SKILLVET_WEBHOOK_SECRET")
	s.Admin.Put("/api/v1/webhooks/1", `{"url": "https://hooks.example.invalid"}`).Want(http.StatusConflict)
	s.Admin.Post("/api/v1/webhooks/1/disable", "").Want(http.StatusOK)
	if err := s.Webhooks.Configure(t.Context(), s.Registry.URL, "whsec_"+strings.Repeat("A", 32)); err != nil {
		t.Fatal(err)
	}
	s.Admin.Get("/api/v1/webhooks/1").WantText(`"health":"disabled"`, "old_secret_until")
	s.Admin.Post("/api/v1/webhooks/1/enable", "").Want(http.StatusOK)
	// The receiver still knows only the old secret.
	s.Admin.Upload("acme/notes@1", apptest.Clean())
	s.Registry.Want("acme/notes@1", "version.approved")
}

func TestReplay(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t, allowLoopback)
	s.Admin.Publish("acme/old@1", apptest.Clean())
	since := time.Now().Format(time.RFC3339Nano)
	publishMany(s, 3)
	e := addEndpoint(t, s, answering(http.StatusOK))
	s.Admin.Post(e.path+"/tests", "").Want(http.StatusOK)

	s.Admin.Post(e.path+"/replays", fmt.Sprintf(`{"since": %q}`, since)).Want(http.StatusAccepted).WantText(`"queued":3`)
	e.waitUntilCaughtUp()
	first := e.calls()[1]
	s.Admin.Post(e.path+"/replays", fmt.Sprintf(`{"event": %q}`, first.id())).Want(http.StatusAccepted).WantText(`"queued":1`)
	e.waitUntilCaughtUp()
	if calls := e.calls(); len(calls) != 5 || calls[4].id() != first.id() || !bytes.Equal(calls[4].body, first.body) {
		t.Errorf("got %d requests, the last being %s", len(calls), calls[len(calls)-1].body)
	}

	s.Admin.Post(e.path+"/replays", `{"event": "evt_\u0000"}`).Want(http.StatusNotFound)
	for _, body := range []string{`{}`, `{"since": "yesterday"}`, `{"event": "evt_1", "since": "2026-01-01T00:00"}`} {
		s.Admin.Post(e.path+"/replays", body).Want(http.StatusUnprocessableEntity)
	}
}

func TestEditingAndDeletingAnEndpoint(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t, allowLoopback)
	e := addEndpoint(t, s, answering(http.StatusOK))
	address, _ := url.Parse(e.URL)
	address.User = url.UserPassword("vet", "hush")
	edited := apptest.JSON[webhook.Endpoint](s.Admin.Put(e.path, fmt.Sprintf(`{"url": %q}`, address)).Want(http.StatusOK))
	// The masked address comes back from a form that changes only the description.
	s.Admin.Put(e.path, fmt.Sprintf(`{"url": %q, "description": "Staging"}`, edited.URL)).Want(http.StatusOK).WantText("Staging")
	s.Admin.Post(e.path+"/tests", "").Want(http.StatusOK)
	if _, password, _ := (&http.Request{Header: e.calls()[0].header}).BasicAuth(); password != "hush" || strings.Contains(edited.URL, "hush") {
		t.Errorf("the password arrived as %q, and is shown as %s", password, edited.URL)
	}
	for _, bad := range []string{"", "ftp://hooks.example.invalid", "https://", "https://hooks.example.invalid/" + strings.Repeat("a", 2000)} {
		s.Admin.Put(e.path, fmt.Sprintf(`{"url": %q}`, bad)).Want(http.StatusUnprocessableEntity)
	}

	s.Admin.Delete(e.path).Want(http.StatusNoContent)
	for _, path := range []string{e.path, e.path + "/attempts", "/api/v1/webhooks/0", "/api/v1/webhooks/x"} {
		s.Admin.Get(path).Want(http.StatusNotFound)
	}
	publishMany(s, 1)
}

func TestEndpointsAreLimited(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t, func(o *apptest.Options) { o.NoWorkers = true })
	const request = `{"url": "https://hooks.example.invalid"}`
	for range webhook.MaxEndpoints - 1 {
		s.Admin.Post("/api/v1/webhooks", request).Want(http.StatusCreated)
	}
	s.Admin.Post("/api/v1/webhooks", request).Want(http.StatusConflict)
}

func TestAnAdminsEndpointCannotReachLoopback(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	own := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a request got through") }))
	defer own.Close()
	s.Admin.Post("/api/v1/webhooks", fmt.Sprintf(`{"url": %q}`, own.URL)).Want(http.StatusUnprocessableEntity).WantText("internal_address")
	// A name is judged when it is resolved.
	byName := fmt.Sprintf(`{"url": %q}`, strings.Replace(own.URL, "127.0.0.1", "localhost", 1))
	added := apptest.JSON[webhook.Endpoint](s.Admin.Post("/api/v1/webhooks", byName).Want(http.StatusCreated))
	s.Admin.Post(fmt.Sprintf("/api/v1/webhooks/%d/tests", added.ID), "").WantText(`"delivered":false`, "--webhook-allow")
}

func TestWebhookPages(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t, allowLoopback)
	const markup, escaped = "<img src=x>", "&lt;img src=x&gt;"
	e := addEndpoint(t, s, func(w http.ResponseWriter, _ *http.Request) { http.Error(w, markup, http.StatusInternalServerError) })
	page := strings.TrimPrefix(e.path, "/api/v1")
	submit := func(path string, fields url.Values) apptest.Response {
		return s.Admin.Get(s.Admin.Form(path, fields).Want(http.StatusSeeOther).Header.Get("Location")).Want(http.StatusOK)
	}
	submit(page, url.Values{"url": {e.URL + "/hush"}, "description": {markup}}).WantText("Saved.", escaped)
	submit(page+"/tests", nil).WantText("endpoint.test", "answered 500", escaped)
	submit(page+"/replays", url.Values{"since": {"2026-01-01T00:00"}}).WantText("no event since", "Test failed")
	s.Admin.Form(page+"/rotations", url.Values{"overlap_hours": {"24"}}).Want(http.StatusOK).WantText("whsec_", "previous secret is still used")

	s.Admin.Publish("acme/notes@1", apptest.Clean())
	e.waitUntil("a failure", func(now webhook.Endpoint) bool { return now.Health == webhook.Failing })
	s.Admin.Get("/webhooks").WantText("Failing", "1 waiting", escaped)
	moderator := s.User(account.Moderator)
	for _, path := range []string{"/overview", "/api/v1/overview"} {
		if body := moderator.Get(path).WantText(e.Host(), "failing").Body; strings.Contains(body, "/hush") {
			t.Errorf("%s shows a moderator the endpoint's path", path)
		}
	}
	submit(page+"/disable", nil).WantText("An admin disabled it.", "1 event not delivered")
	e.answerWith(answering(http.StatusOK))
	submit(page+"/enable", nil)
	e.waitUntilCaughtUp()
	moderator.Get("/api/v1/overview").WantText(`"webhook_outages":[]`)
	submit(page+"/replays", url.Values{"event": {e.attempts("")[0].Event}}).WantText("queued again", "acme/notes@1")
	submit(page+"/delete", nil).WantText("The endpoint was deleted.")
	s.Admin.Form("/webhooks", url.Values{"url": {e.URL}}).Want(http.StatusCreated).WantText("whsec_")
}
