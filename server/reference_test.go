package server_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"strings"
	"sync"
	"testing"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/internal/api/openapi"
	"github.com/skillvet/skillvet/internal/app/apptest"
	"github.com/skillvet/skillvet/internal/intake"
	"github.com/skillvet/skillvet/internal/mail/mailtest"
	"github.com/skillvet/skillvet/internal/webhook"
	"github.com/skillvet/skillvet/scanner/report"
)

func TestEveryRouteIsInTheOpenAPIDocument(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t, func(o *apptest.Options) { o.NoWorkers = true })
	served := apptest.JSON[struct {
		OpenAPI string
		Paths   map[string]map[string]struct{ OperationID string }
	}](s.Anonymous.Get("/api/v1/openapi.json").Want(http.StatusOK))
	page := s.Anonymous.Get("/reference").Want(http.StatusOK)
	ids := map[string]bool{}
	for _, route := range s.Server.Routes() {
		template, _ := openapi.Template(route.Path)
		op, listed := served.Paths[template][strings.ToLower(route.Method)]
		delete(served.Paths[template], strings.ToLower(route.Method))
		switch {
		case listed && ids[op.OperationID]:
			t.Errorf("two operations are called %s", op.OperationID)
		case listed:
			ids[op.OperationID] = true
			page.WantText(`id="` + op.OperationID + `"`)
		case strings.HasPrefix(route.Path, "/api/"), strings.HasPrefix(route.Path, "/compat/"):
			t.Errorf("%s %s is an API route that was added as a page", route.Method, route.Path)
		}
	}
	for template, methods := range served.Paths {
		if len(methods) > 0 {
			t.Errorf("%s has the operations %v, but no such route", template, methods)
		}
	}
	if !strings.HasPrefix(served.OpenAPI, "3.1.") {
		t.Errorf("the version is %q", served.OpenAPI)
	}
}

func TestAReplyThatDiffersFromTheDocumentIsNoticed(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	s.Admin.Publish("acme/notes@1", apptest.Held())
	reply, checker := s.Admin.Get(apptest.API("acme/notes@1")), s.Contract()
	op := checker.Find(http.MethodGet, &url.URL{Path: apptest.API("acme/notes@1")})
	for old, changed := range map[string]string{
		`"status":"held"`: `"status":"published"`,
		`"waived":false`:  `"waived":false,"surprise":1`,
		`"fixed":[]`:      `"fixed":null`,
		`"sequence":1,`:   ``,
	} {
		if checker.Reply(op, http.StatusOK, reply.Header, []byte(strings.Replace(reply.Body, old, changed, 1))) == nil {
			t.Errorf("%s in place of %s passes", changed, old)
		}
	}
	if checker.Reply(op, http.StatusCreated, reply.Header, []byte(reply.Body)) == nil {
		t.Error("a status that is not listed passes")
	}
}

// tour calls operations, and remembers which. The test client checks each reply against the document.
type tour struct {
	*apptest.Service
	t       *testing.T
	visited map[string]bool
	scanner *stoppableScanner
}

// stoppableScanner starts no scan while it is locked.
type stoppableScanner struct {
	intake.Scanner
	sync.RWMutex
}

func (s *stoppableScanner) Scan(ctx context.Context, archive []byte) (report.Report, error) {
	s.RLock()
	defer s.RUnlock()
	return s.Scanner.Scan(ctx, archive)
}

func (v tour) call(who *apptest.Client, route, body string) apptest.Response {
	v.t.Helper()
	method, address, _ := strings.Cut(route, " ")
	u, err := url.Parse(address)
	if err != nil {
		v.t.Fatal(err)
	}
	op, reply := v.Contract().Find(method, u), who.Send(method, address, body, nil)
	if op == nil || reply.Status >= http.StatusMultipleChoices {
		v.t.Fatalf("%s, which is the operation %v, answered %d: %s", route, op, reply.Status, reply.Body)
	}
	if err := v.Contract().Request(op, u.Query(), []byte(body)); err != nil {
		v.t.Errorf("%s: %v", route, err)
	}
	v.visited[op.ID] = true
	return reply
}

func TestEveryOperationAnswersAsTheDocumentSays(t *testing.T) {
	t.Parallel()
	v := tour{t: t, visited: map[string]bool{}, scanner: &stoppableScanner{}}
	v.Service = apptest.Start(t, allowLoopback, publicSummaries, func(o *apptest.Options) {
		o.Mail = mailtest.Start(t, mailtest.Options{}).Config
		o.WrapScanner = func(inner intake.Scanner) intake.Scanner {
			v.scanner.Scanner = inner
			return v.scanner
		}
	})
	endpoint := addEndpoint(t, v.Service, answering(http.StatusOK))
	v.call(v.Admin, "POST "+endpoint.path+"/tests", "")
	held := v.versions()
	v.accounts()

	// Any other GET needs no line of its own, if its parameters are among these.
	values := strings.NewReplacer(
		"/r/{token}", "/r/"+path.Base(held.ReportURL), "/compat/{token}", "/compat/"+v.Admin.Token,
		"/scans/{id}", fmt.Sprint("/scans/", held.Scans[0].ID), "/webhooks/{id}", fmt.Sprint("/webhooks/", endpoint.ID),
		"{publisher}", held.Publisher, "{name}", held.Name, "{version}", held.Version, "{digest}", held.Digest, "{rule}", held.Findings[0].Rule,
	)
	for template, item := range v.Server.OpenAPI().Paths {
		if op := item["get"]; op != nil && !v.visited[op.ID] {
			v.call(v.Admin, "GET "+values.Replace(template), "")
		}
	}
	v.moderation(held)
	v.incident()
	v.endpoints(endpoint)
	for _, item := range v.Server.OpenAPI().Paths {
		for _, op := range item {
			if !v.visited[op.ID] {
				t.Errorf("the tour does not call %s %s", op.Method, op.Path)
			}
		}
	}
}

const because = `{"reason": "Read it."}`

func (v tour) versions() api.Report {
	const ref = "acme/notes@2"
	v.Admin.Publish("acme/notes@0", apptest.Clean())
	v.Admin.Publish("acme/notes@1", apptest.Blocked().With("old.sh", "echo old\n"))
	archive := string(apptest.Held().With("new.sh", "echo new\n").Zip())
	v.call(v.Admin, "PUT "+apptest.API(ref), archive)
	v.call(v.Admin, "PUT "+apptest.API(ref), archive)
	held := v.Admin.Report(ref)
	finding := "/findings/" + held.Findings[0].ID
	for _, thread := range []string{apptest.API(ref) + "/appeal", apptest.API(ref) + finding + "/comments", "/api/v1/r/" + path.Base(held.ReportURL) + finding + "/comments"} {
		v.call(v.User(account.Publisher, "acme"), "POST "+thread, `{"body": "It is our own host."}`)
	}
	v.call(v.Admin, "POST /api/v1/checks", archive)
	v.call(v.Anonymous, "GET /api/v1/public/acme/notes/versions/0", "")
	v.call(v.Anonymous, "POST /compat/"+v.Admin.Token+"/scan-upload", archive)
	v.call(v.Anonymous, "POST /compat/"+v.Admin.Token+"/scan-upload", "\x00\x01\x02\x03")
	v.call(v.Admin, "GET /api/v1/skills/acme/notes/compare?from=1&to=2", "")
	v.call(v.Admin, "GET /api/v1/copies?kind=host&value=get.example.invalid", "")
	return held
}

func (v tour) moderation(held api.Report) {
	version := apptest.API(held.String())
	waiver := version + "/findings/" + held.Findings[0].ID + "/waiver"
	v.call(v.Admin, "POST /api/v1/policy/preview", `{"review_at": "critical", "block_at": "never"}`)
	v.call(v.Admin, "POST "+waiver, because)
	v.call(v.Admin, "DELETE "+waiver, "")
	v.call(v.Admin, "POST "+version+"/rescans", "")
	v.Admin.Report(held.String())
	v.call(v.Admin, "POST /api/v1/rejections", `{"reason": "Copies.", "versions": [{"publisher": "acme", "name": "notes", "version": "0"}]}`)
	v.call(v.Admin, "POST /api/v1/skills/acme/notes/versions/1/decisions", `{"action": "approve", "reason": "Read it."}`)
	v.call(v.Admin, "PUT /api/v1/publishers/acme/suspension", because)
	v.call(v.Admin, "GET /api/v1/publishers/acme", "")
	v.call(v.Admin, "DELETE /api/v1/publishers/acme/suspension", "")
	v.call(v.Admin, "PUT /api/v1/policy", `{"block_at": "never", "rules": {"remote-execution": "high"}}`)
	v.call(v.Admin, "GET /api/v1/policy", "")
	// A rescan that had finished could not be cancelled.
	v.scanner.Lock()
	defer v.scanner.Unlock()
	v.call(v.Admin, "POST /api/v1/rescans", "")
	v.call(v.Admin, "GET /api/v1/rescans", "")
	v.call(v.Admin, "DELETE /api/v1/rescans", "")
}

func (v tour) incident() {
	const entry, list = `{"kind": "host", "value": "get.example.invalid", "action": "review", "reason": "New."}`, "kind,value,action,reason\n,203.0.113.0/24,block,Bad."
	v.call(v.Admin, "POST /api/v1/indicators/preview", entry)
	v.call(v.Admin, "POST /api/v1/indicators", entry)
	v.call(v.Admin, "DELETE /api/v1/indicators/1", "")
	v.call(v.Admin, "GET /api/v1/indicators?removed=true", "")
	v.call(v.Admin, "POST /api/v1/indicators/1/restoration", "")
	v.call(v.Admin, "POST /api/v1/indicators/import/preview", list)
	v.call(v.Admin, "POST /api/v1/indicators/import", list)
	v.call(v.Admin, "POST /api/v1/publishers/acme/revocations", because)
}

func (v tour) accounts() {
	invite := func(email string) account.Invitation {
		return apptest.JSON[account.Invitation](v.call(v.Admin, "POST /api/v1/invitations", `{"email": "`+email+`", "role": "publisher"}`))
	}
	link, user := "/api/v1/join/"+path.Base(invite("a@example.invalid").URL), v.Bearer("")
	v.call(user, "GET "+link, "")
	session := apptest.JSON[account.Session](v.call(user, "POST "+link, `{"name": "A", "password": "`+apptest.Password+`"}`))
	v.call(user, "POST /api/v1/sign-out", "")
	v.call(user, "POST /api/v1/sign-in", `{"email": "a@example.invalid", "password": "`+apptest.Password+`"}`)
	v.call(user, "PUT /api/v1/account/password", `{"current_password": "`+apptest.Password+`", "new_password": "another long password"}`)
	token := apptest.JSON[account.Token](v.call(user, "POST /api/v1/tokens", `{"name": "CI", "scopes": ["read"], "expires_in_days": 30}`))
	v.call(user, "GET /api/v1/tokens", "")
	v.call(user, "PUT /api/v1/account/mail", `{"kinds": ["reply"]}`)
	v.call(v.Anonymous, "POST /api/v1/password-resets", `{"email": "nobody@example.invalid"}`)
	v.call(user, fmt.Sprint("DELETE /api/v1/tokens/", token.ID), "")
	one := fmt.Sprint(" /api/v1/users/", session.UserID)
	v.call(v.Admin, "PATCH"+one, `{"role": "moderator"}`)
	v.call(v.Admin, "POST"+one+"/grants", `{"publisher": "acme"}`)
	v.call(v.Admin, "DELETE"+one+"/grants/acme", "")
	v.call(v.Admin, "POST"+one+"/password-resets", "")
	v.call(v.Admin, fmt.Sprint("DELETE /api/v1/invitations/", invite("b@example.invalid").ID), "")
}

func (v tour) endpoints(e *testEndpoint) {
	v.call(v.Admin, "POST "+e.path+"/replays", `{"since": "2026-01-01T00:00:00Z"}`)
	e.waitUntilCaughtUp()
	for _, call := range e.calls() {
		var event webhook.Event
		if err := json.Unmarshal(call.body, &event); err != nil {
			v.t.Fatal(err)
		}
		if err := v.Contract().Webhook(event.Type, call.body); err != nil {
			v.t.Errorf("%s: %v", call.body, err)
		}
	}
	address := fmt.Sprintf(`{"url": %q}`, e.URL)
	v.call(v.Admin, "POST /api/v1/webhooks", address)
	v.call(v.Admin, "PUT "+e.path, address)
	v.call(v.Admin, "POST "+e.path+"/rotations", "")
	v.call(v.Admin, "POST "+e.path+"/disable", "")
	v.call(v.Admin, "GET /api/v1/overview", "")
	v.call(v.Admin, "POST "+e.path+"/enable", "")
	v.call(v.Admin, "DELETE "+e.path, "")
}
