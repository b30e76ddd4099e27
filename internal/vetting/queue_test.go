package vetting_test

import (
	"fmt"
	"net/http"
	"net/url"
	"testing"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/internal/app/apptest"
	"github.com/skillvet/skillvet/internal/vetting/lifecycle"
	"github.com/skillvet/skillvet/scanner/report"
)

func TestTheQueueIsOrderedByRiskThenAge(t *testing.T) {
	s := start(t)
	s.publish("acme/appealed@1", apptest.Blocked(), lifecycle.Rejected)
	s.User(account.Publisher, "acme").Post(apptest.API("acme/appealed@1")+"/appeal", `{"body": "Look again."}`).Want(http.StatusCreated)
	s.publish("acme/older@1", apptest.Held(), lifecycle.Held)
	s.publish("acme/newer@1", apptest.Held(), lifecycle.Held)
	s.rules(func(r *report.Report) {
		r.Findings[0].Severity, r.Findings[0].Confidence = report.Critical, report.LowConfidence
	})
	s.publish("other/critical@1", apptest.Held(), lifecycle.Held)
	s.rules(nil)
	s.publish("acme/published@1", apptest.Clean(), lifecycle.Approved)
	s.rescan("acme/published@1", alsoFind(report.High), lifecycle.Approved)
	s.publish("acme/fine@1", apptest.Clean(), lifecycle.Approved)

	s.wantQueue("acme/published@1", "other/critical@1", "acme/older@1", "acme/newer@1", "acme/appealed@1")
	s.wantList("/api/v1/queue?waiting=held&q=ACME/", "acme/older@1", "acme/newer@1")
	s.wantList("/api/v1/queue?waiting=disputed", "acme/appealed@1")
	s.wantList("/api/v1/queue?waiting=flagged&category=T04&q=newer+rule", "acme/published@1")
	s.wantList("/api/v1/queue?q=acme+/+older+1", "acme/older@1")
	s.wantList("/api/v1/queue?q=disputed+rejected", "acme/appealed@1")
	s.wantList("/api/v1/queue?category=T07")
	s.wantList("/api/v1/queue?q=%25")
	s.wantList("/api/v1/skills?limit=1&status=approved", "acme/fine@1", "acme/published@1")
	for _, query := range []string{"cursor=x", "cursor=1.-5.1", "waiting=bored", "limit=many"} {
		s.Admin.Get("/api/v1/queue?" + query).Want(http.StatusUnprocessableEntity)
	}

	overview := apptest.JSON[api.Overview](s.Admin.Get("/api/v1/overview"))
	blocked := 0
	for _, day := range overview.Days {
		blocked += day.Verdicts[report.Block]
	}
	if overview.Statuses[lifecycle.Held] != 3 || overview.QueueAge[0].Count != 5 || blocked != 1 {
		t.Errorf("the overview is %+v", overview)
	}
}

func TestTheQueueSaysWhichVersionsAreSuperseded(t *testing.T) {
	s := start(t)
	s.publish("acme/notes@1", apptest.Held(), lifecycle.Held)
	s.publish("acme/notes@2", apptest.Held(), lifecycle.Held)
	if queue := list[api.Queued](s.Admin, "/api/v1/queue?"); queue[0].SupersededBy != "2" || queue[1].SupersededBy != "" {
		t.Errorf("the queue is %+v", queue)
	}
	// An old version that is imported late supersedes nothing.
	s.Admin.Put(apptest.API("acme/notes@0")+"?import=true&uploaded_at=2024-01-01T00:00:00Z", string(apptest.Held().Zip())).Want(http.StatusAccepted)
	s.want("acme/notes@0", lifecycle.Held)
	s.wantList("/api/v1/queue?q=superseded+by+2", "acme/notes@1", "acme/notes@0")
}

func TestAGroupedQueueListsEachSkillOnceAcrossPages(t *testing.T) {
	s := start(t)
	s.publish("acme/notes@0", apptest.Clean(), lifecycle.Approved)
	s.publish("acme/other@1", apptest.Held(), lifecycle.Held)
	for n := 1; n <= 12; n++ {
		s.publish(fmt.Sprint("acme/notes@", n), apptest.Held(), lifecycle.Held)
	}
	s.publish("acme/fixed@1", apptest.Held(), lifecycle.Held)
	s.publish("acme/fixed@2", apptest.Clean(), lifecycle.Approved)
	s.wantList("/api/v1/queue?grouped=true&limit=1", "acme/other@1", "acme/notes@12", "acme/fixed@1")

	// The published version is the riskiest, so it moves its group up, and is listed however old it is.
	s.rescan("acme/notes@0", alsoFind(report.High), lifecycle.Approved)
	s.wantList("/api/v1/queue?grouped=true&waiting=flagged", "acme/notes@12")
	queue := list[api.Queued](s.Admin, "/api/v1/queue?grouped=true")
	if notes := queue[0]; len(notes.Earlier) != 10 || notes.Earlier[0].Version != "11" || notes.Earlier[9].Version != "0" || notes.Unlisted != 2 || queue[2].SupersededBy != "2" {
		t.Errorf("the queue is %+v", queue)
	}
	s.Admin.Get("/queue").WantText("<details open>", "12 superseded versions", "2 more")
}

func TestQueueSearchFindsEachRowByAllOfItsText(t *testing.T) {
	s := start(t)
	s.rules(func(r *report.Report) { r.Findings[0].Title = "Pipes `curl` into a shell" })
	s.publish("acme/notes@1", apptest.Held(), lifecycle.Held)
	s.rules(nil)
	s.Admin.Put("/api/v1/publishers/acme/suspension", `{"reason": "Spam."}`).Want(http.StatusNoContent)
	s.publish("acme/notes@2", apptest.Clean(), lifecycle.Held)
	s.wantList("/api/v1/queue?q="+url.QueryEscape("Held acme / notes 1 Pipes curl into a shell Superseded by 2 1 error"), "acme/notes@1")
	s.wantList("/api/v1/queue?q="+url.QueryEscape("notes@2 The publisher is suspended."), "acme/notes@2")
	s.wantList("/api/v1/skills?q="+url.QueryEscape("acme / notes"), "acme/notes@2")
}

func TestADisputeWaitsUntilAModeratorAnswersOrDecides(t *testing.T) {
	s := start(t)
	publisher, moderator := s.User(account.Publisher, "acme"), s.User(account.Moderator)
	r := s.publish("acme/notes@1", apptest.Blocked(), lifecycle.Rejected)
	thread, appeal := findingPath(r, 0)+"/comments", apptest.API("acme/notes@1")+"/appeal"
	publisher.Post(thread, `{"body": " "}`).Want(http.StatusUnprocessableEntity)
	publisher.Post(apptest.API("acme/notes@1")+"/findings/unknown/comments", `{"body": "Which?"}`).Want(http.StatusNotFound)
	s.wantQueue()

	publisher.Post(thread, `{"body": "It is harmless."}`).Want(http.StatusCreated)
	s.wantQueue("acme/notes@1")
	moderator.Post(thread, `{"body": "Why is it encoded?"}`).Want(http.StatusCreated)
	s.wantQueue()
	got := s.rescan("acme/notes@1", nil, lifecycle.Rejected).Thread(r.Findings[0].ID)
	if len(got.Comments) != 2 || got.Comments[0].ByModerator || !got.Comments[1].ByModerator || got.Open {
		t.Errorf("after a rescan the thread is %+v", got)
	}

	publisher.Post(appeal, `{"body": "Please."}`).Want(http.StatusCreated)
	s.wantQueue("acme/notes@1")
	moderator.Decide("acme/notes@1", api.Uphold).Want(http.StatusOK)
	s.wantQueue()
	publisher.Get(apptest.Page("acme/notes@1")).WantText("Rejected by a moderator", "Read it.")
	s.rescan("acme/notes@1", findNothing, lifecycle.Rejected)

	s.publish("acme/fine@1", apptest.Clean(), lifecycle.Approved)
	publisher.Post(apptest.API("acme/fine@1")+"/appeal", `{"body": "Why?"}`).Want(http.StatusConflict)
}

func TestCopiesAreFoundAndStoppedTogether(t *testing.T) {
	s := start(t)
	found := s.publish("one/held@1", apptest.Held(), lifecycle.Held)
	s.publish("two/approved@1", apptest.Held(), lifecycle.Held)
	s.decide("two/approved@1", api.Approve)
	s.publish("three/changed@1", apptest.Held(), lifecycle.Held)
	s.publish("four/innocent@1", apptest.Clean(), lifecycle.Approved)
	all := []string{"three/changed@1", "two/approved@1", "one/held@1"}
	s.wantList("/api/v1/copies?kind=host&value=GET.example.invalid", all...)
	for _, indicator := range found.Findings[0].Indicators {
		s.wantList("/api/v1/copies?limit=2&kind="+string(indicator.Kind)+"&value="+indicator.Value, all...)
	}

	var targets []api.Target
	for _, v := range list[api.Summary](s.Admin, "/api/v1/copies?kind=host&value=get.example.invalid") {
		targets = append(targets, api.Target{Ref: v.Ref, Revision: v.Revision})
	}
	s.decide("three/changed@1", api.Approve)
	rejectAll := func(targets ...api.Target) api.Rejections {
		return apptest.JSON[api.Rejections](s.Admin.Post("/api/v1/rejections",
			`{"reason": "One campaign.", "kind": "host", "value": "get.example.invalid", "versions": `+apptest.Encode(t, targets)+`}`).Want(http.StatusOK))
	}
	outcomes := rejectAll(targets...).Items
	if again := rejectAll(api.Target{Ref: found.Ref}); again.Items[0].Action != "" || *again.Remaining != 1 || outcomes[0].Action != "" || outcomes[1].Action != api.Revoke {
		t.Errorf("after %+v, the same again gives %+v with %d remaining", outcomes, again.Items, *again.Remaining)
	}
	if outcomes[0].Refused == "" || outcomes[1].Status != lifecycle.Revoked || outcomes[2].Status != lifecycle.Rejected {
		t.Errorf("the outcomes are %+v", outcomes)
	}
	s.want("three/changed@1", lifecycle.Approved)
	s.want("four/innocent@1", lifecycle.Approved)
	s.Registry.Want("two/approved@1", "version.held", "version.approved", "version.revoked")
}
