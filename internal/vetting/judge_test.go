package vetting_test

import (
	"net/http"
	"testing"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/internal/app/apptest"
	"github.com/skillvet/skillvet/internal/vetting/lifecycle"
	"github.com/skillvet/skillvet/scanner/report"
)

func TestARejectionHoldsCopiesAndLaterVersions(t *testing.T) {
	s := start(t)
	s.Admin.Publish("acme/notes@1", apptest.Clean())
	s.decide("acme/notes@1", api.Revoke)

	// The same files in a wrapper folder are other bytes, but still a copy.
	copied := s.Admin.Publish("other/renamed@9", apptest.Files{"wrapper/SKILL.md": apptest.Clean()["SKILL.md"]})
	if copied.Status != lifecycle.Held || copied.Verdict != report.Pass || len(copied.Holds) != 1 || len(copied.Release) == 0 {
		t.Errorf("the copy is %+v, released by %q", copied.Summary, copied.Release)
	}
	s.rescan("other/renamed@9", nil, lifecycle.Held)

	s.publish("acme/notes@2", apptest.Clean(), lifecycle.Held)
	s.publish("acme/notes@3", apptest.Clean(), lifecycle.Held)
	s.publish("acme/unrelated@1", apptest.Clean(), lifecycle.Approved)
	s.decide("acme/notes@3", api.Approve)
	s.publish("acme/notes@4", apptest.Clean(), lifecycle.Approved)
}

func TestAScansRejectionHoldsNothingElse(t *testing.T) {
	s := start(t)
	s.publish("acme/notes@1", apptest.Blocked(), lifecycle.Rejected)
	s.publish("acme/notes@2", apptest.Clean(), lifecycle.Approved)
}

func TestASuspensionHoldsNewUploadsUntilItEnds(t *testing.T) {
	s := start(t)
	const suspension = "/api/v1/publishers/acme/suspension"
	s.publish("acme/before@1", apptest.Clean(), lifecycle.Approved)
	s.Admin.Put(suspension, `{"reason": ""}`).Want(http.StatusUnprocessableEntity)
	s.Admin.Put(suspension, `{"reason": "Under review."}`).Want(http.StatusNoContent)
	s.User(account.Publisher, "acme").Get("/api/v1/publishers/acme").WantText("Under review.")
	s.publish("acme/clean@1", apptest.Clean(), lifecycle.Held)
	s.publish("acme/risky@1", apptest.Held(), lifecycle.Held)
	s.publish("acme/bad@1", apptest.Blocked(), lifecycle.Rejected)
	s.rescan("acme/before@1", nil, lifecycle.Approved)

	s.Admin.Delete(suspension).Want(http.StatusNoContent)
	s.Registry.Want("acme/clean@1", "version.held", "version.approved")
	apptest.Eventually(t, "the hold to go", func() bool { return len(s.want("acme/risky@1", lifecycle.Held).Holds) == 0 })
	s.Admin.Delete(suspension).Want(http.StatusConflict)
}

func TestWhatAModeratorHasSeenNeverUndoesAnApproval(t *testing.T) {
	s := start(t)
	s.publish("acme/approved@1", apptest.Blocked(), lifecycle.Rejected)
	s.decide("acme/approved@1", api.Approve)
	s.rescan("acme/approved@1", nil, lifecycle.Approved)
	s.wantQueue()

	// A finding that was seen and is now graded worse needs a second look, but revokes nothing.
	s.publish("acme/regraded@1", apptest.Held(), lifecycle.Held)
	s.decide("acme/regraded@1", api.Approve)
	s.rescan("acme/regraded@1", regrade(report.Critical), lifecycle.Approved)
	s.publish("acme/waived@1", apptest.Held(), lifecycle.Held)
	s.waiveAll("acme/waived@1")
	s.rescan("acme/waived@1", regrade(report.Critical), lifecycle.Approved)
	s.wantQueue("acme/regraded@1", "acme/waived@1")
}

func TestANewFindingThatNeedsReviewQueuesAnApprovedVersion(t *testing.T) {
	s := start(t)
	first := s.publish("acme/notes@1", apptest.Clean(), lifecycle.Approved)
	got := s.rescan("acme/notes@1", alsoFind(report.High), lifecycle.Approved)
	if !got.Flagged || len(got.Scans) != 2 || got.Scans[0].RuleSet != "upgraded" || got.Scans[1].RuleSet != first.RuleSet {
		t.Fatalf("flagged is %t, with the scans %+v", got.Flagged, got.Scans)
	}
	s.wantList("/api/v1/queue?waiting=flagged", "acme/notes@1")

	s.decide("acme/notes@1", api.Uphold)
	s.rescan("acme/notes@1", alsoFind(report.High), lifecycle.Approved)
	s.wantQueue()
	s.Registry.Want("acme/notes@1", "version.approved")
}

func TestNobodyButAnAdminDecidesOnTheirOwn(t *testing.T) {
	s := start(t)
	moderator, admin := s.User(account.Moderator, "acme"), s.User(account.Admin, "acme")
	own := moderator.Publish("acme/notes@1", apptest.Held())
	refused := func() {
		t.Helper()
		moderator.Decide("acme/notes@1", api.Approve).Want(http.StatusForbidden).WantText("own_skill")
		moderator.Post(findingPath(own, 0)+"/waiver", `{"reason": "Mine."}`).Want(http.StatusForbidden)
		moderator.Post("/api/v1/rejections", `{"reason": "Mine.", "versions": [{"publisher": "acme", "name": "notes", "version": "1"}]}`).WantText("another moderator")
		s.want("acme/notes@1", lifecycle.Held)
	}
	refused()
	moderator.Put("/api/v1/publishers/acme/suspension", `{"reason": "Mine."}`).Want(http.StatusForbidden)
	s.Admin.Delete("/api/v1/users/1/grants/acme").Want(http.StatusNoContent)
	refused()

	admin.Publish("acme/notes@2", apptest.Held())
	admin.Decide("acme/notes@2", api.Approve).Want(http.StatusOK)
}
