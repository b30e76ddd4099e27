//go:build unix

package postgres

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"os"
	"path/filepath"
	"sync"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/skillvet/skillvet/internal/postgres/loopback"
)

const (
	role     = "skillvet"
	database = "skillvet"
	// startTimeout leaves room for recovery after a crash.
	startTimeout = 5 * time.Minute
	stopTimeout  = time.Minute
	pollInterval = 25 * time.Millisecond
	maxLogBytes  = 16 << 20
	maxPortMoves = 3
)

var errStoppedEarly = errors.New("PostgreSQL stopped while starting")

// Server is a running PostgreSQL server. It is restarted if it dies, and it
// ends with the process that started it.
type Server struct {
	cluster     *cluster
	lock        *os.File
	address     *url.URL
	addressPath string
	// port is held until Stop, so that it is still there after initdb or a crash.
	port loopback.Reservation
	stop func() error
}

type options struct {
	disposable bool
	source     source
}

// Start runs the server under dataDir, creating its files on first use, and
// returns once it answers. Cancelling ctx gives up a start in progress; it does
// not stop a running server, which must outlive the work that is draining.
func Start(ctx context.Context, dataDir string) (*Server, error) {
	return start(ctx, dataDir, options{source: systemSource()})
}

// StartDisposable is Start for tests: nothing is flushed to disk.
func StartDisposable(ctx context.Context, dataDir string) (*Server, error) {
	return start(ctx, dataDir, options{disposable: true, source: systemSource()})
}

// URL is the connection string, password included. It stays the same across
// restarts unless another program has taken the port.
func (s *Server) URL() string { return s.address.String() }

// PID is the process that PostgreSQL last recorded, or 0 if there is none.
func (s *Server) PID() int { return s.cluster.recordedPID() }

// Stop shuts the server down and frees the data directory. Later calls do nothing.
func (s *Server) Stop() error { return s.stop() }

func start(ctx context.Context, dataDir string, opts options) (*Server, error) {
	s, err := prepare(ctx, dataDir, opts)
	if err != nil {
		return nil, err
	}
	if err := s.run(ctx); err != nil {
		return nil, errors.Join(err, s.release())
	}
	return s, nil
}

// prepare takes the data directory and a port, and creates the cluster if there is none.
func prepare(ctx context.Context, dataDir string, opts options) (_ *Server, err error) {
	if dataDir, err = filepath.Abs(dataDir); err != nil {
		return nil, err
	}
	s := &Server{addressPath: filepath.Join(dataDir, "postgres.url")}
	if s.lock, err = lockDataDir(dataDir); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			err = errors.Join(err, s.release())
		}
	}()
	if s.cluster, err = openCluster(ctx, dataDir, opts); err != nil {
		return nil, err
	}
	if err := s.cluster.awaitVacant(ctx); err != nil {
		return nil, err
	}
	if s.address, err = recordedAddress(s.addressPath, s.cluster.exists()); err != nil {
		return nil, err
	}
	if _, err := s.reservePort(); err != nil {
		return nil, err
	}
	if !s.cluster.exists() {
		password, _ := s.address.User.Password()
		if err := s.cluster.create(ctx, password); err != nil {
			return nil, err
		}
	}
	return s, nil
}

// run launches the server and has it supervised. Nobody knows the address yet,
// so it can still move if another program has taken the port.
func (s *Server) run(ctx context.Context) error {
	running, err := s.launch(ctx)
	for moves := 0; errors.Is(err, errStoppedEarly) && moves < maxPortMoves; moves++ {
		if moved, portErr := s.reservePort(); portErr != nil || !moved {
			return errors.Join(err, portErr)
		}
		running, err = s.launch(ctx)
	}
	if err != nil {
		return err
	}

	supervision, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stopped := make(chan error, 1)
	go func() { stopped <- s.supervise(supervision, running) }()
	s.stop = sync.OnceValue(func() error {
		cancel()
		return errors.Join(<-stopped, s.release())
	})
	return nil
}

func (s *Server) release() error {
	s.port.Release()
	if s.cluster != nil {
		s.cluster.binaries.release()
	}
	return s.lock.Close()
}

func lockDataDir(dataDir string) (*os.File, error) {
	if err := os.MkdirAll(dataDir, 0o700); err != nil {
		return nil, fmt.Errorf("create the data directory: %w", err)
	}
	lock, err := os.OpenFile(filepath.Join(dataDir, "postgres.lock"), os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return nil, fmt.Errorf("lock the data directory: %w", err)
	}
	if err := tryLock(lock); err != nil {
		lock.Close()
		if errors.Is(err, syscall.EWOULDBLOCK) {
			return nil, fmt.Errorf("another skillvet is using the data directory %s: stop it, choose another --data-dir, "+
				"or share its database by setting DATABASE_URL to the contents of postgres.url there", dataDir)
		}
		return nil, fmt.Errorf("lock the data directory: %w", err)
	}
	return lock, nil
}

func tryLock(f *os.File) error {
	return syscall.Flock(int(f.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
}

// supervise keeps the server running until ctx ends, then shuts it down.
func (s *Server) supervise(ctx context.Context, running *process) error {
	for {
		select {
		case <-ctx.Done():
			return running.shutDown()
		case <-running.exited:
		}
		for cause := running.err; ; {
			slog.Warn("PostgreSQL is not running; starting it again", "cause", cause, "log", s.cluster.logPath)
			if sleep(ctx, time.Second) != nil {
				return nil //nolint:nilerr // Stop was called, and there is nothing left to stop.
			}
			if cause = s.cluster.awaitVacant(ctx); cause != nil {
				continue
			}
			if running, cause = s.launch(ctx); cause == nil {
				break
			}
		}
	}
}

// launch starts the server and waits until the database can be used.
func (s *Server) launch(ctx context.Context) (*process, error) {
	running, err := s.cluster.serve(s.address.Port())
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	for {
		// Until the server has it, the port may be another program's, which must not be offered the password.
		err := errors.New("not listening yet")
		if s.cluster.listens(running) {
			err = s.ensureDatabase(ctx)
		}
		if err == nil {
			return running, nil
		}
		if wrongPassword(err) {
			return nil, errors.Join(fmt.Errorf("the password in postgres.url does not open this database: %w", err), running.shutDown())
		}
		select {
		case <-running.exited:
			return nil, fmt.Errorf("%w; the end of %s:\n%s", errStoppedEarly, s.cluster.logPath, tail(s.cluster.logPath))
		case <-ctx.Done():
			return nil, errors.Join(fmt.Errorf("wait for PostgreSQL: %w (last answer: %w)", ctx.Err(), err), running.shutDown())
		case <-time.After(pollInterval):
		}
	}
}

func (s *Server) ensureDatabase(ctx context.Context) error {
	maintenance := *s.address
	maintenance.Path = "/postgres"
	conn, err := pgx.Connect(ctx, maintenance.String())
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	var exists bool
	if err := conn.QueryRow(ctx, "SELECT EXISTS (SELECT FROM pg_database WHERE datname = $1)", database).Scan(&exists); err != nil || exists {
		return err
	}
	_, err = conn.Exec(ctx, "CREATE DATABASE "+database)
	return err
}

func wrongPassword(err error) bool {
	var refusal interface{ SQLState() string }
	return errors.As(err, &refusal) && refusal.SQLState() == "28P01"
}

func tail(path string) string {
	data, err := os.ReadFile(path)
	if err != nil {
		return err.Error()
	}
	return string(data[max(0, len(data)-1500):])
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}
