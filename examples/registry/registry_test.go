package main

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/internal/app/apptest"
	"github.com/skillvet/skillvet/internal/webhook"
)

func TestMain(m *testing.M) { os.Exit(apptest.Main(m)) }

// gated is the example, in front of a real service.
type gated struct {
	*apptest.Service
	t   *testing.T
	url string
}

func setup(t *testing.T) gated {
	server := httptest.NewUnstartedServer(nil)
	t.Cleanup(server.Close)
	g := gated{t: t, url: "http://" + server.Listener.Addr().String()}
	g.Service = apptest.Start(t, func(o *apptest.Options) { o.WebhookURL, o.NoWorkers = g.url+hookPath, true })
	r, err := newRegistry(g.URL, g.RegistryToken(account.Upload).Token, g.Config.WebhookSecret)
	if err != nil {
		t.Fatal(err)
	}
	server.Config.Handler = r.routes()
	server.Start()
	return g
}

func (g gated) send(method, path string, body []byte, header http.Header) (int, string) {
	g.t.Helper()
	req, err := http.NewRequestWithContext(g.t.Context(), method, g.url+path, bytes.NewReader(body))
	if err != nil {
		g.t.Fatal(err)
	}
	req.Header = header
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		g.t.Fatal(err)
	}
	defer resp.Body.Close()
	reply, err := io.ReadAll(resp.Body)
	if err != nil {
		g.t.Fatal(err)
	}
	return resp.StatusCode, string(reply)
}

func (g gated) publish(name string, files apptest.Files, wantStatus int, wantText string) {
	g.t.Helper()
	if status, reply := g.send(http.MethodPut, "/skills/acme/"+name+"/1", files.Zip(), nil); status != wantStatus || !strings.Contains(reply, wantText) {
		g.t.Fatalf("publishing %s gave %d %s, want %d and %q", name, status, reply, wantStatus, wantText)
	}
}

// wantDownload checks what the registry serves once it has had every event.
func (g gated) wantDownload(name, want string) {
	g.t.Helper()
	apptest.Eventually(g.t, "the webhooks", func() bool {
		return apptest.JSON[webhook.Endpoint](g.Admin.Get("/api/v1/webhooks/1")).Waiting == 0
	})
	if _, got := g.send(http.MethodGet, "/skills/acme/"+name+"/1", nil, nil); got != want {
		g.t.Errorf("downloading %s gave %.60q, want %.60q", name, got, want)
	}
}

func TestASkillIsServedOnlyWhileItIsApproved(t *testing.T) {
	t.Parallel()
	g := setup(t)
	for name, files := range map[string]apptest.Files{"clean": apptest.Clean(), "held": apptest.Held(), "blocked": apptest.Blocked()} {
		g.publish(name, files, http.StatusAccepted, "report_url")
		g.wantDownload(name, "This version is pending.\n")
	}
	g.publish("clean", apptest.Held(), http.StatusConflict, "other bytes")
	g.publish("broken", apptest.Files{"README.md": "text"}, http.StatusUnprocessableEntity, "There is no SKILL.md")
	g.wantDownload("broken", "404 page not found\n")

	g.StartWorkers()
	for _, name := range []string{"clean", "held", "blocked"} {
		g.Admin.Report("acme/" + name + "@1")
	}
	g.wantDownload("clean", string(apptest.Clean().Zip()))
	g.wantDownload("held", "This version is held.\n")
	g.wantDownload("blocked", "This version is rejected.\n")
	g.Admin.Decide("acme/held@1", api.Approve).Want(http.StatusOK)
	g.wantDownload("held", string(apptest.Held().Zip()))
	g.Admin.Decide("acme/clean@1", api.Revoke).Want(http.StatusOK)
	g.wantDownload("clean", "This version is revoked.\n")

	// The approval comes again, after the revocation.
	for _, event := range apptest.JSON[webhook.Feed](g.Admin.Get("/api/v1/events")).Items {
		if event.Type == "version.approved" {
			g.Admin.Post("/api/v1/webhooks/1/replays", fmt.Sprintf(`{"event": %q}`, event.ID)).Want(http.StatusAccepted)
		}
	}
	g.wantDownload("clean", "This version is revoked.\n")
	g.wantDownload("held", string(apptest.Held().Zip()))
	g.Admin.Post("/api/v1/webhooks/1/tests", "").WantText(`"delivered":true`)

	// A version that was decided before the registry had it.
	g.Admin.Publish("acme/early@1", apptest.Skill("List the decisions."))
	g.wantDownload("early", "404 page not found\n")
	g.publish("early", apptest.Skill("List the decisions."), http.StatusOK, `"approved"`)
	g.wantDownload("early", string(apptest.Skill("List the decisions.").Zip()))
}

func TestOnlyAFreshSignedEventAboutTheSameBytesCounts(t *testing.T) {
	t.Parallel()
	g := setup(t)
	g.publish("notes", apptest.Held(), http.StatusAccepted, "pending")
	digest := apptest.JSON[api.Report](g.Admin.Get(apptest.API("acme/notes@1"))).Digest
	approve := func(secret, digest string, at time.Time, wantStatus int) {
		t.Helper()
		body := fmt.Appendf(nil, `{"data": {"publisher": "acme", "name": "notes", "version": "1", "status": "approved", "sequence": 1, "digest": %q}}`, digest)
		signer, _ := standardwebhooks.NewWebhook(secret)
		signature, _ := signer.Sign("evt_1", at, body)
		header := http.Header{"Webhook-Id": {"evt_1"}, "Webhook-Timestamp": {strconv.FormatInt(at.Unix(), 10)}, "Webhook-Signature": {signature}}
		if status, reply := g.send(http.MethodPost, hookPath, body, header); status != wantStatus {
			t.Errorf("got %d %s, want %d", status, reply, wantStatus)
		}
	}
	approve("whsec_"+strings.Repeat("A", 32), digest, time.Now(), http.StatusUnauthorized)
	approve(g.Config.WebhookSecret, digest, time.Now().Add(-time.Hour), http.StatusUnauthorized)
	approve(g.Config.WebhookSecret, "sha256:"+strings.Repeat("0", 64), time.Now(), http.StatusNoContent)
	g.wantDownload("notes", "This version is pending.\n")
	approve(g.Config.WebhookSecret, digest, time.Now(), http.StatusNoContent)
	g.wantDownload("notes", string(apptest.Held().Zip()))
}
