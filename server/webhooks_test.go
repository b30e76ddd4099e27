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
