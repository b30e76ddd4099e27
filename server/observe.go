package server

import (
	"crypto/rand"
	"log/slog"
	"net/http"
	"regexp"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/skillvet/skillvet/internal/api/input"
	"github.com/skillvet/skillvet/internal/telemetry/logging"
	"github.com/skillvet/skillvet/internal/telemetry/metrics"
)

// statusAbandoned is nginx's code for a caller who left before the reply.
const statusAbandoned = 499

var usableRequestID = regexp.MustCompile(`^[\w.=-]{8,64}$`)

// routine lists the routes whose successes are too frequent to log.
var routine = map[string]bool{"/healthz": true, "/readyz": true, "/metrics": true, "/assets/:file": true}

// observe gives a request its ID, and logs and counts it. It records the
// route's pattern, because a path or a query can hold a secret link.
func (s *Server) observe(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		start, r := time.Now(), c.Request()
		id := r.Header.Get(echo.HeaderXRequestID)
		if !usableRequestID.MatchString(id) {
			id = rand.Text()[:16]
		}
		c.Response().Header().Set(echo.HeaderXRequestID, id)
		ctx := logging.With(r.Context(), slog.String("request_id", id))
		c.SetRequest(r.WithContext(ctx))
		if err := next(c); err != nil {
			c.Error(err)
		}

		status, took := c.Response().Status, time.Since(start)
		metrics.ObserveRequest(c.Path(), status, took)
		level := slog.LevelInfo
		if routine[c.Path()] && status < http.StatusBadRequest {
			level = slog.LevelDebug
		}
		attrs := []slog.Attr{
			slog.String("method", input.Clip(r.Method, 16)), slog.String("route", c.Path()), slog.Int("status", status),
			slog.Int64("ms", took.Milliseconds()), slog.String("client", c.RealIP()),
		}
		if who := caller(c); who.Known() {
			attrs = append(attrs, slog.String("caller", who.Key()))
		}
		if c.Param("version") != "" {
			attrs = append(attrs, slog.String("version", input.Clip(refParam(c).String(), 300)))
		}
		s.config.Logger.LogAttrs(ctx, level, "request", attrs...)
		return nil
	}
}
