//go:build unix

package postgres

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	embedded "github.com/fergusstrange/embedded-postgres/v2"
	"github.com/jackc/pgx/v5"

	"github.com/skillvet/skillvet/internal/postgres/loopback"
)

const ownerVariable = "POSTGRES_TEST_OWN_DIR"

// TestMain doubles as a process that owns a server until it is killed.
func TestMain(m *testing.M) {
	dir := os.Getenv(ownerVariable)
	if dir == "" {
		os.Exit(m.Run())
	}
	server, err := StartDisposable(context.Background(), dir)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	fmt.Println(server.URL())
	_, _ = io.Copy(io.Discard, os.Stdin)
}

func execute(ctx context.Context, address, statement string) error {
	conn, err := pgx.Connect(ctx, address)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	_, err = conn.Exec(ctx, statement)
	return err
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Fatalf("got error %v, want one that says %q", err, part)
		}
	}
}

func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(pollInterval) {
		if time.Now().After(deadline) {
			t.Fatalf("timed out waiting until %s", what)
		}
	}
}

// emptyMirror is a source with nothing installed and nothing to download.
func emptyMirror(t *testing.T) source {
	mirror := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(mirror.Close)
	return source{download: embedded.DownloadProvider{BaseURL: mirror.URL, CacheDir: t.TempDir()}}
}

func TestLifecycle(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	// Like /root, the folder above the data directory lets no other account in.
	closed := filepath.Join(t.TempDir(), "closed home")
	check(t, os.Mkdir(closed, 0o700))
	dir := filepath.Join(closed, "data")
	check(t, os.MkdirAll(filepath.Join(dir, "postgres", "unfinished", "left-by-a-killed-initdb"), 0o700))
	if os.Geteuid() == 0 {
		account, err := accountFor(filepath.Join(dir, "postgres"))
		check(t, err)
		if account.Uid == 0 {
			t.Fatal("PostgreSQL would run as root")
		}
	}
	server, err := StartDisposable(ctx, dir)
	check(t, err)
	t.Cleanup(func() { check(t, server.Stop()) })
	address := server.URL()
	check(t, execute(ctx, address, "CREATE TABLE kept ()"))

	t.Run("needs its password", func(t *testing.T) {
		guess, err := url.Parse(address)
		check(t, err)
		guess.User = url.UserPassword(role, "postgres")
		wantError(t, execute(ctx, guess.String(), "SELECT 1"), "password authentication failed")
		info, err := os.Stat(filepath.Join(dir, "postgres.url"))
		check(t, err)
		if info.Mode().Perm() != 0o600 {
			t.Errorf("postgres.url has mode %v", info.Mode())
		}
	})
	t.Run("refuses a second owner", func(t *testing.T) {
		_, err := StartDisposable(ctx, dir)
		wantError(t, err, "another skillvet", dir)
		check(t, execute(ctx, address, "TABLE kept"))
	})
	t.Run("comes back when killed", func(t *testing.T) {
		killed := server.PID()
		check(t, syscall.Kill(killed, syscall.SIGKILL))
		eventually(t, "a new server answers", func() bool {
			return server.PID() != killed && execute(ctx, address, "TABLE kept") == nil
		})
	})
	check(t, server.Stop())
	// Otherwise another test's connection could be given the port meanwhile.
	port, err := loopback.Reserve(server.port.Address.Port())
	check(t, err)
	defer port.Release()

	t.Run("leaves another version's data alone", func(t *testing.T) {
		_, err := start(ctx, dir, options{source: emptyMirror(t)})
		wantError(t, err, "the data was made by PostgreSQL", "install")
	})
	t.Run("names a lost password file", func(t *testing.T) {
		file := filepath.Join(dir, "postgres.url")
		check(t, os.Rename(file, file+".away"))
		_, err := StartDisposable(ctx, dir)
		wantError(t, err, "postgres.url", "missing")
		check(t, os.Rename(file+".away", file))
	})
	t.Run("keeps its data and address", func(t *testing.T) {
		if runtime.GOOS == "linux" {
			// After a reboot the recorded process ID can belong to anything.
			check(t, os.WriteFile(server.cluster.path("postmaster.pid"), []byte(strconv.Itoa(os.Getpid())+"\n"), 0o600))
		}
		again, err := StartDisposable(ctx, dir)
		check(t, err)
		defer func() { check(t, again.Stop()) }()
		check(t, execute(ctx, address, "TABLE kept"))
	})
}

func TestPortTakenWhileStarting(t *testing.T) {
	t.Parallel()
	server, err := prepare(t.Context(), t.TempDir(), options{disposable: true, source: systemSource()})
	check(t, err)
	taken := server.address.Host
	stranger, err := net.Listen("tcp", taken)
	check(t, err)
	defer stranger.Close()
	var contacted atomic.Bool
	go func() {
		for conn, err := stranger.Accept(); err == nil; conn, err = stranger.Accept() {
			contacted.Store(true)
			conn.Close()
		}
	}()

	check(t, server.run(t.Context()))
	defer func() { check(t, server.Stop()) }()
	recorded, err := recordedAddress(server.addressPath, true)
	check(t, err)
	if recorded.Host == taken || recorded.String() != server.URL() {
		t.Errorf("%s was taken; postgres.url has %s and the server %s", taken, recorded.Host, server.address.Host)
	}
	check(t, execute(t.Context(), recorded.String(), "SELECT 1"))
	if contacted.Load() {
		t.Error("the program that took the port was taken for the database")
	}
}

func TestOtherFailuresKeepThePort(t *testing.T) {
	t.Parallel()
	server, err := prepare(t.Context(), t.TempDir(), options{disposable: true, source: systemSource()})
	check(t, err)
	defer func() { check(t, server.release()) }()
	before := server.address.Host
	check(t, os.WriteFile(server.cluster.path("postgresql.conf"), []byte("no_such_setting = 1\n"), 0o600))
	wantError(t, server.run(t.Context()), "stopped while starting", "no_such_setting")
	if server.address.Host != before {
		t.Errorf("the address moved from %s to %s", before, server.address.Host)
	}
}

// startOwner runs a server in another process, which is an ordinary user's even if the test is root's.
func startOwner(t *testing.T, base string) (*exec.Cmd, string) {
	cmd := exec.Command(filepath.Join(base, "owner"))
	cmd.Dir, cmd.Stderr = base, os.Stderr
	cmd.Env = append(os.Environ(), ownerVariable+"=data")
	if os.Geteuid() == 0 {
		account, err := accountFor(base)
		check(t, err)
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: account}
	}
	_, err := cmd.StdinPipe()
	check(t, err)
	output, err := cmd.StdoutPipe()
	check(t, err)
	check(t, cmd.Start())
	address, err := bufio.NewReader(output).ReadString('\n')
	check(t, err)
	return cmd, strings.TrimSpace(address)
}

func TestOrdinaryUserStartsAgainAfterKill(t *testing.T) {
	t.Parallel()
	base, err := os.MkdirTemp("", "skillvet-owner-")
	check(t, err)
	defer os.RemoveAll(base)
	self, err := os.ReadFile(os.Args[0])
	check(t, err)
	// A fork in another test would hold the copy open for writing, and it could not be run.
	syscall.ForkLock.RLock()
	err = os.WriteFile(filepath.Join(base, "owner"), self, 0o755)
	syscall.ForkLock.RUnlock()
	check(t, err)

	for _, statement := range []string{"CREATE TABLE kept ()", "TABLE kept"} {
		owner, address := startOwner(t, base)
		err := execute(t.Context(), address, statement)
		check(t, owner.Process.Kill())
		wantError(t, owner.Wait(), "killed")
		check(t, err)
	}
	left := &cluster{home: filepath.Join(base, "data", "postgres")}
	if runtime.GOOS == "linux" {
		eventually(t, "the server has followed its owner", func() bool { return left.recordedPID() == 0 })
	}
	check(t, left.awaitVacant(t.Context()))
}

func TestNothingInstalled(t *testing.T) {
	t.Parallel()
	_, err := start(t.Context(), t.TempDir(), options{source: emptyMirror(t)})
	wantError(t, err, "PostgreSQL is not installed", "HTTP 404", "DATABASE_URL", installCommand(anyMajor))
}
