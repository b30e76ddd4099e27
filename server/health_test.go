package server_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/skillvet/skillvet/internal/app/apptest"
	"github.com/skillvet/skillvet/internal/webhook"
)

func TestAnEndpointIsFailingAfterItsTestFailed(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t, allowLoopback)
	e := addEndpoint(t, s, answering(http.StatusInternalServerError))
	s.Admin.Post(e.path+"/tests", "").Want(http.StatusOK)
	s.Admin.Post(e.path+"/enable", "").Want(http.StatusOK)
	if now := e.now(); now.Health != webhook.Failing || !strings.Contains(now.LastError, "500") {
		t.Errorf("after a failed test it is %+v", now)
	}
	s.Admin.Get(strings.TrimPrefix(e.path, "/api/v1")).WantText("The latest test failed")
	e.answerWith(answering(http.StatusOK))
	s.Admin.Post(e.path+"/tests", "").Want(http.StatusOK)
	if now := e.now(); now.Health != webhook.Healthy {
		t.Errorf("after a test that passed it is %+v", now)
	}
}

func TestAFullDiskIsNamedAndIsNotReady(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t, func(o *apptest.Options) { o.NoWorkers = true })
	run := func(statement string) {
		if _, err := s.Pool.Exec(t.Context(), statement); err != nil {
			t.Fatal(err)
		}
	}
	// The trigger raises what PostgreSQL does when it cannot extend the table.
	run(`CREATE FUNCTION no_space() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE disk_full; END $$;
		CREATE TRIGGER no_space BEFORE INSERT ON archives EXECUTE FUNCTION no_space()`)
	s.Admin.Put(apptest.API("acme/notes@1"), string(apptest.Clean().Zip())).Want(http.StatusServiceUnavailable).WantText("disk is full")
	s.Anonymous.Get("/readyz").Want(http.StatusServiceUnavailable).WantText("disk is full")
	s.Admin.Get("/api/v1/skills").Want(http.StatusOK)

	run(`DROP TRIGGER no_space ON archives`)
	s.Anonymous.Get("/readyz").Want(http.StatusOK)
	run(`DO $$ BEGIN ASSERT NOT EXISTS (SELECT FROM archives), 'the trial write was kept'; END $$`)

	// Hosted databases turn read-only instead.
	run(`DO $$ BEGIN EXECUTE format('ALTER DATABASE %I SET default_transaction_read_only = on', current_database()); END $$`)
	s.Pool.Reset()
	s.Anonymous.Get("/readyz").Want(http.StatusServiceUnavailable).WantText("read-only")
	s.Admin.Put(apptest.API("acme/notes@1"), string(apptest.Clean().Zip())).Want(http.StatusServiceUnavailable).WantText("read-only")
}
