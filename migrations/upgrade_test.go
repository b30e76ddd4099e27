package migrations_test

import (
	"net/http"
	"net/url"
	"os"
	"slices"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/skillvet/skillvet/internal/app/apptest"
	"github.com/skillvet/skillvet/internal/postgres/pgtest"
	"github.com/skillvet/skillvet/internal/vetting/history"
	"github.com/skillvet/skillvet/internal/vetting/lifecycle"
	"github.com/skillvet/skillvet/migrations"
)

func TestMain(m *testing.M) { os.Exit(apptest.Main(m)) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func open(t *testing.T, databaseURL string) *pgxpool.Pool {
	pool := must(pgxpool.New(t.Context(), databaseURL))
	t.Cleanup(pool.Close)
	return pool
}

func list(t *testing.T, pool *pgxpool.Pool, query string) []string {
	return must(pgx.CollectRows(must(pool.Query(t.Context(), query)), pgx.RowTo[string]))
}

const (
	schemaQuery = `
		SELECT concat_ws(' ', table_name, column_name, udt_name, is_nullable, column_default)
		FROM information_schema.columns WHERE table_schema = 'public'
		UNION SELECT conrelid::regclass || ' ' || conname FROM pg_constraint WHERE connamespace = 'public'::regnamespace
		UNION SELECT indexname FROM pg_indexes WHERE schemaname = 'public'`
	rowsQuery = `
		SELECT tablename || ' ' || (xpath('//n/text()', query_to_xml(format('SELECT count(*) n FROM %I', tablename), false, true, '')))[1]
		FROM pg_tables WHERE schemaname = 'public' AND tablename NOT IN ('goose_db_version', 'river_migration')`
)

func wantAll(t *testing.T, complaint string, got, want []string) {
	t.Helper()
	for _, item := range want {
		if !slices.Contains(got, item) {
			t.Errorf("%s: %s", complaint, item)
		}
	}
}

// upgrade restores a dump and migrates it. It must keep every row, and end up with a new database's schema.
func upgrade(t *testing.T, dump string) (databaseURL string) {
	databaseURL = pgtest.NewDatabase(t)
	// The dump clears its connection's search path, so it gets a pool of its own.
	must(open(t, databaseURL).Exec(t.Context(), string(must(os.ReadFile(dump)))))
	old, fresh := open(t, databaseURL), open(t, pgtest.NewDatabase(t))
	before := list(t, old, rowsQuery)
	for _, pool := range []*pgxpool.Pool{old, fresh} {
		if err := migrations.Up(t.Context(), pool); err != nil {
			t.Fatal(err)
		}
	}
	wantAll(t, "a table no longer has its count of rows", list(t, old, rowsQuery), before)
	const edited = "an applied migration was edited (add a new one), so "
	wantAll(t, edited+"an upgraded database lacks", list(t, old, schemaQuery), list(t, fresh, schemaQuery))
	wantAll(t, edited+"a new database lacks", list(t, fresh, schemaQuery), list(t, old, schemaQuery))
	return databaseURL
}

// This dump has model reviews, and a scan that is still queued.
func TestADumpOfTheFirstSchemaMigratesWhole(t *testing.T) {
	databaseURL := upgrade(t, "testdata/first-schema.sql")
	s := apptest.Start(t, func(o *apptest.Options) { o.DatabaseURL = databaseURL })
	for ref, want := range map[string]lifecycle.Status{
		"acme/notes@1": lifecycle.Approved, "acme/notes@2": lifecycle.Approved, "acme/notes@3": lifecycle.Revoked,
		"acme/dropper@1": lifecycle.Rejected, "acme/steering@1": lifecycle.Held, "acme/queued@1": lifecycle.Approved,
	} {
		if got := s.Admin.Report(ref); got.Status != want {
			t.Errorf("%s is %s, want %s", ref, got.Status, want)
		}
		s.Admin.Get(apptest.Page(ref) + "/review").Want(http.StatusOK)
		s.Admin.Get(apptest.API(ref) + "/source").Want(http.StatusOK).WantText("Tidies meeting notes")
	}
	if f := s.Admin.Report("acme/notes@2").Findings[0]; !f.Waived || f.History != history.Unchanged {
		t.Errorf("the finding lost its waiver or history: %+v", f)
	}
	s.Admin.Get(apptest.API("acme/dropper@1")).WantText("It is only a test.")
	s.Admin.Get("/api/v1/policy").WantText(`"continue"`)
	s.Anonymous.Form("/sign-in", url.Values{"email": {"publisher1@example.invalid"}, "password": {apptest.Password}}).Want(http.StatusSeeOther)
	s.Registry.Want("acme/queued@1", "version.approved")
	// The identity columns go on from where they were.
	s.Admin.Publish("acme/notes@4", apptest.Clean())
}
