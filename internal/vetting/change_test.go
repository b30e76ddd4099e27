package vetting_test

import (
	"fmt"
	"net/http"
	"slices"
	"sync"
	"testing"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/internal/app/apptest"
	"github.com/skillvet/skillvet/internal/vetting/lifecycle"
	"github.com/skillvet/skillvet/scanner/report"
)

// TestTheStatusTable does everything to a version in every state. A move must
// send one webhook and leave one decision, and anything else neither.
func TestTheStatusTable(t *testing.T) {
	s := start(t)
	states := []struct {
		name   string
		files  apptest.Files
		first  lifecycle.Status
		action api.Action
	}{
		{"approved", apptest.Clean(), lifecycle.Approved, ""},
		{"held", apptest.Held(), lifecycle.Held, ""},
		{"rejected-by-scan", apptest.Blocked(), lifecycle.Rejected, ""},
		{"approved-by-moderator", apptest.Held(), lifecycle.Held, api.Approve},
		{"rejected-by-moderator", apptest.Held(), lifecycle.Held, api.Reject},
		{"revoked", apptest.Clean(), lifecycle.Approved, api.Revoke},
	}
	decide := func(action api.Action) func(string, lifecycle.Status, bool) {
		return func(ref string, _ lifecycle.Status, moves bool) {
			s.Admin.Decide(ref, action).Want(map[bool]int{true: http.StatusOK, false: http.StatusConflict}[moves])
		}
	}
	rescan := func(alter func(*report.Report)) func(string, lifecycle.Status, bool) {
		return func(ref string, want lifecycle.Status, _ bool) { s.rescan(ref, alter, want) }
	}
	needReview := func(r *report.Report) { findNothing(r); alsoFind(report.High)(r) }
	const stays lifecycle.Status = ""
	for _, event := range []struct {
		name string
		do   func(ref string, want lifecycle.Status, moves bool)
		// to has the outcome for each of the states.
		to [6]lifecycle.Status
	}{
		{"approve", decide(api.Approve), [6]lifecycle.Status{stays, lifecycle.Approved, lifecycle.Approved, stays, lifecycle.Approved, lifecycle.Approved}},
		{"reject", decide(api.Reject), [6]lifecycle.Status{stays, lifecycle.Rejected, stays, stays, stays, stays}},
		{"revoke", decide(api.Revoke), [6]lifecycle.Status{lifecycle.Revoked, stays, stays, lifecycle.Revoked, stays, stays}},
		{"waive", func(ref string, _ lifecycle.Status, _ bool) { s.waiveAll(ref) }, [6]lifecycle.Status{stays, lifecycle.Approved, lifecycle.Approved, stays, stays, stays}},
		{"rescan-same", rescan(nil), [6]lifecycle.Status{}},
		{"rescan-fails", rescan(crash), [6]lifecycle.Status{}},
		{"rescan-passes", rescan(findNothing), [6]lifecycle.Status{stays, lifecycle.Approved, lifecycle.Approved, stays, stays, stays}},
		{"rescan-reviews", rescan(needReview), [6]lifecycle.Status{stays, stays, lifecycle.Held, stays, stays, stays}},
		{"rescan-blocks", rescan(alsoFind(report.Critical)), [6]lifecycle.Status{lifecycle.Revoked, lifecycle.Rejected, stays, lifecycle.Revoked, stays, stays}},
	} {
		for i, state := range states {
			ref := fmt.Sprintf("%s/%s@1", state.name, event.name)
			s.publish(ref, state.files, state.first)
			path := []lifecycle.Status{state.first}
			if state.action != "" {
				path = append(path, apptest.JSON[api.Report](s.Admin.Decide(ref, state.action).Want(http.StatusOK)).Status)
			}
			if event.to[i] != stays {
				path = append(path, event.to[i])
			}
			want := path[len(path)-1]
			event.do(ref, want, event.to[i] != stays)

			got := s.want(ref, want)
			if !slices.EqualFunc(got.Decisions, path, func(d api.Decision, to lifecycle.Status) bool { return d.To == to }) || got.Sequence != len(path) {
				t.Errorf("%s has sequence %d and the decisions %+v, want %v", ref, got.Sequence, got.Decisions, path)
			}
			var types []string
			for _, status := range path {
				types = append(types, "version."+string(status))
			}
			defer s.Registry.Want(ref, types...)
		}
	}
}

func TestNothingMovesAPendingVersionButItsScan(t *testing.T) {
	s := start(t, noWorkers)
	s.Admin.Upload("acme/notes@1", apptest.Held())
	for _, action := range []api.Action{api.Approve, api.Reject, api.Revoke, api.Uphold} {
		s.Admin.Decide("acme/notes@1", action).Want(http.StatusConflict).WantText("still_pending")
	}
	for path, body := range map[string]string{"/rescans": "", "/appeal": `{"body": "Hurry."}`, "/findings/0/waiver": `{"reason": "Fine."}`} {
		s.Admin.Post(apptest.API("acme/notes@1")+path, body).Want(http.StatusConflict).WantText("still_pending")
	}
	s.StartWorkers()
	s.Registry.Want("acme/notes@1", "version.held")
}

func TestAFailedFirstScanHoldsWithItsReason(t *testing.T) {
	s := start(t)
	s.rules(crash)
	got := s.publish("acme/notes@1", apptest.Clean(), lifecycle.Held)
	if want := []string{"The scan did not finish: it ran out of memory"}; !slices.Equal(got.Reasons, want) || len(got.Findings) > 0 {
		t.Errorf("got the reasons %q and %d findings to waive", got.Reasons, len(got.Findings))
	}
	s.setPolicy("review_at: critical\nblock_at: never\n")
	s.want("acme/notes@1", lifecycle.Held)
	s.rescan("acme/notes@1", nil, lifecycle.Approved)
}

func TestOfTwoModeratorsWhoSawTheSameVersionOnlyOneDecides(t *testing.T) {
	s := start(t)
	moderators := map[api.Action]*apptest.Client{api.Approve: s.User(account.Moderator), api.Reject: s.User(account.Moderator)}
	for n := range 5 {
		ref := fmt.Sprintf("acme/skill%d@1", n)
		seen := s.publish(ref, apptest.Held(), lifecycle.Held).Revision
		statuses := make(chan int, 2)
		var deciding sync.WaitGroup
		for action, moderator := range moderators {
			body := apptest.Encode(t, api.DecisionRequest{Action: action, Reason: "Mine.", Revision: seen})
			deciding.Go(func() { statuses <- moderator.Post(apptest.API(ref)+"/decisions", body).Status })
		}
		deciding.Wait()
		if a, b := <-statuses, <-statuses; min(a, b) != http.StatusOK || max(a, b) != http.StatusConflict {
			t.Fatalf("the two decisions were answered %d and %d", a, b)
		}
	}
}

func TestADecisionDoesNotCloseADisputeThatWasNotSeen(t *testing.T) {
	s := start(t)
	seen := s.publish("acme/notes@1", apptest.Held(), lifecycle.Held)
	s.User(account.Publisher, "acme").Post(findingPath(seen, 0)+"/comments", `{"body": "It is ours."}`).Want(http.StatusCreated)
	body := apptest.Encode(t, api.DecisionRequest{Action: api.Reject, Reason: "No word from you.", Revision: seen.Revision})
	s.Admin.Post(apptest.API("acme/notes@1")+"/decisions", body).Want(http.StatusConflict).WantText("stale_revision")
}

func TestRecordsCannotBeRewritten(t *testing.T) {
	s := start(t)
	s.publish("acme/notes@1", apptest.Held(), lifecycle.Held)
	for _, table := range []string{"audit_log", "decisions", "findings"} {
		if _, err := s.Pool.Exec(t.Context(), "DELETE FROM "+table); err == nil {
			t.Errorf("%s was emptied", table)
		}
	}
}
