// Package drill puts the real skillvet binary under load and through faults.
// A drill starts its own PostgreSQL, servers, workers and webhook receiver on
// loopback, and cannot be pointed at anything else.
package drill

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/skillvet/skillvet/internal/postgres"
	"github.com/skillvet/skillvet/internal/postgres/loopback"
)

// Build compiles skillvet into dir, as `go install` would, and returns the binary's path.
func Build(ctx context.Context, dir string) (string, error) {
	cmd := exec.CommandContext(ctx, "go", "install", "-buildvcs=false", "github.com/skillvet/skillvet/cmd/skillvet")
	cmd.Env = append(os.Environ(), "GOBIN="+dir)
	if output, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("build skillvet: %w\n%s", err, output)
	}
	return filepath.Join(dir, "skillvet"), nil
}

// Site is one database with the processes that share it.
type Site struct {
	binary, dir string
	durable     bool
	token       string
	startDB     func(context.Context, string) (*postgres.Server, error)
	database    *postgres.Server
	databaseURL string
	db          *pgxpool.Pool
	receiver    *receiver
	http        *http.Client
	processes   []*process
}

// NewSite starts a database and a receiver under dir. Unless durable is set,
// commits are not flushed to disk, which suits a test but not a measurement.
func NewSite(ctx context.Context, binary, dir string, durable bool) (*Site, error) {
	s := &Site{binary: binary, dir: dir, durable: durable, token: rand.Text() + rand.Text(), startDB: postgres.StartDisposable}
	s.http = &http.Client{Timeout: 5 * time.Minute, Transport: &http.Transport{MaxIdleConnsPerHost: 64, ExpectContinueTimeout: time.Minute}}
	if durable {
		s.startDB = postgres.Start
	}
	var err error
	if s.database, err = s.startDB(ctx, dir); err != nil {
		return nil, err
	}
	s.databaseURL = s.database.URL()
	if s.db, err = pgxpool.New(ctx, s.databaseURL); err != nil {
		return nil, errors.Join(err, s.database.Stop())
	}
	if s.receiver, err = newReceiver(); err != nil {
		s.db.Close()
		return nil, errors.Join(err, s.database.Stop())
	}
	return s, nil
}

// sibling starts another site in a folder of this one's.
func (s *Site) sibling(ctx context.Context, name, binary string) (*Site, error) {
	dir := filepath.Join(s.dir, name)
	if err := os.Mkdir(dir, 0o755); err != nil {
		return nil, err
	}
	return NewSite(ctx, binary, dir, s.durable)
}

// Close ends everything that the site started. The logs stay in its folder.
func (s *Site) Close() error {
	for _, p := range s.processes {
		p.kill()
		p.port.Release()
	}
	s.http.CloseIdleConnections()
	s.receiver.close()
	s.db.Close()
	return s.database.Stop()
}

// withDatabaseDown stops PostgreSQL, calls during, and starts it again.
func (s *Site) withDatabaseDown(ctx context.Context, during func() error) error {
	if err := s.database.Stop(); err != nil {
		return err
	}
	port, err := loopback.Reserve(s.db.Config().ConnConfig.Port)
	if err != nil {
		return err
	}
	defer port.Release()
	failure := during()
	restarted, err := s.startDB(ctx, s.dir)
	if err != nil {
		return errors.Join(failure, err)
	}
	if s.database = restarted; restarted.URL() != s.databaseURL {
		return errors.New("another program took the database's port")
	}
	return failure
}

// until polls done, and gives up after limit.
func until(ctx context.Context, limit time.Duration, what string, done func() bool) error {
	for deadline := time.Now().Add(limit); !done(); {
		if time.Now().After(deadline) {
			return fmt.Errorf("waited %s for %s", limit, what)
		}
		if err := pause(ctx, 25*time.Millisecond); err != nil {
			return err
		}
	}
	return nil
}

func pause(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}
