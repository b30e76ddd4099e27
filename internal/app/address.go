package app

import (
	"context"
	"log/slog"
	"time"

	"github.com/skillvet/skillvet/internal/store"
)

// shareAddress records a server's address, or fetches it for a worker that was
// given none. Webhooks hold links, and a guessed address would break them all.
func shareAddress(ctx context.Context, q *store.Queries, config *Config) (err error) {
	if config.PublicURL != "" {
		return q.PutPublicURL(ctx, config.PublicURL)
	}
	for level := slog.LevelInfo; ; level = slog.LevelDebug {
		if config.PublicURL, err = q.GetPublicURL(ctx); !store.Missing(err) {
			return err
		}
		config.Logger.Log(ctx, level, "waiting for a server to start and give its address; or set --public-url")
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(time.Second):
		}
	}
}
