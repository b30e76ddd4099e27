package webhook

import (
	"net/http"
	"testing"
	"time"
)

func TestNoWaitOutlastsFiveMinutes(t *testing.T) {
	longestPause := outcome{}.pause(1<<20, retryPeriod)
	for attempt := 1; attempt < 5000; attempt++ {
		if wait := backoff(attempt); wait < time.Second || attemptTimeout+wait+longestPause+longestSleep > 5*time.Minute {
			t.Fatalf("attempt %d waits %s, and its endpoint %s", attempt, wait, longestPause)
		}
	}
}

func TestOnlyADownOrOverloadedEndpointIsPaused(t *testing.T) {
	for _, tc := range []struct {
		status, attempt, strikes int
		paused                   bool
	}{
		{http.StatusInternalServerError, 1, 1, false},
		{http.StatusInternalServerError, 1, strikesToPause, true},
		{http.StatusInternalServerError, 50, strikesToPause, false},
		{0, 50, 1, false},
		{0, 50, strikesToPause, true},
		{http.StatusTooManyRequests, 2, 1, true},
		{http.StatusBadGateway, 1, 1, true},
		{http.StatusGatewayTimeout, 1, 1, true},
	} {
		result := outcome{status: tc.status}
		if paused := result.strike(tc.attempt) && result.pause(tc.strikes, 0) > 0; paused != tc.paused {
			t.Errorf("%+v: paused is %t", tc, paused)
		}
	}
}

func TestRetryAfter(t *testing.T) {
	now := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	for header, want := range map[string]time.Duration{
		"": 0, "soon": 0, "-5": 0, "120": 2 * time.Minute, "86400": maxRetryAfter, "99999999999999999999": maxRetryAfter,
		"Thu, 01 Jan 2026 00:01:30 GMT": 90 * time.Second, "Wed, 31 Dec 2025 00:00:00 GMT": 0, "Fri, 01 Jan 2027 00:00:00 GMT": maxRetryAfter,
	} {
		if got := parseRetryAfter(header, now); got != want {
			t.Errorf("%q gives %s, want %s", header, got, want)
		}
	}
}
