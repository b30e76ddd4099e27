package account

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/skillvet/skillvet/internal/queue"
	"github.com/skillvet/skillvet/internal/store"
)

// Config sets up a Service.
type Config struct {
	// PublicURL is where browsers reach the service, without a trailing slash.
	PublicURL string
	// AdminToken, if set, is a bearer token with every right.
	AdminToken string
	OIDC       OIDCConfig
	// Mail queues the mails with links. It is nil if none is sent.
	Mail *queue.Client
}

// Service manages accounts. Its methods trust that the route has checked the caller's scope.
type Service struct {
	config   Config
	pool     *pgxpool.Pool
	q        *store.Queries
	provider oidcProvider
}

// New returns a Service on a migrated database.
func New(pool *pgxpool.Pool, config Config) *Service {
	return &Service{config: config, pool: pool, q: store.New(pool)}
}

func (s *Service) inTx(ctx context.Context, work func(q *store.Queries) error) error {
	return pgx.BeginFunc(ctx, s.pool, func(tx pgx.Tx) error { return work(s.q.WithTx(tx)) })
}

// newSecret returns 130 random bits, and the hash under which they are stored.
// That is too many to guess, so a fast hash is enough.
func newSecret(prefix string) (secret string, hash []byte) {
	secret = prefix + rand.Text()
	return secret, hashSecret(secret)
}

func hashSecret(secret string) []byte {
	sum := sha256.Sum256([]byte(secret))
	return sum[:]
}

// label names a user in the audit log. An address alone would not do, because
// a provider's user can share it with a local one.
func label(user store.User) string { return fmt.Sprintf("%s #%d (%s)", user.Email, user.ID, user.Name) }

func optional[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}

func orEmpty(s *string) string {
	if s == nil {
		return ""
	}
	return *s
}
