package server_test

import (
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"golang.org/x/net/html"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/internal/app/apptest"
	"github.com/skillvet/skillvet/internal/intake"
	"github.com/skillvet/skillvet/internal/mail/mailtest"
	"github.com/skillvet/skillvet/scanner/policy"
	"github.com/skillvet/skillvet/scanner/report"
)

// formActions lists where the page's forms post to.
func formActions(t *testing.T, page apptest.Response) (actions []string) {
	document, err := html.Parse(strings.NewReader(page.Want(http.StatusOK).Body))
	if err != nil {
		t.Fatal(err)
	}
	for node := range document.Descendants() {
		if node.Data == "form" && slices.Contains(node.Attr, html.Attribute{Key: "method", Val: "post"}) {
			actions = append(actions, node.Attr[slices.IndexFunc(node.Attr, func(a html.Attribute) bool { return a.Key == "action" })].Val)
		}
	}
	return actions
}

// overwritesNothing matches the forms that only add something, or that end something which cannot be edited.
var overwritesNothing = regexp.MustCompile(`^/(sign-in|sign-out|account/password|rejections|tokens|invitations|webhooks|rescans|upload)$` +
	`|^/indicators(/import)?/preview(\?add=)?$|^/(tokens|invitations)/\d+/delete$|/(rescans|tests|replays|password-resets)$`)

// TestEveryFormOfAnOldPageIsRefused opens every page, lets a colleague change
// each thing and change it back, and then sends every form that was on them.
func TestEveryFormOfAnOldPageIsRefused(t *testing.T) {
	t.Parallel()
	scanner := &stoppableScanner{}
	s := apptest.Start(t, allowLoopback, func(o *apptest.Options) {
		o.Mail = mailtest.Start(t, mailtest.Options{}).Config
		o.WrapScanner = func(inner intake.Scanner) intake.Scanner { scanner.Scanner = inner; return scanner }
	})
	admin, colleague, publisher := s.User(account.Admin), s.Admin, s.User(account.Publisher, "acme")
	waiverOf := func(r api.Report) string {
		return apptest.API(r.String()) + "/findings/" + r.Findings[0].ID + "/waiver"
	}
	held, waived := colleague.Publish("acme/held@1", apptest.Held()), colleague.Publish("other/waived@1", apptest.Held())
	colleague.Post(waiverOf(waived), because).Want(http.StatusOK)
	publisher.Post(apptest.API("acme/held@1")+"/appeal", `{"body": "Please."}`).Want(http.StatusCreated)
	colleague.Put("/api/v1/publishers/other/suspension", because).Want(http.StatusNoContent)
	colleague.Put("/api/v1/policy", "block_confidence: high").Want(http.StatusAccepted)
	endpoint := addEndpoint(t, s, answering(http.StatusOK))
	colleague.Post("/api/v1/webhooks/1/disable", "").Want(http.StatusOK)
	colleague.Post("/api/v1/indicators", `{"kind": "host", "value": "unused.example.invalid", "action": "review", "reason": "Seen."}`).Want(http.StatusCreated)
	scanner.Lock()
	defer scanner.Unlock()
	colleague.Post("/api/v1/rescans", "").Want(http.StatusAccepted)

	actions := formActions(t, admin.Form("/policy/preview", url.Values{"document": {"{}"}}))
	for _, page := range []string{
		apptest.Page(held.String()), apptest.Page(held.String()) + "/review", apptest.Page(waived.String()) + "/review", "/publishers/acme", "/publishers/other",
		"/webhooks/1", strings.TrimPrefix(endpoint.path, "/api/v1"),
	} {
		actions = append(actions, formActions(t, admin.Get(page))...)
	}
	for _, route := range s.Server.Routes() {
		if route.Method != http.MethodGet || strings.Contains(route.Path, ":") || strings.HasPrefix(route.Path, "/api/") {
			continue
		}
		if page := admin.Get(route.Path); page.Status == http.StatusOK && strings.HasPrefix(page.Header.Get("Content-Type"), "text/html") {
			actions = append(actions, formActions(t, page)...)
		}
	}

	publisher.Post(apptest.API("acme/held@1")+"/findings/"+held.Findings[0].ID+"/comments", `{"body": "One more thing."}`).Want(http.StatusCreated)
	admin.Put("/api/v1/account/mail", `{"kinds": []}`).Want(http.StatusOK)
	for _, call := range [][3]string{
		{"DELETE", waiverOf(waived)}, {"POST", waiverOf(waived), because},
		{"DELETE", "/api/v1/publishers/other/suspension"}, {"PUT", "/api/v1/publishers/other/suspension", because},
		{"PUT", "/api/v1/publishers/acme/suspension", because}, {"DELETE", "/api/v1/publishers/acme/suspension"},
		{"PUT", "/api/v1/policy", "block_confidence: low"},
		{"DELETE", "/api/v1/indicators/1"}, {"POST", "/api/v1/indicators/1/restoration"},
		{"DELETE", "/api/v1/rescans"}, {"POST", "/api/v1/rescans"},
		{"POST", fmt.Sprintf("/api/v1/users/%d/grants", admin.UserID), `{"publisher": "own"}`},
		{"PATCH", fmt.Sprint("/api/v1/users/", publisher.UserID), `{"role": "moderator"}`},
		{"POST", "/api/v1/webhooks/1/enable"}, {"POST", "/api/v1/webhooks/1/disable"}, {"POST", endpoint.path + "/rotations"},
	} {
		if reply := colleague.Send(call[0], call[1], call[2], nil); reply.Status >= http.StatusMultipleChoices {
			t.Fatalf("%v answered %d: %s", call, reply.Status, reply.Body)
		}
	}

	audit := func() string { return colleague.Get("/api/v1/audit?people_only=true").Body }
	before, refused := audit(), 0
	fields := url.Values{"reason": {"Mine."}, "body": {"Mine."}, "action": {"approve"}, "document": {"{}"}, "publisher": {"p"}, "role": {"admin"}, "url": {endpoint.URL}}
	for _, action := range slices.Compact(slices.Sorted(slices.Values(actions))) {
		if overwritesNothing.MatchString(action) {
			continue
		}
		if reply := admin.Form(action, fields); reply.Status != http.StatusConflict || !strings.Contains(reply.Body, "Nothing was saved") {
			t.Errorf("%s answered %d. Give its action a revision with ifUnchanged, and check it with precondition.Unchanged.", action, reply.Status)
		}
		refused++
	}
	if refused < 20 || audit() != before {
		t.Errorf("%d forms were sent, and the audit log went from %s to %s", refused, before, audit())
	}
}

func TestACommentMakesADecisionStaleThoughAnotherThreadWasOpen(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	publisher, colleague, v := s.User(account.Publisher, "acme"), s.User(account.Moderator), apptest.API("acme/notes@1")
	thread := v + "/findings/" + publisher.Publish("acme/notes@1", apptest.Held()).Findings[0].ID + "/comments"
	publisher.Post(thread, `{"body": "It is ours."}`).Want(http.StatusCreated)
	for _, writer := range []*apptest.Client{publisher, colleague} {
		seen := s.Admin.Report("acme/notes@1").Revision
		// A publisher's comment overwrites nothing, so it is never stale.
		writer.Post(fmt.Sprint(v, "/appeal?revision=", map[bool]int{true: 1, false: seen}[writer == publisher]), `{"body": "Read this first."}`).Want(http.StatusCreated)
		s.Admin.Post(fmt.Sprint(v, "/decisions?revision=", seen), `{"action": "approve", "reason": "Fine."}`).Want(http.StatusConflict).WantText("stale_revision")
	}
	s.Admin.Post(v+"/decisions?revision=latest", `{"action": "approve", "reason": "Fine."}`).Want(http.StatusUnprocessableEntity)
}

func TestOfTwoAdminsWhoSawTheSamePolicyOnlyOneChangesIt(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	for revision := 1; revision <= 5; revision++ {
		var accepted atomic.Int32
		var saving sync.WaitGroup
		for range 2 {
			saving.Go(func() {
				if s.Admin.Put(fmt.Sprint("/api/v1/policy?revision=", revision), "{}").Status == http.StatusAccepted {
					accepted.Add(1)
				}
			})
		}
		if saving.Wait(); accepted.Load() != 1 {
			t.Fatalf("%d changes of revision %d were accepted", accepted.Load(), revision)
		}
	}
}

// browserForm posts as a browser without scripts does.
func browserForm(c *apptest.Client, action string, fields url.Values) apptest.Response {
	return c.Send(http.MethodPost, action, fields.Encode(), http.Header{
		"Content-Type": {"application/x-www-form-urlencoded"}, "Accept": {"text/html"}, "Referer": {"/queue?q=acme"},
	})
}

func TestDrasticActsAskFirst(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t, allowLoopback)
	admin := s.User(account.Admin)
	s.User(account.Admin)
	s.Admin.Publish("acme/held@1", apptest.Held())
	s.Admin.Publish("acme/appealed@1", apptest.Blocked().With("id.txt", "1"))
	s.Admin.Publish("acme/blocked@1", apptest.Blocked())
	lenient := apptest.Regrading(s.Admin.Report("acme/blocked@1"), report.Low)
	hook := strings.TrimPrefix(addEndpoint(t, s, answering(http.StatusOK)).path, "/api/v1")
	browserForm(admin, hook+"/rotations", nil).Want(http.StatusOK)

	for _, act := range []struct {
		action, question string
		fields           url.Values
	}{
		{apptest.Page("acme/appealed@1") + "/decisions", "This version is rejected.", url.Values{"action": {"approve"}, "reason": {"Fine."}}},
		{"/rejections", "Reject or revoke 1 version?", url.Values{"reason": {"No."}, "target": {"acme/held/1/0"}}},
		{"/policy", "approves 1 rejected version", url.Values{"document": {apptest.Encode(t, lenient)}}},
		{hook + "/rotations", "Rotate again?", nil},
		{hook + "/delete", "Delete this endpoint", nil},
		{"/publishers/acme/revocations", "of acme, and suspend them?", url.Values{"reason": {"Stolen account."}, "suspend": {"true"}}},
		{"/rescans", "will be revoked", nil},
		{fmt.Sprint("/users/", admin.UserID), "your own account", url.Values{"role": {"moderator"}}},
	} {
		audit := func() string { return s.Admin.Get("/api/v1/audit?people_only=true").Body }
		before := audit()
		browserForm(admin, act.action+"?confirmed=yes", act.fields).Want(http.StatusPreconditionRequired)
		asked := browserForm(admin, act.action, act.fields).Want(http.StatusPreconditionRequired).WantText(act.question)
		if audit() != before {
			t.Errorf("%s acted before it was confirmed", act.action)
		}
		if reply := browserForm(admin, asked.Header.Get("Location"), act.fields); reply.Status >= http.StatusBadRequest || audit() == before {
			t.Errorf("%s answered %d once it was confirmed", act.action, reply.Status)
		}
	}
}

func TestAnAdminWhoStepsDownLandsOnAPageThatTheyMaySee(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	s.User(account.Admin)
	admin := s.User(account.Admin)
	saved := admin.Form(fmt.Sprint("/users/", admin.UserID), url.Values{"role": {"moderator"}}).Want(http.StatusSeeOther)
	admin.Get(saved.Header.Get("Location")).Want(http.StatusOK).WantText("Your role is moderator")
}

func TestWithoutScriptsARefusalShowsWhatWasTyped(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	s.Admin.Publish("acme/notes@1", apptest.Held())
	action, fields := apptest.Page("acme/notes@1")+"/decisions?revision=1", url.Values{"action": {"approve"}, "reason": {"I read every line."}}
	browserForm(s.User(account.Moderator), action, fields).Want(http.StatusConflict).WantText("I read every line.")
	page := browserForm(s.Anonymous, action, fields).Want(http.StatusUnauthorized).WantText("I read every line.", `name="next" value="/queue?q=acme"`)
	if strings.Contains(page.Body, "Bearer") {
		t.Error("a person is told to send a token")
	}
}

func TestABulkRejectionThatRecordsNothingShowsItsReason(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	s.Admin.Publish("acme/notes@1", apptest.Held())
	s.User(account.Moderator).Form("/rejections", url.Values{"reason": {"One campaign."}, "target": {"acme/notes/1/1"}, "kind": {"host"}, "value": {"get.example.invalid"}}).
		Want(http.StatusOK).WantText("Nothing recorded", "Still to decide: 1 version.", "One campaign.")
}

func TestThePolicysDownloadLeadsToSignIn(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	if _, err := policy.Parse([]byte(s.User(account.Admin).Get("/policy.json").Want(http.StatusOK).Body)); err != nil {
		t.Error(err)
	}
	if to := s.Anonymous.Get("/policy.json").Want(http.StatusSeeOther).Header.Get("Location"); !strings.HasPrefix(to, "/sign-in") {
		t.Errorf("without a session it leads to %s", to)
	}
}
