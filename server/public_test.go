package server_test

import (
	"fmt"
	"net/http"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/internal/app/apptest"
	"github.com/skillvet/skillvet/internal/vetting/lifecycle"
	"github.com/skillvet/skillvet/scanner/report"
)

func publicSummaries(o *apptest.Options) { o.PublicSummaries = true }

// publicForms are the page and the JSON of "publisher/name@version".
func publicForms(ref string) []string {
	page := strings.Replace(apptest.Page(ref), "/skills/", "/public/", 1)
	return []string{page, "/api/v1" + page}
}

func publicSummary(s *apptest.Service, ref string) api.PublicSummary {
	return apptest.JSON[api.PublicSummary](s.Anonymous.Get(publicForms(ref)[1]).Want(http.StatusOK))
}

func TestAPublicSummarySaysWhatAVersionDoesAndWhatChanged(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t, publicSummaries)
	s.Admin.Publish("acme/notes@1", apptest.Skill(apptest.Fence("curl https://old.example.invalid/a")).With("old.txt", "a"))
	s.Admin.Publish("acme/notes@unreleased", apptest.Blocked())
	hook := `{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "echo private-line"}]}]}}`
	r := s.Admin.Publish("acme/notes@2", apptest.Held().With("hooks/hooks.json", hook))
	s.Admin.Post(apptest.API("acme/notes@2")+"/appeal", `{"body": "private-comment"}`).Want(http.StatusCreated)
	s.Admin.Post(apptest.API("acme/notes@2")+"/decisions", `{"action": "approve", "reason": "private-reason"}`).Want(http.StatusOK)

	if first := publicSummary(s, "acme/notes@1"); first.Changes != nil || len(first.Scan.Warnings) != 0 {
		t.Errorf("the first version has %+v and %+v", first.Changes, first.Scan)
	}
	got := publicSummary(s, "acme/notes@2")
	host := func(name string) api.PublicCapability {
		return api.PublicCapability{Kind: report.ContactsHost, Value: name + ".example.invalid"}
	}
	if scan := got.Scan; got.Digest != r.Digest || scan.RuleSet != r.RuleSet || !scan.At.Equal(r.Scans[0].At) || scan.Files != 2 ||
		!slices.Contains(scan.Capabilities, host("get")) || !slices.Contains(scan.Capabilities, api.PublicCapability{Kind: report.AddsHook, Value: "agent hook"}) ||
		scan.Warnings[0].Rule != r.Findings[0].Rule || scan.Warnings[0].Impact == "" {
		t.Errorf("the scan is %+v", scan)
	}
	if c := got.Changes; c.Previous != "1" || !slices.Contains(c.Gained, host("get")) || !slices.Equal(c.Lost, []api.PublicCapability{host("old")}) ||
		!slices.Equal(c.NewWarnings, got.Scan.Warnings) || c.FilesAdded != 1 || c.FilesChanged != 1 || c.FilesRemoved != 1 {
		t.Errorf("the changes are %+v", c)
	}
	for _, address := range publicForms("acme/notes@2") {
		body := s.Anonymous.Get(address).WantText("get.example.invalid", r.RuleSet).Body
		for _, private := range []string{"private-", "unreleased", "drop.example", "i.sh", "/r/", path.Base(r.ReportURL), "<form"} {
			if strings.Contains(body, private) {
				t.Errorf("%s shows %q", address, private)
			}
		}
		s.Admin.Post(address, "").Want(http.StatusMethodNotAllowed)
	}

	s.Admin.Post(apptest.API("acme/notes@2")+"/findings/"+r.Findings[0].ID+"/waiver", because).Want(http.StatusOK)
	if scan := publicSummary(s, "acme/notes@2").Scan; scan.Waived != 1 || len(scan.Warnings) != len(got.Scan.Warnings)-1 {
		t.Errorf("after a waiver the scan is %+v", scan)
	}
}

func TestAnyOtherVersionLooksLikeOneThatDoesNotExist(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t, publicSummaries, func(o *apptest.Options) { o.NoWorkers = true })
	same := func(ref string) {
		t.Helper()
		for i, address := range publicForms(ref) {
			got, unknown := s.Anonymous.Get(address).Want(http.StatusNotFound), s.Anonymous.Get(publicForms("nobody/nothing@1")[i])
			for _, varying := range []string{"Date", "X-Request-Id"} {
				got.Header.Del(varying)
				unknown.Header.Del(varying)
			}
			if got.Body != unknown.Body || apptest.Encode(t, got.Header) != apptest.Encode(t, unknown.Header) {
				t.Errorf("%s answers %v %s, and an unknown version %v %s", address, got.Header, got.Body, unknown.Header, unknown.Body)
			}
		}
	}
	s.Admin.Upload("acme/pending@1", apptest.Clean())
	same("acme/pending@1")
	s.StartWorkers()
	s.Admin.Publish("acme/held@1", apptest.Held())
	s.Admin.Publish("acme/rejected@1", apptest.Blocked())
	same("acme/held@1")
	same("acme/rejected@1")
	same("acme/%00%ff@1")
}

func TestTheWarningStaysWhileARevokedVersionIsHeldOrRejected(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t, publicSummaries)
	const ref = "acme/notes@1"
	s.Admin.Publish(ref, apptest.Skill("See https://bad.example.invalid."))
	s.Admin.Post("/api/v1/indicators", `{"value": "bad.example.invalid", "action": "block", "reason": "Seen."}`).Want(http.StatusCreated)
	s.Registry.Want(ref, "version.approved", "version.revoked")
	revoked := publicSummary(s, ref)
	if revoked.Warning == "" || revoked.Since.IsZero() {
		t.Fatalf("got %+v", revoked)
	}
	s.Admin.Put("/api/v1/publishers/acme/suspension", because).Want(http.StatusNoContent)
	s.Admin.Delete("/api/v1/indicators/1").Want(http.StatusNoContent)
	s.Registry.Want(ref, "version.approved", "version.revoked", "version.held")
	held := publicSummary(s, ref)
	s.Admin.Decide(ref, api.Reject).Want(http.StatusOK)
	if rejected := publicSummary(s, ref); held != revoked || rejected != revoked {
		t.Errorf("%+v became %+v and then %+v", revoked, held, rejected)
	}
}

func TestASummaryCanBeCachedUntilItIsRevoked(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t, publicSummaries)
	s.Admin.Publish("acme/notes@1", apptest.Clean())
	user, seen := s.User(account.Admin), map[string]http.Header{}
	for _, address := range publicForms("acme/notes@1") {
		reply := s.Anonymous.Get(address).Want(http.StatusOK)
		if !strings.HasPrefix(reply.Header.Get("Cache-Control"), "public, max-age=60") || user.Get(address).Body != reply.Body {
			t.Errorf("%s cannot be shared: %v", address, reply.Header)
		}
		seen[address] = http.Header{"If-None-Match": {reply.Header.Get("ETag")}}
		s.Anonymous.Send(http.MethodGet, address, "", seen[address]).Want(http.StatusNotModified)
	}
	s.Admin.Decide("acme/notes@1", api.Revoke).Want(http.StatusOK)
	for address, header := range seen {
		if reply := s.Anonymous.Send(http.MethodGet, address, "", header).Want(http.StatusOK).WantText("If you installed it"); strings.Contains(reply.Body, "Read it.") {
			t.Errorf("%s gives the moderator's reason", address)
		}
	}
	if got := publicSummary(s, "acme/notes@1"); got.Status != lifecycle.Revoked || got.Scan != nil {
		t.Errorf("a revoked version is %+v", got)
	}
}

func TestSummariesAndTheBadgesLinkAreOffByDefault(t *testing.T) {
	t.Parallel()
	for on, status := range map[bool]int{false: http.StatusNotFound, true: http.StatusOK} {
		s := apptest.Start(t, func(o *apptest.Options) { o.PublicSummaries = on })
		s.Admin.Publish("acme/notes@1", apptest.Clean())
		forms := publicForms("acme/notes@1")
		for _, address := range forms {
			s.Anonymous.Get(address).Want(status)
		}
		page := apptest.Page("acme/notes@1")
		inMarkdown := strings.Contains(s.Admin.Get(page).Body, "badge.svg)]("+s.URL+forms[0]+")")
		if inImage := strings.Contains(s.Anonymous.Get(page+"/badge.svg").Body, forms[0]); inMarkdown != on || inImage != on {
			t.Errorf("with summaries %t, the Markdown links: %t, and the image: %t", on, inMarkdown, inImage)
		}
	}
}

func TestAStepsFindingsReachSummariesEventsAndTheList(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t, publicSummaries)
	const ref = "acme/notes@1"
	s.Admin.Publish(ref, apptest.Skill(apptest.Fence("curl https://listed.example.invalid/a")))
	before, usual := publicSummary(s, ref), findings(s.Admin, "").Total
	entry := apptest.JSON[struct{ ID int }](s.Admin.Post("/api/v1/indicators",
		`{"kind": "host", "value": "listed.example.invalid", "action": "block", "reason": "Reported."}`).Want(http.StatusCreated))
	if got := s.Registry.Want(ref, "version.approved", "version.revoked")[1].Data; got.Finding == nil || findings(s.Admin, "status=revoked&rule="+got.Finding.Rule).Total != 1 {
		t.Errorf("the revocation is %+v, or its finding is not listed", got)
	}
	s.Admin.Delete(fmt.Sprint("/api/v1/indicators/", entry.ID))
	events := s.Registry.Want(ref, "version.approved", "version.revoked", "version.approved")
	if got := events[2].Data; got.Headline != events[0].Data.Headline || findings(s.Admin, "").Total != usual {
		t.Errorf("the finding outlives its entry: %+v", got)
	}
	if got := publicSummary(s, ref); !got.Scan.At.Equal(before.Scan.At) {
		t.Errorf("it was scanned at %s, not %s", before.Scan.At, got.Scan.At)
	}
}
