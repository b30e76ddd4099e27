package webhook

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/skillvet/skillvet/internal/api/input"
	"github.com/skillvet/skillvet/internal/store"
	"github.com/skillvet/skillvet/internal/telemetry/buildinfo"
)

const (
	// attemptTimeout bounds one request, from the lookup to the end of the reply.
	attemptTimeout = 15 * time.Second
	// maxRetryAfter keeps a mistaken header from stopping an endpoint for good.
	maxRetryAfter = time.Hour
	maxReplyBytes = 4096
	maxErrorRunes = 300
)

func newTransport() *http.Transport {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConnsPerHost = lanesPerEndpoint
	transport.MaxResponseHeaderBytes = 64 << 10
	return transport
}

func newClient(transport http.RoundTripper) *http.Client {
	return &http.Client{
		Transport: transport, Timeout: attemptTimeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

// outcome is what came of one request.
type outcome struct {
	// status is zero if no reply came.
	status int
	// failure is empty on success.
	failure    string
	retryAfter time.Duration
	took       time.Duration
}

func (s *Service) send(ctx context.Context, endpoint store.WebhookEndpoint, event store.Event) outcome {
	client := s.guarded
	if endpoint.FromConfig {
		client = s.trusted
	}
	start := time.Now()
	result, err := post(ctx, client, endpoint, event)
	if urlErr, ok := errors.AsType[*url.Error](err); ok {
		err = urlErr.Err // The URL may hold a secret.
		if urlErr.Timeout() {
			err = fmt.Errorf("timed out after %s", time.Since(start).Round(time.Second))
		}
	}
	if err != nil {
		result.failure = err.Error()
	}
	result.failure, result.took = input.Clip(result.failure, maxErrorRunes), time.Since(start)
	return result
}

func post(ctx context.Context, client *http.Client, endpoint store.WebhookEndpoint, event store.Event) (outcome, error) {
	now := time.Now()
	signatures, err := sign(endpoint, event, now)
	if err != nil {
		return outcome{}, err
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, endpoint.URL, bytes.NewReader(event.Payload))
	if err != nil {
		return outcome{}, err
	}
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("User-Agent", "skillvet/"+buildinfo.Version())
	req.Header.Set(standardwebhooks.HeaderWebhookID, event.PublicID)
	req.Header.Set(standardwebhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	req.Header.Set(standardwebhooks.HeaderWebhookSignature, signatures)
	resp, err := client.Do(req)
	if err != nil {
		return outcome{}, err
	}
	defer resp.Body.Close()
	// The status decides, so a body that breaks off is no failure.
	body, _ := io.ReadAll(io.LimitReader(resp.Body, maxReplyBytes))
	result := outcome{status: resp.StatusCode}
	if resp.StatusCode/100 != 2 {
		result.failure, result.retryAfter = describeRefusal(resp.StatusCode, body), parseRetryAfter(resp.Header.Get("Retry-After"), time.Now())
	}
	return result, nil
}

// sign gives one signature for each secret in force.
func sign(endpoint store.WebhookEndpoint, event store.Event, now time.Time) (string, error) {
	secrets := []string{endpoint.Secret}
	if oldSecretUntil(endpoint, now) != nil {
		secrets = append(secrets, *endpoint.OldSecret)
	}
	signatures := make([]string, len(secrets))
	for i, secret := range secrets {
		signer, err := standardwebhooks.NewWebhook(secret)
		if err != nil {
			return "", err
		}
		if signatures[i], err = signer.Sign(event.PublicID, now, event.Payload); err != nil {
			return "", err
		}
	}
	return strings.Join(signatures, " "), nil
}

func describeRefusal(status int, body []byte) string {
	text := strings.TrimSpace(fmt.Sprintf("answered %d %s", status, http.StatusText(status)))
	if status/100 == 3 {
		return text + ", and redirects are not followed"
	}
	if excerpt := strings.Join(strings.Fields(string(body)), " "); excerpt != "" {
		return text + ": " + excerpt
	}
	return text
}

// parseRetryAfter reads seconds or a date (RFC 9110, section 10.2.3).
func parseRetryAfter(header string, now time.Time) time.Duration {
	if seconds, err := strconv.ParseUint(header, 10, 32); err == nil || errors.Is(err, strconv.ErrRange) {
		return min(time.Duration(seconds)*time.Second, maxRetryAfter)
	}
	if date, err := http.ParseTime(header); err == nil {
		return min(max(date.Sub(now), 0), maxRetryAfter)
	}
	return 0
}
