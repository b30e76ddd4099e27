package osv

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/skillvet/skillvet/internal/telemetry/buildinfo"
)

const (
	// mostQueries is the most that OSV takes in one batch.
	mostQueries = 1000
	// mostPages ends a batch whose server never stops giving page tokens.
	mostPages = 100
	// largestAnswer is OSV's own limit over HTTP/1.1.
	largestAnswer = 32 << 20
	// requestTimeout allows for the 20 seconds after which OSV ends a page.
	requestTimeout = 30 * time.Second
)

// client speaks the API.
type client struct {
	base string
	http *http.Client
}

func newClient(address string) (*client, error) {
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" || strings.ContainsAny(address, "?#") {
		return nil, errors.New("--osv-url must be the API's base address, such as https://api.osv.dev")
	}
	return &client{base: strings.TrimRight(address, "/"), http: &http.Client{
		Timeout: requestTimeout,
		// Package names go only where the operator said.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}, nil
}

type packageName struct {
	Ecosystem string `json:"ecosystem"`
	Name      string `json:"name"`
}

type batchQuery struct {
	Package   packageName `json:"package"`
	Version   string      `json:"version,omitempty"`
	PageToken string      `json:"page_token,omitempty"`
}

// reference is all that a batch says of an advisory.
type reference struct {
	ID       string `json:"id"`
	Modified string `json:"modified"`
}

var advisoryID = regexp.MustCompile(`^\w[\w:.-]{0,99}$`)

// batch returns the advisories of each of up to mostQueries queries, from all pages.
func (c *client) batch(ctx context.Context, queries []query) ([][]reference, error) {
	found := make([][]reference, len(queries))
	var open []batchQuery
	var places []int
	for i, q := range queries {
		open, places = append(open, batchQuery{Package: packageName{q.ecosystem.name, q.name}, Version: q.version}), append(places, i)
	}
	for range mostPages {
		body, err := json.Marshal(map[string][]batchQuery{"queries": open})
		if err != nil {
			return nil, err
		}
		answer, err := call[struct {
			Results []struct {
				Vulns         []reference `json:"vulns"`
				NextPageToken string      `json:"next_page_token"`
			} `json:"results"`
		}](ctx, c, http.MethodPost, "/v1/querybatch", body)
		if err != nil {
			return nil, err
		}
		if len(answer.Results) != len(open) {
			return nil, &Outage{Reason: fmt.Sprintf("OSV gave %d results for %d queries", len(answer.Results), len(open))}
		}
		// Only the queries with a token are asked again. A page may hold nothing else.
		left := 0
		for i, result := range answer.Results {
			if slices.ContainsFunc(result.Vulns, func(r reference) bool { return !advisoryID.MatchString(r.ID) }) {
				return nil, &Outage{Reason: "OSV gave an advisory with no valid ID"}
			}
			found[places[i]] = append(found[places[i]], result.Vulns...)
			if result.NextPageToken != "" {
				open[left], places[left] = open[i], places[i]
				open[left].PageToken = result.NextPageToken
				left++
			}
		}
		if open, places = open[:left], places[:left]; left == 0 {
			return found, nil
		}
	}
	return nil, &Outage{Reason: fmt.Sprintf("OSV's answer had more than %d pages", mostPages)}
}

func (c *client) record(ctx context.Context, id string) (record, error) {
	r, err := call[record](ctx, c, http.MethodGet, "/v1/vulns/"+url.PathEscape(id), nil)
	if err == nil && r.ID != id {
		err = &Outage{Reason: "OSV gave another advisory than " + id}
	}
	return r, err
}

// Outage says why OSV gave no usable answer.
type Outage struct {
	// Reason may be shown to anyone. The cause, which can name the address, is for the log.
	Reason string
	cause  error
}

func (o *Outage) Error() string {
	if o.cause == nil {
		return o.Reason
	}
	return o.Reason + ": " + o.cause.Error()
}

func call[T any](ctx context.Context, c *client, method, route string, body []byte) (answer T, err error) {
	request, err := http.NewRequestWithContext(ctx, method, c.base+route, bytes.NewReader(body))
	if err != nil {
		return answer, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "skillvet/"+buildinfo.Version())
	response, err := c.http.Do(request)
	if err != nil {
		return answer, &Outage{"OSV did not answer", err}
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return answer, &Outage{Reason: fmt.Sprintf("OSV answered with status %d", response.StatusCode)}
	}
	if err := json.NewDecoder(io.LimitReader(response.Body, largestAnswer)).Decode(&answer); err != nil {
		return answer, &Outage{"OSV's answer could not be read", err}
	}
	return answer, nil
}
