// Package apptest starts the whole service for a test: a real database, the
// workers, the scan processes, the web server and a webhook receiver.
package apptest

import (
	"context"
	"crypto/rand"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/app"
	"github.com/skillvet/skillvet/internal/isolate"
	"github.com/skillvet/skillvet/internal/postgres/pgtest"
	"github.com/skillvet/skillvet/scanner/archive"
)

// Password is that of every account that User makes.
const Password = "a long test password"

// patience is long, because only a failing test waits for all of it.
const patience = 90 * time.Second

// Main runs a package's tests and returns the exit code. Call it from TestMain.
func Main(m *testing.M) int {
	isolate.RunIfChild()
	return pgtest.Main(m)
}

// Options are the service's configuration, filled in before a test adjusts it.
type Options struct {
	app.Config
	// NoWorkers leaves jobs in the queue until StartWorkers is called.
	NoWorkers bool
}

// Service is a running service. It stops when its test ends.
type Service struct {
	*app.App
	Config app.Config
	URL    string
	// Admin has the admin token, and Anonymous no credentials.
	Admin, Anonymous *Client
	// Registry is the endpoint that the service was configured with.
	Registry *Receiver

	t       testing.TB
	running sync.WaitGroup
	users   atomic.Int64
}

// Start runs a service on an empty database.
func Start(t testing.TB, adjust ...func(*Options)) *Service {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	s := &Service{t: t, URL: "http://" + listener.Addr().String(), Registry: NewReceiver(t)}
	options := Options{Config: app.Config{
		DatabaseURL: pgtest.NewDatabase(t), PublicURL: s.URL, AdminToken: rand.Text(),
		WebhookURL: s.Registry.URL, WebhookSecret: s.Registry.Secret,
		Scan:   isolate.Config{Size: 2, Limits: archive.DefaultLimits()},
		Logger: slog.New(slog.NewTextHandler(t.Output(), &slog.HandlerOptions{Level: slog.LevelWarn})),
	}}
	for _, change := range adjust {
		change(&options)
	}
	s.Config = options.Config
	if s.App, err = app.Open(t.Context(), s.Config); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		s.running.Wait()
		s.Close()
	})
	s.Admin, s.Anonymous = s.Bearer(s.Config.AdminToken), s.Bearer("")
	s.run(func(ctx context.Context) error { return s.Serve(ctx, listener) })
	if !options.NoWorkers {
		s.StartWorkers()
	}
	return s
}

// StartWorkers runs the background jobs until the test ends.
func (s *Service) StartWorkers() { s.run(s.Work) }

func (s *Service) run(part func(context.Context) error) {
	s.running.Go(func() {
		if err := part(s.t.Context()); err != nil {
			s.t.Errorf("the service stopped: %v", err)
		}
	})
}

// User makes an account with grants for the publishers, and returns it signed in.
func (s *Service) User(role account.Role, publishers ...string) *Client {
	s.t.Helper()
	name := fmt.Sprint(role, s.users.Add(1))
	client := s.Bearer("")
	client.Email = name + "@example.invalid"
	invitation := JSON[account.Invitation](s.Admin.Post("/api/v1/invitations",
		fmt.Sprintf(`{"email": %q, "role": %q}`, client.Email, role)).Want(http.StatusCreated))
	client.UserID = JSON[account.Session](client.Post("/api/v1"+strings.TrimPrefix(invitation.URL, s.Config.PublicURL),
		fmt.Sprintf(`{"name": %q, "password": %q}`, name, Password)).Want(http.StatusOK)).UserID
	for _, publisher := range publishers {
		s.Admin.Post(fmt.Sprintf("/api/v1/users/%d/grants", client.UserID), fmt.Sprintf(`{"publisher": %q}`, publisher)).Want(http.StatusNoContent)
	}
	return client
}

// RegistryToken makes a registry's token with the scopes, and returns its bearer.
func (s *Service) RegistryToken(scopes ...account.Scope) *Client {
	s.t.Helper()
	request := account.TokenRequest{Name: "registry", Registry: true, Scopes: scopes}
	return s.Bearer(JSON[account.Token](s.Admin.Post("/api/v1/tokens", Encode(s.t, request)).Want(http.StatusCreated)).Secret)
}

// Eventually waits until done is true, and fails the test if that takes too long.
func Eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !done(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}
