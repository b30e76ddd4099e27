package server_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/internal/app/apptest"
	"github.com/skillvet/skillvet/internal/webhook"
)

func TestARegistryCatchesUpFromTheFeed(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t, allowLoopback)
	registry, e := s.RegistryToken(account.Events), addEndpoint(t, s, answering(http.StatusOK))
	read := func(cursor string) webhook.Feed {
		return apptest.JSON[webhook.Feed](registry.Get("/api/v1/events?limit=2&cursor=" + cursor).Want(http.StatusOK))
	}
	start := read("")
	s.Admin.Publish("acme/a@1", apptest.Clean())
	s.Admin.Post(e.path+"/tests", "").Want(http.StatusOK)
	s.Admin.Publish("acme/b@1", apptest.Held())
	s.Admin.Decide("acme/a@1", api.Revoke).Want(http.StatusOK)

	first := read(start.Resume)
	second := read(first.Next)
	end := read(second.Resume)
	var types []string
	e.waitUntilCaughtUp()
	for _, item := range slices.Concat(start.Items, first.Items, second.Items, end.Items) {
		types = append(types, item.Type)
		if !slices.ContainsFunc(e.calls(), func(call hookCall) bool {
			return call.id() == item.ID && string(call.body) == apptest.Encode(t, item.Event)
		}) {
			t.Errorf("no webhook was %+v", item)
		}
	}
	if want := []string{"version.approved", "version.held", "version.revoked"}; !slices.Equal(types, want) {
		t.Errorf("the feed has %v, want %v", types, want)
	}
	if second.Next != "" || end.Resume != second.Resume {
		t.Errorf("the feed ends with %+v and %+v", second, end)
	}
	for _, cursor := range []string{"x", "-1", "999"} {
		registry.Get("/api/v1/events?cursor=" + cursor).Want(http.StatusUnprocessableEntity)
	}
}

func TestVersionsByDigest(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	registry := s.RegistryToken(account.Events)
	digest := s.Admin.Upload("acme/a@1", apptest.Clean()).Digest
	s.Admin.Upload("acme/a@2", apptest.Held())
	s.Admin.Upload("other/b@7", apptest.Clean())

	path := "/api/v1/digests/" + digest + "/versions"
	first := apptest.JSON[api.Page[api.Summary]](registry.Get(path + "?limit=1").Want(http.StatusOK))
	second := apptest.JSON[api.Page[api.Summary]](registry.Get(path + "?cursor=" + first.Next).Want(http.StatusOK))
	if all := slices.Concat(first.Items, second.Items); len(all) != 2 || all[0].String() != "other/b@7" || all[1].String() != "acme/a@1" {
		t.Errorf("got %+v", all)
	}
	registry.Get(strings.Replace(path, ":", "%3A", 1)).WantText(`"other"`)
	registry.Get("/api/v1/digests/sha256:" + strings.Repeat("0", 64) + "/versions").WantText(`"items":[]`)
	registry.Get("/api/v1/digests/sha256:abc/versions").Want(http.StatusUnprocessableEntity)
	for _, other := range []*apptest.Client{s.User(account.Publisher, "acme"), s.User(account.Moderator), s.RegistryToken(account.Read)} {
		other.Get(path).Want(http.StatusForbidden)
		other.Get("/api/v1/events").Want(http.StatusForbidden)
	}
}
