// Package pgtest gives each test its own database on a real PostgreSQL server,
// which the test binary starts when a test first asks for one.
package pgtest

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/skillvet/skillvet/internal/postgres"
)

var (
	inMain    bool
	dataDir   string
	server    *postgres.Server
	databases atomic.Int64

	startServer = sync.OnceValue(func() (err error) {
		if !inMain {
			return errors.New("TestMain must call pgtest.Main, which stops the server afterwards")
		}
		if dataDir, err = os.MkdirTemp("", "skillvet-pgtest-"); err != nil {
			return err
		}
		server, err = postgres.StartDisposable(context.Background(), dataDir)
		return err
	})
)

// Main runs a package's tests, removes the server and returns the exit code.
// Call it from TestMain.
func Main(m *testing.M) int {
	inMain = true
	code := m.Run()
	var err error
	if server != nil {
		err = server.Stop()
	}
	if err := errors.Join(err, os.RemoveAll(dataDir)); err != nil {
		fmt.Fprintln(os.Stderr, "pgtest:", err)
	}
	return code
}

// NewDatabase returns the URL of an empty database, which is dropped when the test ends.
func NewDatabase(t testing.TB) string {
	t.Helper()
	if err := startServer(); err != nil {
		t.Fatalf("start PostgreSQL: %v", err)
	}
	name := fmt.Sprintf("test_%d", databases.Add(1))
	administer(t, "CREATE DATABASE "+name)
	t.Cleanup(func() { administer(t, "DROP DATABASE "+name+" WITH (FORCE)") })
	address, err := url.Parse(server.URL())
	if err != nil {
		t.Fatal(err)
	}
	address.Path = "/" + name
	return address.String()
}

func administer(t testing.TB, statement string) {
	t.Helper()
	// The test's own context has ended by the time that it cleans up.
	ctx := context.Background()
	conn, err := pgx.Connect(ctx, server.URL())
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close(ctx)
	if _, err := conn.Exec(ctx, statement); err != nil {
		t.Fatalf("%s: %v", statement, err)
	}
}

// Tool returns a command for a client program, such as pg_dump, of the same
// version as the server at databaseURL.
func Tool(t testing.TB, databaseURL, name string, args ...string) *exec.Cmd {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), databaseURL)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close(t.Context())
	var dir string
	if err := conn.QueryRow(t.Context(), "SELECT setting FROM pg_config WHERE name = 'BINDIR'").Scan(&dir); err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), filepath.Join(dir, name), append(args, "--dbname="+databaseURL)...)
	if _, err := os.Stat(cmd.Path); err != nil && os.Getenv("CI") == "" {
		t.Skipf("this PostgreSQL comes without %s", name)
	}
	cmd.Stderr = t.Output()
	return cmd
}
