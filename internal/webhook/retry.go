package webhook

import (
	"math/rand/v2"
	"net/http"
	"time"
)

const (
	// retryPeriod is how long a delivery is tried, and how long an endpoint may
	// accept nothing before it is disabled.
	retryPeriod = 72 * time.Hour
	// maxBackoff and maxPause together keep recovery from any outage under five minutes.
	maxBackoff = 2 * time.Minute
	maxPause   = 30 * time.Second
	// strikesToPause is how many failures in a row mean that the endpoint is down.
	strikesToPause = 8
)

// backoff is the wait after a delivery's failed attempt, counted from 1.
func backoff(attempt int) time.Duration {
	wait := min(time.Second<<min(attempt-1, 10), maxBackoff)
	return wait + rand.N(wait/10)
}

// overloaded reports whether the receiver asks to be sent less.
func (o outcome) overloaded() bool {
	switch o.status {
	case http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		return true
	}
	return false
}

// strike reports whether a failure counts against the endpoint. One event that
// the receiver keeps refusing counts once, so its retries hold up no other.
func (o outcome) strike(attempt int) bool {
	return attempt == 1 || o.status == 0 || o.overloaded()
}

// pause is how long a strike stops everything for the endpoint. A backlog then
// costs the receiver one probe at a time, however large it is.
func (o outcome) pause(strikes int, failingFor time.Duration) time.Duration {
	if strikes < strikesToPause && !o.overloaded() {
		return 0
	}
	return min(max(failingFor/4, time.Second), maxPause)
}
