package server_test

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/internal/app/apptest"
	"github.com/skillvet/skillvet/internal/webhook"
)

func feedOf(s *apptest.Service, query string) []webhook.FeedItem {
	return apptest.JSON[webhook.Feed](s.Admin.Get("/api/v1/events?" + query).Want(http.StatusOK)).Items
}

func TestAnEventHasTheReasonAndTheHeadlineFinding(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	r := s.Admin.Publish("acme/notes@1", apptest.Held())
	s.Admin.Decide("acme/notes@1", api.Reject).Want(http.StatusOK)
	f := r.Findings[0]
	headline := webhook.Finding{ID: f.ID, Rule: f.Rule, Category: f.Category, Severity: f.Severity, Title: f.Title, Path: f.Path, Line: f.Line}
	events, feed := s.Registry.Want("acme/notes@1", "version.held", "version.rejected"), feedOf(s, "")
	for i, reason := range []string{r.Reasons[0], "Read it."} {
		for _, got := range []webhook.Version{events[i].Data, feed[i].Data} {
			if got.Reason != reason || got.Headline != f.Title || got.Finding == nil || *got.Finding != headline {
				t.Errorf("event %d is %+v with %+v", i, got, got.Finding)
			}
		}
	}

	r = s.Admin.Publish("other/notes@1", apptest.Held().With("name.txt", "other"))
	s.Admin.Post(apptest.API("other/notes@1")+"/findings/"+r.Findings[0].ID+"/waiver", because).Want(http.StatusOK)
	if got := s.Registry.Want("other/notes@1", "version.held", "version.approved")[1].Data; got.Finding != nil || got.Headline != "" {
		t.Errorf("a waived finding is the headline of %+v", got)
	}
}

func (e *testEndpoint) comments() (comments []webhook.Comment) {
	e.waitUntilCaughtUp()
	for _, call := range e.calls() {
		var event webhook.Event
		if err := json.Unmarshal(call.body, &event); err != nil {
			e.t.Fatal(err)
		}
		if err := e.service.Contract().Webhook(event.Type, call.body); err != nil || !call.signedBy(e.Secret) {
			e.t.Errorf("%s is unsigned, or not as documented: %v", call.body, err)
		}
		if event.Type == webhook.CommentType {
			comments = append(comments, *event.Data.Comment)
		}
	}
	slices.SortFunc(comments, func(a, b webhook.Comment) int { return a.At.Compare(b.At) })
	return comments
}

func TestOnlyThoseWhoAskGetCommentEvents(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t, allowLoopback)
	plain, keen := addEndpoint(t, s, answering(http.StatusOK)), addEndpoint(t, s, answering(http.StatusOK))
	s.Admin.Put(keen.path, `{"comments": true}`).Want(http.StatusOK)
	// A client from before comment events must not switch them off.
	s.Admin.Put(keen.path, fmt.Sprintf(`{"url": %q}`, keen.URL)).Want(http.StatusOK).WantText(`"comments":true`)

	owner, v := s.User(account.Publisher, "acme"), apptest.API("acme/notes@1")
	finding := owner.Publish("acme/notes@1", apptest.Held()).Findings[0].ID
	owner.Post(v+"/findings/"+finding+"/comments", `{"body": "It is ours."}`).Want(http.StatusCreated)
	s.Admin.Post(v+"/appeal", `{"body": "Prove it."}`).Want(http.StatusCreated)
	if got := keen.comments(); len(got) != 2 || got[0].FindingID != finding || got[0].Body != "It is ours." || got[0].ByModerator || got[1].FindingID != "" || !got[1].ByModerator {
		t.Errorf("the endpoint that asked got %+v", got)
	}
	all := feedOf(s, "comments=true")
	if usual := feedOf(s, ""); len(usual) != 1 || len(all) != 3 || all[2].Data.Sequence != usual[0].Data.Sequence {
		t.Errorf("the feed has %+v, and on request %+v", usual, all)
	}
	s.Admin.Post(plain.path+"/replays", `{"since": "2020-01-01T00:00:00Z"}`).WantText(`"queued":1`)
	s.Admin.Post(keen.path+"/replays", `{"since": "2020-01-01T00:00:00Z"}`).WantText(`"queued":3`)
	s.Admin.Post(plain.path+"/replays", fmt.Sprintf(`{"event": %q}`, all[1].ID)).Want(http.StatusConflict).WantText("not_subscribed")
	if got := plain.comments(); len(got) > 0 {
		t.Errorf("the other endpoint got %+v", got)
	}
	s.Registry.Want("acme/notes@1", "version.held")

	had := len(keen.comments())
	s.Admin.Post(keen.path+"/disable", "").Want(http.StatusOK)
	owner.Post(v+"/appeal", `{"body": "Here."}`).Want(http.StatusCreated)
	s.Admin.Put(keen.path, `{"comments": false}`).Want(http.StatusOK)
	s.Admin.Post(keen.path+"/enable", "").Want(http.StatusOK)
	if got := keen.comments(); len(got) != had {
		t.Errorf("after opting out it got %+v", got[had:])
	}

	const operators = "/api/v1/webhooks/1"
	s.Admin.Put(operators, fmt.Sprintf(`{"url": %q, "comments": true}`, keen.URL)).Want(http.StatusConflict)
	s.Admin.Get(operators).WantText(`"comments":false`)
	s.Admin.Put(operators, `{"comments": true}`).Want(http.StatusOK).WantText(`"comments":true`, s.Registry.URL)
	s.Admin.Post("/api/v1/webhooks", fmt.Sprintf(`{"url": %q, "comments": true}`, keen.URL)).WantText(`"comments":true`)
}

func TestASecretInACommentIsMaskedEverywhere(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	r, secret := s.Admin.Publish("acme/notes@1", apptest.Held()), "ghp_"+(rand.Text() + rand.Text())[:36]
	publisher, body := s.User(account.Publisher, "acme"), fmt.Sprintf(`{"body": "Grüße. The key %s is a test key."}`, secret)
	for _, reply := range []apptest.Response{
		publisher.Post(apptest.API(r.String())+"/appeal", body),
		publisher.Post(apptest.API(r.String())+"/findings/"+r.Findings[0].ID+"/comments", body),
		s.Anonymous.Get(r.ReportURL), s.Admin.Get("/api/v1/audit"), s.Admin.Get("/api/v1/events?comments=true"),
	} {
		if reply.WantText("Grüße. The key", "is a test key."); strings.Contains(reply.Body, secret) {
			t.Errorf("the secret is in %.300s", reply.Body)
		}
	}
}
