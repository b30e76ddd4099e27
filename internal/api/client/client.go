// Package client submits skills to a skillvet service.
package client

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/internal/telemetry/buildinfo"
	"github.com/skillvet/skillvet/internal/vetting/lifecycle"
)

const (
	maxAttempts   = 5
	maxReplyBytes = 64 << 20
	pollInterval  = 250 * time.Millisecond
)

// Client calls one service with one token.
type Client struct {
	base  *url.URL
	token string
	http  *http.Client
	// Patient waits out a rate limit, however often it is met.
	Patient bool
	// OnRetry, if set, is told why a request will be sent again, and how soon.
	OnRetry func(cause error, delay time.Duration)
}

// New checks the service's address.
func New(server, token string) (*Client, error) {
	base, err := url.Parse(server)
	if err != nil || base.Host == "" || base.Scheme != "http" && base.Scheme != "https" {
		return nil, errors.New("the server must be an address such as https://skillvet.example.com")
	}
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConnsPerHost = transport.MaxIdleConns
	// A redirect would turn the upload into a GET, or take the token elsewhere.
	direct := &http.Client{Transport: transport, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	return &Client{base: base, token: token, http: direct}, nil
}

// Version is the service's answer about a version.
type Version struct {
	api.Report
	// Raw is the reply as it came.
	Raw json.RawMessage `json:"-"`
	// Created is false for an upload that the service had already.
	Created bool `json:"-"`
}

// Upload sends an archive, calling onProgress with the bytes sent so far.
func (c *Client) Upload(ctx context.Context, ref api.Ref, data []byte, onProgress func(sent int)) (Version, error) {
	return c.put(ctx, c.address(ref), data, onProgress)
}

// Import sends one version of a catalogue. Its date may be zero.
func (c *Client) Import(ctx context.Context, ref api.Ref, data []byte, date time.Time) (Version, error) {
	query := url.Values{"import": {"true"}}
	if !date.IsZero() {
		query.Set("uploaded_at", date.Format(time.RFC3339Nano))
	}
	return c.put(ctx, c.address(ref)+"?"+query.Encode(), data, func(int) {})
}

func (c *Client) put(ctx context.Context, address string, data []byte, onProgress func(sent int)) (Version, error) {
	v, err := c.call(ctx, func() (*http.Request, error) {
		body := &progressReader{data: bytes.NewReader(data), report: onProgress}
		req, err := http.NewRequestWithContext(ctx, http.MethodPut, address, body)
		if err == nil {
			req.ContentLength = int64(len(data))
			req.Header.Set("Content-Type", "application/octet-stream")
			// A refusal then arrives before the archive is sent.
			req.Header.Set("Expect", "100-continue")
		}
		return req, err
	})
	if want := fmt.Sprintf("sha256:%x", sha256.Sum256(data)); err == nil && v.Digest != want {
		return v, fmt.Errorf("the service stored %q, but %s was sent", v.Digest, want)
	}
	return v, err
}

// Wait returns the version once it is no longer pending.
func (c *Client) Wait(ctx context.Context, ref api.Ref) (Version, error) {
	for {
		v, err := c.call(ctx, func() (*http.Request, error) {
			return http.NewRequestWithContext(ctx, http.MethodGet, c.address(ref)+"?wait=25s", nil)
		})
		if err != nil || v.Status != lifecycle.Pending {
			return v, err
		}
		if err := sleep(ctx, pollInterval); err != nil {
			return v, err
		}
	}
}

func (c *Client) address(ref api.Ref) string {
	return c.base.JoinPath("api/v1/skills", url.PathEscape(ref.Publisher), url.PathEscape(ref.Name), "versions", url.PathEscape(ref.Version)).String()
}

// call retries while the service is busy or away, which is safe because both
// of its requests are idempotent.
func (c *Client) call(ctx context.Context, build func() (*http.Request, error)) (Version, error) {
	for attempt := 1; ; attempt++ {
		req, err := build()
		if err != nil {
			return Version{}, err
		}
		v, err := c.send(req)
		passing, retry := errors.AsType[*passingError](err)
		if retry && passing.limited && c.Patient {
			attempt = 1
		}
		if !retry || attempt == maxAttempts || ctx.Err() != nil {
			return v, err
		}
		delay := cmp.Or(passing.retryAfter, pollInterval<<attempt)
		if c.OnRetry != nil {
			c.OnRetry(err, delay)
		}
		if err := sleep(ctx, delay); err != nil {
			return v, err
		}
	}
}

// passingError is a failure that may not happen again.
type passingError struct {
	error
	retryAfter time.Duration
	limited    bool
}

// Refusal is the service's answer about one request, which says nothing of the next.
type Refusal struct{ error }

func (c *Client) send(req *http.Request) (v Version, err error) {
	req.Header.Set("Authorization", "Bearer "+c.token)
	req.Header.Set("User-Agent", "skillvet/"+buildinfo.Version())
	resp, err := c.http.Do(req)
	if err != nil {
		return v, &passingError{error: fmt.Errorf("cannot reach the service: %w", err)}
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(io.LimitReader(resp.Body, maxReplyBytes))
	if err != nil {
		return v, &passingError{error: fmt.Errorf("the service's reply broke off: %w", err)}
	}
	switch resp.StatusCode {
	case http.StatusOK, http.StatusAccepted:
		if json.Unmarshal(body, &v) != nil || v.Status == "" {
			return v, fmt.Errorf("%s does not answer as a skillvet service", c.base.Redacted())
		}
		v.Raw, v.Created = body, resp.StatusCode == http.StatusAccepted
		return v, nil
	case http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		seconds, _ := strconv.Atoi(resp.Header.Get("Retry-After"))
		return v, &passingError{refusal(resp, body), time.Duration(min(max(seconds, 0), 300)) * time.Second, resp.StatusCode == http.StatusTooManyRequests}
	case http.StatusForbidden, http.StatusConflict, http.StatusRequestEntityTooLarge, http.StatusUnprocessableEntity, http.StatusInternalServerError:
		return v, Refusal{refusal(resp, body)}
	default:
		return v, refusal(resp, body)
	}
}

func refusal(resp *http.Response, body []byte) error {
	var problem struct {
		Detail string `json:"detail"`
	}
	if location := resp.Header.Get("Location"); location != "" {
		return fmt.Errorf("the service redirects to %s; use that address as the server", location)
	}
	if json.Unmarshal(body, &problem) != nil || problem.Detail == "" {
		return fmt.Errorf("the service answered %s", resp.Status)
	}
	return fmt.Errorf("the service answered %s: %s", resp.Status, problem.Detail)
}

func sleep(ctx context.Context, delay time.Duration) error {
	select {
	case <-time.After(delay):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

type progressReader struct {
	data   *bytes.Reader
	report func(sent int)
}

func (p *progressReader) Read(buffer []byte) (int, error) {
	n, err := p.data.Read(buffer)
	p.report(int(p.data.Size()) - p.data.Len())
	return n, err
}
