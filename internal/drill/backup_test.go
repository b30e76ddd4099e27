package drill

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/skillvet/skillvet/internal/postgres/pgtest"
)

// TestBackupAndRestore follows docs/operations.md, from one database server to another.
func TestBackupAndRestore(t *testing.T) {
	site, ctx := setup(t), t.Context()
	server, worker := mustStart(t, site, "serve", "--no-workers"), mustStart(t, site, "worker")
	site.receiver.setMode(failing)
	held := vet(t, server, 3)
	check(t, worker.terminate(ctx))
	queued, want := typicalSkill(7)
	check(t, server.upload(ctx, nameVersion("acme", 7), queued))
	dump := filepath.Join(site.dir, "skillvet.dump")
	check(t, pgtest.Tool(t, site.databaseURL, "pg_dump", "--format=custom", "--file="+dump).Run())

	dir := filepath.Join(site.dir, "new")
	check(t, os.Mkdir(dir, 0o755))
	fresh, err := NewSite(ctx, site.binary, dir, false)
	check(t, err)
	defer func() { check(t, fresh.Close()) }()
	empty := mustStart(t, fresh, "serve", "--no-workers")
	check(t, pgtest.Tool(t, fresh.databaseURL, "pg_restore", "--clean", "--if-exists", "--no-owner", "--single-transaction", dump).Run())
	check(t, empty.terminate(ctx))

	restored := mustStart(t, fresh, "serve")
	mustGet(t, restored, strings.TrimPrefix(held.ReportURL, server.url))
	if source := mustGet(t, restored, nameVersion("acme", 3).path()+"/source"); !strings.Contains(string(source.body), installer) {
		t.Errorf("the archive did not come back: %s", source)
	}
	if got := decided(t, restored, nameVersion("acme", 7)); got.Status != want {
		t.Errorf("the version that was queued is %s, want %s", got.Status, want)
	}
	vet(t, restored, 0)
	// The first of the three had never been delivered.
	check(t, fresh.receiver.await(ctx, 3, patience))
}
