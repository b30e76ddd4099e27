package jobs_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/internal/app/apptest"
	"github.com/skillvet/skillvet/internal/store"
	"github.com/skillvet/skillvet/internal/vetting/lifecycle"
)

func importAs(c *apptest.Client, ref, query string, files apptest.Files) apptest.Response {
	return c.Put(apptest.API(ref)+"?"+query, string(files.Zip()))
}

func TestASlowImportOfManyPublishersLeavesRoomForALiveUpload(t *testing.T) {
	t.Parallel()
	s, scanner := startStuck(t)
	for n := range 12 {
		importAs(s.Admin, fmt.Sprintf("old%d/notes@1", n), "import=true", apptest.Clean().With("slow.txt", "")).Want(http.StatusAccepted)
	}
	apptest.Eventually(t, "the import's scans to start", func() bool { return scanner.stuck.Load() == 2 })
	wantStatus(t, s.Admin.Publish("old0/live@1", apptest.Clean()), lifecycle.Approved)
}

func TestALiveUploadIsScannedAndDeliveredBeforeAnImport(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t, func(o *apptest.Options) { o.NoWorkers = true })
	const imported = 25
	for n := range imported {
		importAs(s.Admin, fmt.Sprintf("acme/old%d@1", n), "import=true", apptest.Clean()).Want(http.StatusAccepted)
	}
	s.Admin.Upload("acme/live@1", apptest.Clean())
	var first, priority int64
	const next = "SELECT (args ->> 'version_id')::bigint, priority FROM river_job WHERE kind = 'scan' ORDER BY priority, id LIMIT 1"
	if err := s.Pool.QueryRow(t.Context(), next).Scan(&first, &priority); err != nil || first != imported+1 || priority != 1 {
		t.Errorf("version %d is scanned first, at priority %d (%v)", first, priority, err)
	}

	for _, id := range []int64{1, imported + 1} {
		if err := s.Intake.Scan(t.Context(), id); err != nil {
			t.Fatal(err)
		}
	}
	s.Admin.Decide("acme/old0@1", api.Revoke).Want(http.StatusOK)
	var endpoint int64
	if err := s.Pool.QueryRow(t.Context(), "SELECT id FROM webhook_endpoints").Scan(&endpoint); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"version.approved of 26", "version.revoked of 1", "version.approved of 1"} {
		claim, err := store.New(s.Pool).ClaimDelivery(t.Context(), endpoint, 60)
		if err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprint(claim.Event.Type, " of ", *claim.Event.VersionID); got != want {
			t.Errorf("delivered %s, want %s", got, want)
		}
	}
}

func TestOnlyAnOperatorGivesADateAndAnOldOneDisplacesNothing(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t, func(o *apptest.Options) { o.NoWorkers = true })
	const old = "uploaded_at=2024-01-01T00:00:00Z"
	publisher := s.User(account.Publisher, "acme")
	importAs(publisher, "acme/notes@2", old, apptest.Clean()).Want(http.StatusForbidden)
	if own := apptest.JSON[api.Summary](importAs(publisher, "acme/notes@2", "import=true", apptest.Clean()).Want(http.StatusAccepted)); own.ImportedAt != nil {
		t.Error("a publisher got the imports' share of the scans")
	}
	registry := s.RegistryToken(account.Upload)
	for _, date := range []string{"yesterday", "2999-01-01T00:00:00Z", "1970-01-01T00:00:00Z"} {
		importAs(registry, "acme/notes@1", "uploaded_at="+date, apptest.Clean()).Want(http.StatusUnprocessableEntity).WantText("bad_date")
	}
	importAs(registry, "acme/notes@1", old, apptest.Clean()).Want(http.StatusAccepted)
	s.Admin.Get("/api/v1/skills").WantText(`"version":"2"`)
	s.Admin.Get("/api/v1/audit").WantText("imported with the date 2024-01-01")
}
