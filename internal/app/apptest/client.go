package apptest

import (
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"
	"testing"

	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/internal/api/openapi/openapitest"
)

// Client is one caller. It keeps cookies and follows no redirect.
type Client struct {
	// Token is a bearer token, if the caller has one.
	Token string
	// Email and UserID are set for an account.
	Email  string
	UserID int64
	HTTP   *http.Client

	t        testing.TB
	base     string
	contract *openapitest.Checker
}

// Bearer returns a caller with a token, or without one if it is empty.
func (s *Service) Bearer(token string) *Client {
	jar, _ := cookiejar.New(nil) // It has no way to fail.
	transport := &http.Transport{}
	s.t.Cleanup(transport.CloseIdleConnections)
	return &Client{Token: token, t: s.t, base: s.URL, contract: s.Contract(), HTTP: &http.Client{
		Jar: jar, Transport: transport, Timeout: 2 * patience,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
}

// In returns the same caller for a subtest, which its failures then end.
func (c *Client) In(t testing.TB) *Client {
	inner := *c
	inner.t = t
	return &inner
}

// Response is a reply that was read to its end.
type Response struct {
	Status int
	Header http.Header
	Body   string

	t       testing.TB
	request string
}

// Send makes a request. The path may be a whole address of this service.
func (c *Client) Send(method, path, body string, header http.Header) Response {
	c.t.Helper()
	req, err := http.NewRequestWithContext(c.t.Context(), method, c.base+strings.TrimPrefix(path, c.base), strings.NewReader(body))
	if err != nil {
		c.t.Fatal(err)
	}
	if c.Token != "" {
		req.Header.Set("Authorization", "Bearer "+c.Token)
	}
	maps.Copy(req.Header, header)
	resp, err := c.HTTP.Do(req)
	if err != nil {
		c.t.Fatal(err)
	}
	defer resp.Body.Close()
	reply, err := io.ReadAll(resp.Body)
	if err != nil {
		c.t.Fatal(err)
	}
	checkReply(c.t, c.contract, resp, reply)
	return Response{Status: resp.StatusCode, Header: resp.Header, Body: string(reply), t: c.t, request: method + " " + path}
}

// Get fetches a path.
func (c *Client) Get(path string) Response {
	c.t.Helper()
	return c.Send(http.MethodGet, path, "", nil)
}

// Post sends a body, which for the API is JSON.
func (c *Client) Post(path, body string) Response {
	c.t.Helper()
	return c.Send(http.MethodPost, path, body, nil)
}

// Put sends a body.
func (c *Client) Put(path, body string) Response {
	c.t.Helper()
	return c.Send(http.MethodPut, path, body, nil)
}

// Delete deletes a path.
func (c *Client) Delete(path string) Response {
	c.t.Helper()
	return c.Send(http.MethodDelete, path, "", nil)
}

// Form posts a form, as a page would.
func (c *Client) Form(path string, fields url.Values) Response {
	c.t.Helper()
	return c.Send(http.MethodPost, path, fields.Encode(), http.Header{"Content-Type": {"application/x-www-form-urlencoded"}})
}

// Page is the path of the report on "publisher/name@version".
func Page(ref string) string {
	skill, version, _ := strings.Cut(ref, "@")
	return "/skills/" + skill + "/versions/" + version
}

// API is the API's path for "publisher/name@version".
func API(ref string) string { return "/api/v1" + Page(ref) }

// Upload submits a new version, and does not wait for its scan.
func (c *Client) Upload(ref string, files Files) api.Summary {
	c.t.Helper()
	return JSON[api.Summary](c.Put(API(ref), string(files.Zip())).Want(http.StatusAccepted))
}

// Report returns a version's report once no scan of it is under way.
func (c *Client) Report(ref string) api.Report {
	c.t.Helper()
	return JSON[api.Report](c.Get(API(ref) + "?wait=" + patience.String()).Want(http.StatusOK))
}

// Publish is Upload and then Report.
func (c *Client) Publish(ref string, files Files) api.Report {
	c.t.Helper()
	c.Upload(ref, files)
	return c.Report(ref)
}

// Decide posts a moderator's decision.
func (c *Client) Decide(ref string, action api.Action) Response {
	c.t.Helper()
	return c.Post(API(ref)+"/decisions", Encode(c.t, api.DecisionRequest{Action: action, Reason: "Read it."}))
}

// Want ends the test unless the reply has the status.
func (r Response) Want(status int) Response {
	r.t.Helper()
	if r.Status != status {
		r.t.Fatalf("%s answered %d, want %d: %.2000s", r.request, r.Status, status, r.Body)
	}
	return r
}

// WantText fails the test unless the body has each text.
func (r Response) WantText(texts ...string) Response {
	r.t.Helper()
	for _, text := range texts {
		if !strings.Contains(r.Body, text) {
			r.t.Errorf("%s lacks %q: %.2000s", r.request, text, r.Body)
		}
	}
	return r
}

// JSON decodes a reply.
func JSON[T any](r Response) T {
	r.t.Helper()
	var value T
	if err := json.Unmarshal([]byte(r.Body), &value); err != nil {
		r.t.Fatalf("%s: %v in %.2000s", r.request, err, r.Body)
	}
	return value
}

// Encode writes a value as JSON.
func Encode[T any](t testing.TB, value T) string {
	t.Helper()
	data, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}
