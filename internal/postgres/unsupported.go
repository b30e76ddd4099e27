//go:build !unix

package postgres

import (
	"context"
	"errors"
)

// Server is a running PostgreSQL server, which this system cannot have.
type Server struct{}

// Start always fails on this system.
func Start(context.Context, string) (*Server, error) {
	return nil, errors.New("skillvet runs its own PostgreSQL only on Unix systems: set DATABASE_URL")
}

// StartDisposable always fails on this system.
func StartDisposable(ctx context.Context, dataDir string) (*Server, error) {
	return Start(ctx, dataDir)
}

// URL is empty on this system.
func (*Server) URL() string { return "" }

// Stop does nothing on this system.
func (*Server) Stop() error { return nil }
