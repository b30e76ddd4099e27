package server

import (
	"crypto/sha256"
	"maps"
	"math"
	"strconv"
	"sync"
	"time"

	"github.com/labstack/echo/v4"
	"golang.org/x/time/rate"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/api/fault"
)

// limits are kept in memory, so each server process counts by itself.
type limits struct {
	signInByClient, signInByAccount, uploads, registryUploads, comments *limiter
	resetsByClient, resetsByAddress                                     *limiter
}

func newLimits(config Config) limits {
	return limits{
		signInByClient:  newLimiter("sign-in attempts", 60, time.Minute),
		signInByAccount: newLimiter("sign-in attempts", 10, 5*time.Minute),
		uploads:         newLimiter("uploads", config.UploadRate, time.Minute),
		registryUploads: newLimiter("uploads", config.RegistryUploadRate, time.Minute),
		comments:        newLimiter("comments", 60, time.Minute),
		resetsByClient:  newLimiter("requests for a link", 20, time.Hour),
		resetsByAddress: newLimiter("requests for a link", 3, time.Hour),
	}
}

// limitUpload counts an upload, check or rescan against the caller's account, or a registry's token.
func (s *Server) limitUpload(c echo.Context) error {
	who := caller(c)
	limit := s.limits.uploads
	if who.Role == account.Registry || who.Role == account.Admin {
		limit = s.limits.registryUploads
	}
	return limit.take(c, who.Key())
}

// limiter is a token bucket for each key. Keys are hashed, as a caller chooses their length.
type limiter struct {
	what   string
	burst  int
	period time.Duration

	mu      sync.Mutex
	buckets map[[sha256.Size]byte]*rate.Limiter
	swept   time.Time
}

func newLimiter(what string, burst int, period time.Duration) *limiter {
	return &limiter{what: what, burst: burst, period: period, buckets: map[[sha256.Size]byte]*rate.Limiter{}}
}

// take spends one of the key's tokens, or refuses and sets Retry-After.
func (l *limiter) take(c echo.Context, key string) error {
	if l.burst <= 0 {
		return nil
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if time.Since(l.swept) > l.period {
		// A full bucket is no different from a missing one.
		maps.DeleteFunc(l.buckets, func(_ [sha256.Size]byte, b *rate.Limiter) bool { return b.Tokens() >= float64(l.burst) })
		l.swept = time.Now()
	}
	hash := sha256.Sum256([]byte(key))
	bucket := l.buckets[hash]
	if bucket == nil {
		bucket = rate.NewLimiter(rate.Limit(float64(l.burst)/l.period.Seconds()), l.burst)
		l.buckets[hash] = bucket
	}
	if bucket.Allow() {
		return nil
	}
	seconds := max(1, int(math.Ceil((1-bucket.Tokens())/float64(bucket.Limit()))))
	c.Response().Header().Set("Retry-After", strconv.Itoa(seconds))
	return fault.New(fault.TooMany, "rate_limited", "Too many %s. Try again in %d s.", l.what, seconds)
}

func (l *limiter) forget(key string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.buckets, sha256.Sum256([]byte(key)))
}
