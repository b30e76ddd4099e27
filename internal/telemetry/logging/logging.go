// Package logging makes the service's logger, whose lines name the request or
// job that they belong to.
package logging

import (
	"context"
	"io"
	"log/slog"
	"slices"
	"sync"
	"time"
)

// Format is how lines are written.
type Format string

// The formats.
const (
	Text Format = "text"
	JSON Format = "json"
)

// New returns a logger that adds to each line what With put in its context.
func New(out io.Writer, format Format, level slog.Level) *slog.Logger {
	options := &slog.HandlerOptions{Level: level}
	if format == JSON {
		return slog.New(handler{slog.NewJSONHandler(out, options)})
	}
	return slog.New(handler{slog.NewTextHandler(out, options)})
}

type attrsKey struct{}

// With returns a context whose log lines carry attrs.
func With(ctx context.Context, attrs ...slog.Attr) context.Context {
	return context.WithValue(ctx, attrsKey{}, slices.Concat(attrsOf(ctx), attrs))
}

func attrsOf(ctx context.Context) []slog.Attr {
	attrs, _ := ctx.Value(attrsKey{}).([]slog.Attr)
	return attrs
}

type handler struct{ slog.Handler }

func (h handler) Handle(ctx context.Context, record slog.Record) error {
	record = record.Clone()
	record.AddAttrs(attrsOf(ctx)...)
	return h.Handler.Handle(ctx, record)
}

func (h handler) WithAttrs(attrs []slog.Attr) slog.Handler {
	return handler{h.Handler.WithAttrs(attrs)}
}

func (h handler) WithGroup(name string) slog.Handler { return handler{h.Handler.WithGroup(name)} }

// Sparse returns a logger that writes only warnings and errors, and each at most
// once in period. In an outage, the job queue would otherwise report every poll.
func Sparse(logger *slog.Logger, period time.Duration) *slog.Logger {
	return slog.New(sparse{logger.Handler(), period, &sync.Map{}})
}

type sparse struct {
	slog.Handler
	period time.Duration
	// written maps a message to the time when it was last written.
	written *sync.Map
}

func (s sparse) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= slog.LevelWarn && s.Handler.Enabled(ctx, level)
}

func (s sparse) Handle(ctx context.Context, record slog.Record) error {
	if last, ok := s.written.Load(record.Message); ok && record.Time.Sub(last.(time.Time)) < s.period {
		return nil
	}
	s.written.Store(record.Message, record.Time)
	return s.Handler.Handle(ctx, record)
}
