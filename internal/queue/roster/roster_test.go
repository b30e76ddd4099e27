package roster

import (
	"context"
	"slices"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/rivertype"

	"github.com/skillvet/skillvet/internal/postgres/pgtest"
	"github.com/skillvet/skillvet/migrations"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestOnlyUnclaimedJobsAreRescued(t *testing.T) {
	ctx := t.Context()
	pool, err := pgxpool.New(ctx, pgtest.NewDatabase(t))
	check(t, err)
	defer pool.Close()
	check(t, migrations.Up(ctx, pool))
	conn, err := pgx.Connect(ctx, pool.Config().ConnString())
	check(t, err)
	defer conn.Close(ctx)
	_, err = pool.Exec(ctx, `
		INSERT INTO river_job (id, kind, args, state, attempt, max_attempts, attempted_at) VALUES
			(1, 'mine',        '{}', 'running', 1, 3, now() - interval '1 hour'),
			(2, 'theirs',      '{}', 'running', 1, 3, now() - interval '1 hour'),
			(3, 'just begun',  '{}', 'running', 1, 3, now()),
			(4, 'dead worker', '{}', 'running', 1, 3, now() - interval '1 minute'),
			(5, 'forgotten',   '{}', 'running', 1, 3, now() - interval '1 minute'),
			(6, 'last try',    '{}', 'running', 3, 3, now() - interval '1 minute');
		INSERT INTO workers (name, job_ids, seen_at) VALUES ('alive', '{2}', now()), ('dead', '{4,6}', now() - interval '1 minute')`)
	check(t, err)
	member := NewMember(pool)
	expect := func(mayRescue bool, want ...string) {
		t.Helper()
		check(t, member.beat(ctx, conn, mayRescue))
		rows, _ := pool.Query(ctx, "SELECT kind || ' ' || state FROM river_job WHERE state <> 'running' ORDER BY id")
		got, err := pgx.CollectRows(rows, pgx.RowTo[string])
		check(t, err)
		if !slices.Equal(got, want) {
			t.Fatalf("rescued %q, want %q", got, want)
		}
	}

	lost := []string{"dead worker available", "forgotten available", "last try discarded"}
	check(t, member.Work(ctx, &rivertype.JobRow{ID: 1}, func(context.Context) error {
		expect(false)
		expect(true, lost...)
		return nil
	}))
	// River gets one beat in which to record the outcome.
	expect(true, lost...)
	expect(true, append([]string{"mine available"}, lost...)...)

	client, err := river.NewClient(riverpgxv5.New(pool), &river.Config{})
	check(t, err)
	job, err := client.JobGet(ctx, 4)
	check(t, err)
	if len(job.Errors) != 1 || job.Errors[0].Error != "its worker was lost" {
		t.Errorf("River reads the errors as %+v", job.Errors)
	}
	state, err := Read(ctx, pool)
	check(t, err)
	if q := state.Queues[0]; q.Ready != 3 || q.Running != 2 || q.Discarded != 1 || len(state.Workers) != 3 || state.Troubled[0].Kind != "last try" {
		t.Errorf("state: %+v", state)
	}
}
