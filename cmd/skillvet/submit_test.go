package main

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"sync/atomic"
	"testing"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/internal/app/apptest"
	"github.com/skillvet/skillvet/internal/format/sariftest"
)

// submitTo starts a service, and sets the variables that a CI job would have.
func submitTo(t *testing.T, adjust ...func(*apptest.Options)) *apptest.Service {
	s := apptest.Start(t, adjust...)
	token := s.User(account.Publisher, "acme").Post("/api/v1/tokens", `{"name": "CI", "scopes": ["read", "upload"]}`).Want(http.StatusCreated)
	enterWorkspace(t)
	t.Setenv("SKILLVET_SERVER", s.URL)
	t.Setenv("SKILLVET_TOKEN", apptest.JSON[account.Token](token).Secret)
	t.Setenv("SKILLVET_PUBLISHER", "acme")
	t.Setenv("SKILLVET_VERSION", "1.0")
	return s
}

func TestSubmitExitsByTheOutcome(t *testing.T) {
	s := submitTo(t)
	invoke(t, "", "submit", "--wait", "--save", "sent.zip", "skills/pass").expect(t, exitPass, "acme/pass@1.0 is approved.", "Report: "+s.URL+"/r/")
	invoke(t, "", "submit", "--wait", "skills/review").expect(t, exitFindings, "REVIEW", "get.example.invalid", "is held.")
	invoke(t, "", "submit", "--wait", "skills/block").expect(t, exitFindings, "BLOCK", "is rejected.")
	sent, err := os.ReadFile("sent.zip")
	must(t, err)
	invoke(t, "", "submit", "--wait", "--format", "json", "sent.zip").expect(t, exitPass, fmt.Sprintf(`"digest":"sha256:%x"`, sha256.Sum256(sent)))

	s.Admin.Post(apptest.API("acme/review@1.0")+"/findings/"+s.Admin.Report("acme/review@1.0").Findings[0].ID+"/waiver", `{"reason": "Our own host."}`)
	waived := invoke(t, "", "submit", "--wait", "--format", "sarif", "skills/review").expect(t, exitPass, "skills/review/SKILL.md", "Our own host.")
	sariftest.Check(t, []byte(waived.out))

	s.Admin.Decide("acme/pass@1.0", api.Revoke).Want(http.StatusOK)
	invoke(t, "", "submit", "--wait", "skills/pass").expect(t, exitFindings, "BLOCK", "A moderator revoked", "is revoked.")
}

func TestSubmitNamesTheCauseOfARefusal(t *testing.T) {
	submitTo(t, func(o *apptest.Options) { o.NoWorkers = true })
	invoke(t, "", "submit", "skills/pass").expect(t, exitPass, "is pending.")
	invoke(t, "", "submit", "--wait", "--timeout", "3s", "skills/pass").expect(t, exitTrouble, "has no verdict after 3s", "/r/")
	invoke(t, "", "submit", "--name", "pass", "skills/review").expect(t, exitTrouble, "409", "exists with other bytes")
	invoke(t, "", "submit", "--publisher", "other", "skills/pass").expect(t, exitTrouble, "403", "do not act for")
	invoke(t, "", "submit", "--token", "wrong", "skills/pass").expect(t, exitTrouble, "401", "unknown, expired or revoked")
	invoke(t, "", "submit", "--version", "../1", "skills/pass").expect(t, exitTrouble, "422")
	invoke(t, "", "submit", "skills").expect(t, exitTrouble, "no SKILL.md at the top")
}

func TestSubmitOutlastsARestart(t *testing.T) {
	target, err := url.Parse(submitTo(t).URL)
	must(t, err)
	var requests atomic.Int32
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if requests.Add(1)%2 == 1 {
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		httputil.NewSingleHostReverseProxy(target).ServeHTTP(w, r)
	}))
	defer proxy.Close()
	invoke(t, "", "submit", "--wait", "--server", proxy.URL, "skills/pass").expect(t, exitPass, "Trying again", "is approved.")
}
