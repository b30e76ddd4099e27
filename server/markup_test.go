package server_test

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/internal/app/apptest"
	"github.com/skillvet/skillvet/internal/intake"
	"github.com/skillvet/skillvet/scanner/report"
)

// markup tries to leave an attribute, a title, a text area and plain text in turn.
const markup = `'"><x-planted onclick=planted>&lt;{{7}}`

// controls are characters that a browser or a terminal would obey.
const controls = "\u202e\x1b\a\u0085"

// taintedScanner fills every text of a report with markup, as a rule that quotes the upload might.
type taintedScanner struct{ intake.Scanner }

func (s taintedScanner) Scan(ctx context.Context, archive []byte) (report.Report, error) {
	r, err := s.Scanner.Scan(ctx, archive)
	text := "`" + markup + "` </title></textarea></code>" + markup + " [a](javascript:planted) \u202e"
	at := report.Location{Path: markup + ".sh", Line: 1, EndLine: 1, Label: text, Snippet: &report.Snippet{Line: 1, Text: text, From: 3, To: 9}}
	r.Findings = append(r.Findings, report.Finding{
		Rule: "tainted", Category: report.Other, Severity: report.High, Confidence: report.HighConfidence, Title: text, Location: at,
		Related: []report.Location{at}, Safeguards: []report.Safeguard{{Name: markup, State: report.Absent, Note: text}},
		Analysis: text, Scenario: []string{text}, Impact: text, Remediation: []string{text}, Repair: &report.Example{Language: markup, Text: text},
		TextHash: fmt.Sprint(len(archive)), Indicators: []report.Indicator{{Kind: report.HostIndicator, Value: markup}}, Model: markup,
	})
	r.Capabilities = append(r.Capabilities, report.Capability{Kind: report.ContactsHost, Value: text, Path: "javascript:planted", Line: 1})
	r.Coverage = append(r.Coverage, report.Coverage{Path: text, State: report.Partial, Reason: text})
	r.ModelReview = &report.ModelReview{Model: markup, Failure: text, Doubts: []report.Doubt{{Rule: "tainted", Path: at.Path, Line: 1, Reason: text}}}
	return r, err
}

func TestMarkupStaysText(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t, func(o *apptest.Options) {
		o.WrapScanner = func(real intake.Scanner) intake.Scanner { return taintedScanner{real} }
	})
	const typed = markup + controls + "."
	quoted, escaped := apptest.Encode(t, markup), url.QueryEscape(markup)
	files := apptest.Files{
		"SKILL.md":     "---\nname: " + quoted + "\ndescription: " + quoted + "\n---\n" + markup + "\u202e\n\n" + apptest.Fence(apptest.Installer+" # "+markup),
		markup + ".sh": apptest.Installer + " # " + markup + "\n",
	}
	s.Admin.Publish("acme/notes@1", apptest.Clean())
	s.Admin.Decide("acme/notes@1", api.Approve).Want(http.StatusOK)
	r := s.Admin.Publish("acme/notes@2", files)
	s.Admin.Publish("acme/notes@3", files.With("other.md", "x"))

	admin, v := s.Bearer(""), apptest.Page("acme/notes@2")
	invitation := apptest.JSON[account.Invitation](s.Admin.Post("/api/v1/invitations", `{"email": "a@example.invalid", "role": "admin"}`))
	admin.Form(invitation.URL, url.Values{"name": {typed}, "password": {apptest.Password}}).Want(http.StatusSeeOther)
	form := url.Values{"body": {typed}, "reason": {typed}, "action": {"reject"}}
	s.Anonymous.Form(r.ReportURL+"/findings/"+r.Findings[0].ID+"/comments", form).Want(http.StatusSeeOther)
	for _, action := range []string{v + "/appeal", v + "/findings/" + r.Findings[0].ID + "/waiver", v + "/decisions", "/publishers/acme/suspension", "/rescans"} {
		admin.Form(action, form).Want(http.StatusSeeOther)
	}
	admin.Form("/policy", url.Values{"document": {"{}"}, "reason": {typed}}).Want(http.StatusSeeOther)
	admin.Form("/invitations", url.Values{"email": {"b@example.invalid"}, "role": {"admin"}}).Want(http.StatusCreated)

	pages := map[string]apptest.Response{
		"token":      admin.Form("/tokens", url.Values{"name": {typed}, "scopes": {"read"}}),
		"check":      admin.Post("/checks", string(files.Zip())),
		"refusal":    admin.Post("/checks", string(files.With("../"+markup, "x").Zip())),
		"sign-in":    signIn(s.Anonymous, markup, "wrong", markup),
		"rejections": admin.Form("/rejections", url.Values{"reason": {"x"}, "target": {markup + "/a/b/1"}}),
		"stale":      admin.Form(v+"/decisions?revision=1", form),
		"link":       s.Anonymous.Get(r.ReportURL),
	}
	for _, path := range []string{
		v, v + "/review", v + "/source", v + "/source?path=" + escaped + ".sh", fmt.Sprint(v, "/scans/", r.Scans[0].ID),
		"/skills/acme/notes", "/skills/acme/notes/compare?to=2", "/skills/acme/notes/compare?from=2&to=1", "/publishers/acme",
		"/skills", "/skills?q=" + escaped, "/queue", "/queue?q=" + escaped, "/copies?kind=host&value=" + escaped, "/upload?name=" + escaped,
		"/findings", "/findings?rule=" + escaped + "&publisher=" + escaped,
		"/audit", "/audit?q=" + escaped, "/users?q=" + escaped, "/account", "/rescans", "/policy/history", "/overview?notice=" + escaped,
	} {
		pages[path] = admin.Get(path).Want(http.StatusOK)
	}
	for name, page := range pages {
		if !strings.Contains(page.Body, "&lt;x-planted") || strings.ContainsAny(page.Body, controls) {
			t.Errorf("%s lacks the text, or has a control character", name)
		}
		if policy := page.Header.Get("Content-Security-Policy"); !strings.HasPrefix(policy, "default-src 'none'") || strings.Contains(policy, "unsafe") {
			t.Errorf("%s has the policy %q", name, policy)
		}
		for _, planted := range plantedIn(t, page.Body) {
			t.Errorf("%s has %s", name, planted)
		}
	}
}

// plantedIn parses a page as a browser would, and lists what came to life or would break the policy.
func plantedIn(t *testing.T, page string) (planted []string) {
	document, err := html.Parse(strings.NewReader(page))
	if err != nil {
		t.Fatal(err)
	}
	for node := range document.Descendants() {
		if node.Type != html.ElementNode {
			continue
		}
		if node.Data == "x-planted" || node.Data == "style" || node.Data == "script" && node.FirstChild != nil {
			planted = append(planted, "the element "+node.Data)
		}
		for _, a := range node.Attr {
			isAddress := a.Key == "href" || a.Key == "src" || a.Key == "action" || a.Key == "hx-get"
			leaves := !strings.HasPrefix(a.Val, "#") && (!strings.HasPrefix(a.Val, "/") || strings.HasPrefix(a.Val, "//"))
			if strings.HasPrefix(a.Key, "on") || a.Key == "style" || isAddress && leaves {
				planted = append(planted, fmt.Sprintf("the attribute %s=%q", a.Key, a.Val))
			}
		}
	}
	return planted
}
