package vetting_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/internal/app/apptest"
	"github.com/skillvet/skillvet/internal/vetting/lifecycle"
)

func (s *service) waitForHolds(ref string, count int) api.Report {
	s.t.Helper()
	apptest.Eventually(s.t, fmt.Sprint(count, " holds on ", ref), func() bool { return len(s.Admin.Report(ref).Holds) == count })
	return s.Admin.Report(ref)
}

func TestAHoldEndsWithTheRevocationBehindIt(t *testing.T) {
	s := start(t)
	s.Admin.Publish("acme/notes@1", apptest.Clean())
	s.decide("acme/notes@1", api.Revoke)
	s.Admin.Publish("other/copy@1", apptest.Clean())
	s.publish("acme/notes@2", apptest.Held(), lifecycle.Held)
	s.waitForHolds("acme/notes@2", 1)

	s.decide("acme/notes@1", api.Approve)
	s.Registry.Want("other/copy@1", "version.held", "version.approved")
	s.waitForHolds("acme/notes@2", 0)
	s.want("acme/notes@2", lifecycle.Held)
}

func TestApprovingALaterVersionReleasesNoneThatWasNotRead(t *testing.T) {
	s := start(t)
	s.publish("acme/notes@1", apptest.Clean(), lifecycle.Approved)
	s.decide("acme/notes@1", api.Revoke)
	s.publish("acme/notes@2", apptest.Clean(), lifecycle.Held)
	s.publish("acme/notes@3", apptest.Clean(), lifecycle.Held)
	s.decide("acme/notes@3", api.Approve)
	s.rescan("acme/notes@2", nil, lifecycle.Held)
}

func TestNoVersionCitesASuspensionThatHasEnded(t *testing.T) {
	s := start(t)
	s.publish("acme/first@1", apptest.Clean(), lifecycle.Approved)
	s.Admin.Put("/api/v1/publishers/acme/suspension", `{"reason": "Spam."}`).Want(http.StatusNoContent)
	s.publish("acme/blocked@1", apptest.Blocked(), lifecycle.Rejected)
	s.publish("acme/refused@1", apptest.Clean(), lifecycle.Held)
	s.decide("acme/refused@1", api.Reject)
	s.waitForHolds("acme/blocked@1", 1)
	s.Admin.Delete("/api/v1/publishers/acme/suspension").Want(http.StatusNoContent)
	s.waitForHolds("acme/blocked@1", 0)
	s.waitForHolds("acme/refused@1", 0)
}

func TestAReviewShowsALaterSuspensionAndLinksARejectedCopy(t *testing.T) {
	s := start(t)
	seen := s.Admin.Publish("acme/notes@1", apptest.Held())
	s.Admin.Publish("other/original@1", apptest.Held())
	s.decide("other/original@1", api.Reject)
	s.Admin.Put("/api/v1/publishers/acme/suspension", `{"reason": "Sends spam."}`).Want(http.StatusNoContent)
	s.Admin.Get(apptest.Page("acme/notes@1")+"/review").WantText("Sends spam.", `href="`+apptest.Page("other/original@1")+`/review"`)

	s.waitForHolds("acme/notes@1", 2)
	body := apptest.Encode(t, api.DecisionRequest{Action: api.Approve, Reason: "Fine.", Revision: seen.Revision})
	s.Admin.Post(apptest.API("acme/notes@1")+"/decisions", body).Want(http.StatusConflict)
	if page := s.User(account.Publisher, "acme").Get(apptest.Page("acme/notes@1")).Body; strings.Contains(page, "original") {
		t.Error("the publisher is shown another publisher's skill")
	}
}
