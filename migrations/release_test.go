package migrations_test

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/internal/app/apptest"
	"github.com/skillvet/skillvet/internal/vetting/lifecycle"
)

// recording is what a release answered, just before its database was dumped.
type recording struct {
	// Tokens are the secrets of the dump's API tokens, without their prefix.
	Tokens map[string]string
	// Replies are by path under /api/v1.
	Replies map[string]json.RawMessage
}

// openRelease runs this build on a database that a released one made.
func openRelease(t *testing.T, schema string) (*apptest.Service, recording) {
	t.Parallel()
	var recorded recording
	if err := json.Unmarshal(must(os.ReadFile("testdata/"+schema+".json")), &recorded); err != nil {
		t.Fatal(err)
	}
	databaseURL := upgrade(t, "testdata/"+schema+".sql")
	return apptest.Start(t, func(o *apptest.Options) {
		o.DatabaseURL, o.PublicURL, o.WebhookURL, o.NoWorkers = databaseURL, "https://vet.example.invalid", "", true
	}), recorded
}

// lost lists the values in was that now lacks. A reply may gain fields.
func lost(path string, was, now json.RawMessage) (differences []string) {
	var oldFields, newFields map[string]json.RawMessage
	var oldItems, newItems []json.RawMessage
	var oldText, newText string
	switch {
	case json.Unmarshal(was, &oldFields) == nil && json.Unmarshal(now, &newFields) == nil:
		delete(oldFields, "release") // Advice, which is worded on each request.
		for name, value := range oldFields {
			differences = append(differences, lost(path+"."+name, value, newFields[name])...)
		}
	case json.Unmarshal(was, &oldItems) == nil && json.Unmarshal(now, &newItems) == nil && len(oldItems) == len(newItems):
		for i, item := range oldItems {
			differences = append(differences, lost(fmt.Sprintf("%s[%d]", path, i), item, newItems[i])...)
		}
	case json.Unmarshal(was, &oldText) == nil && json.Unmarshal(now, &newText) == nil && sameText(oldText, newText):
	case !bytes.Equal(was, now):
		differences = append(differences, fmt.Sprintf("%s was %.200s, and is %.200s", path, was, now))
	}
	return differences
}

// sameText allows for a time that is given in another zone.
func sameText(a, b string) bool {
	timeA, errA := time.Parse(time.RFC3339, a)
	timeB, errB := time.Parse(time.RFC3339, b)
	return a == b || errA == nil && errB == nil && timeA.Equal(timeB)
}

func TestTheReleasesDatabaseGivesTheSameAnswers(t *testing.T) {
	s, recorded := openRelease(t, "schema-00023")
	archives := 0
	for path, was := range recorded.Replies {
		reply := s.Admin.Get("/api/v1" + path).Want(http.StatusOK)
		for _, difference := range lost(path, was, json.RawMessage(reply.Body)) {
			t.Error(difference)
		}
		if !strings.Contains(path, "/versions/") {
			continue
		}
		v := apptest.JSON[api.Report](reply)
		s.Anonymous.Get(strings.TrimPrefix(v.ReportURL, s.Config.PublicURL)).Want(http.StatusOK).WantText(v.Digest)
		s.Admin.Get(path + "/review").Want(http.StatusOK)
		// A download is audited, so it waits until the log has been compared.
		defer func() {
			data := s.Admin.Get("/api/v1" + path + "/archive").Want(http.StatusOK).Body
			if got := fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(data))); got != v.Digest {
				t.Errorf("the archive of %s has the digest %s, want %s", v.Ref, got, v.Digest)
			}
		}()
		archives++
	}
	if archives != 7 {
		t.Errorf("checked %d archives, want 7", archives)
	}
}

func TestTheReleasesCredentialsAndWaiversGoOnWorking(t *testing.T) {
	s, recorded := openRelease(t, "schema-00023")
	s.StartWorkers()
	bearer := func(name string) *apptest.Client { return s.Bearer("skv_" + recorded.Tokens[name]) }

	s.Anonymous.Form("/sign-in", url.Values{"email": {"publisher@example.invalid"}, "password": {apptest.Password}}).Want(http.StatusSeeOther)
	bearer("revoked").Get("/api/v1/skills").Want(http.StatusUnauthorized)
	bearer("publisher").Get(apptest.API("other/plain@1")).Want(http.StatusNotFound)
	bearer("publisher").Publish("acme/fresh@1", apptest.Clean())
	bearer("registry").Get("/api/v1/events").Want(http.StatusOK)
	bearer("moderator").Decide("acme/dropper@1", api.Uphold).Want(http.StatusOK)

	// A new policy judges every stored scan again, with the stored waivers.
	s.Admin.Put("/api/v1/policy", "{}").Want(http.StatusAccepted)
	apptest.Eventually(t, "the policy to be applied", func() bool {
		return apptest.JSON[api.Page[api.Sweep]](s.Admin.Get("/api/v1/rescans")).Items[0].FinishedAt != nil
	})
	if got := s.Admin.Report("acme/notes@2"); got.Status != lifecycle.Approved || got.Flagged || !got.Findings[0].Waived {
		t.Errorf("the waiver no longer counts: %+v", got.Summary)
	}
	if got := s.Admin.Report("other/lure@1"); got.Status != lifecycle.Revoked {
		t.Errorf("what only the release's policy had approved is %s", got.Status)
	}

	// The makers of tokens and invitations come from the audit log.
	s.Admin.Get("/api/v1/tokens").WantText(`"created_by":"admin@example.invalid #1"`, `"created_by":"publisher@example.invalid #3"`)
	s.Admin.Get("/api/v1/invitations").WantText(`"email":"invited@example.invalid"`, `"created_by":"admin@example.invalid #1"`)
	s.User(account.Admin)
	s.Admin.Send(http.MethodPatch, "/api/v1/users/1", `{"disabled": true}`, nil).Want(http.StatusNoContent)
	s.Admin.Get("/api/v1/invitations").WantText(`"items":[]`)
}

func TestTheReleasesVersionsAreIndexedForIndicatorsAndSearch(t *testing.T) {
	s, _ := openRelease(t, "schema-00023")
	before := s.Admin.Report("acme/notes@2")
	var host string
	for _, capability := range before.Capabilities {
		if capability.Kind == "host" {
			host = capability.Value
		}
	}
	search := func(value string) api.Copies {
		return apptest.JSON[api.Copies](s.Admin.Get("/api/v1/copies?value=" + value).Want(http.StatusOK))
	}
	if found := search(before.Digest); found.Unindexed == 0 || len(found.Items) > 0 {
		t.Fatalf("before the backfill, got %+v", found)
	}
	// The entry is older than the index, and one archive is gone.
	s.Admin.Post("/api/v1/indicators", `{"value": "`+host+`", "action": "block", "reason": "Taken over."}`).Want(http.StatusCreated)
	untouched := s.Admin.Report("other/plain@1")
	must(s.Pool.Exec(t.Context(), "DELETE FROM archives WHERE digest = $1", untouched.Digest))
	s.StartWorkers()
	apptest.Eventually(t, "the backfill", func() bool { return search(host).Unindexed == 0 })

	if after := s.Admin.Report("acme/notes@2"); after.Status != lifecycle.Revoked || len(after.Scans) != len(before.Scans) || after.RuleSet != before.RuleSet {
		t.Errorf("got %+v with the scans %+v", after.Summary, after.Scans)
	}
	if len(search(before.Digest).Items) == 0 || len(search(untouched.Coverage[0].SHA256).Items) == 0 {
		t.Error("a stored version is not found by its digest")
	}
	if after := s.Admin.Report("other/plain@1"); after.Revision != untouched.Revision {
		t.Errorf("indexing changed %+v", after.Summary)
	}
}
