package views_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/app/apptest"
)

func TestTypedTextOutlastsAnotherFormAndASignIn(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	s.Admin.Publish("acme/notes@1", apptest.Held())
	b, moderator := newBrowser(t, s), s.User(account.Moderator)
	b.signIn(moderator)
	b.open(apptest.Page("acme/notes@1") + "/review")
	b.clickOn(`document.querySelector("#decision textarea")`)
	b.keys("Half a reason")
	b.press("Write to the publisher")
	b.fill("body", "Whose host is this?")
	b.press("Send")
	b.see("Your comment was sent", "This form has an unsent draft")
	b.holds("reason", "Half a reason")
	b.until(`document.querySelector("[name=body]").value === ""`)
	b.look("review-draft")

	_, err := s.Pool.Exec(t.Context(), "DELETE FROM sessions")
	b.must(err)
	b.press("Approve")
	b.see("Your session has ended")
	b.look("session-ended")
	b.fill("email", moderator.Email)
	b.fill("password", apptest.Password)
	b.keys("\r")
	b.holds("reason", "Half a reason")
	b.press("Approve")
	b.see("Approved by moderator1")
	b.holds("reason", "")
	if stored := eval[string](b, `JSON.stringify(sessionStorage)`); strings.Contains(stored, "draft") {
		t.Errorf("the tab still stores %s", stored)
	}

	// A draft is not for the next person at this tab.
	b.fill("reason", "Private.")
	_, err = s.Pool.Exec(t.Context(), "DELETE FROM sessions")
	b.must(err)
	b.signIn(s.User(account.Moderator))
	b.open(apptest.Page("acme/notes@1") + "/review")
	b.holds("reason", "")
}

func TestTypingGoesOnWhileARescanFinishes(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t, func(o *apptest.Options) { o.NoWorkers = true })
	s.Admin.Upload("acme/notes@1", apptest.Held())
	b := newBrowser(t, s)
	b.must(s.Intake.Scan(t.Context(), 1))
	b.signIn(s.User(account.Publisher, "acme"))
	b.open(apptest.Page("acme/notes@1"))
	b.press("Scan again")
	b.see("A rescan is under way")
	b.press("Dispute this finding")
	b.fill("body", "The host is")
	s.StartWorkers()
	b.until(`!document.body.innerText.includes("A rescan is under way")`)
	b.keys(" ours.")
	b.holds("body", "The host is ours.")
	b.press("Send")
	b.see("Waiting for a moderator", "The host is ours.")
}

func TestALivePageLeadsToSignInWhenTheSessionEnds(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t, func(o *apptest.Options) { o.NoWorkers = true })
	s.Admin.Upload("acme/notes@1", apptest.Held())
	b := newBrowser(t, s)
	b.signIn(s.User(account.Moderator))
	b.open(apptest.Page("acme/notes@1") + "/review")
	_, err := s.Pool.Exec(t.Context(), "DELETE FROM sessions")
	b.must(err)
	b.see("Your session has ended")
	b.until(`document.querySelector("[name=next]").value.endsWith("/review")`)
}

func TestTextOutlastsTheRemovalOfItsField(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	s.Admin.Put("/api/v1/policy", `custom_rules: [{name: ours, severity: low, when: name == "a", message: Old.}]`).Want(http.StatusAccepted)
	b := newBrowser(t, s)
	b.signIn(s.User(account.Admin))
	b.open("/policy")
	b.fill("custom_when", `name == "edited"`)
	b.fill("custom_message", "A better explanation.")
	s.Admin.Put("/api/v1/policy", "{}").Want(http.StatusAccepted)
	for range 2 {
		b.open("/policy")
		b.see("not on the page now", `name == "edited"`, "A better explanation.")
		b.fill("custom_name", "another")
	}
	b.look("draft-without-field")
}

func TestADraftDoesNotReplaceTheValueThatALinkBrings(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	b := newBrowser(t, s)
	b.signIn(s.User(account.Moderator))
	b.open("/indicators")
	b.fill("value", "first.example.invalid")
	b.open("/copies?value=second.example.invalid")
	b.press("Add to the threat list")
	b.holds("value", "second.example.invalid")
	b.fill("reason", "Seen.")
	b.press("Show what it would touch")
	b.press("Add it to the list")
	b.see("The list has changed")
	b.holds("value", "first.example.invalid")
	if stored := eval[string](b, `JSON.stringify(sessionStorage)`); strings.Contains(stored, "Seen.") {
		t.Errorf("the tab still stores what was sent: %s", stored)
	}
}
