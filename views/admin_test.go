package views_test

import (
	"net/http"
	"testing"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/app/apptest"
)

func TestTheFirstAdminSetsTheServiceUp(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	rule := s.Admin.Publish("acme/notes@1", apptest.Held()).Findings[0].Rule
	link, err := s.Accounts.SetupLink(t.Context())
	b := newBrowser(t, s)
	b.must(err)

	b.open(link)
	b.look("join")
	b.fill("email", "root@example.invalid")
	b.fill("name", "Root")
	b.fill("password", apptest.Password)
	b.press("Save and sign in")
	b.see("What needs a moderator")
	s.Anonymous.Get(link).Want(http.StatusNotFound)

	b.open("/policy")
	b.choose(rule + "=low")
	b.press("Preview the change")
	b.see("acme/notes@1", "Held → Approved")
	b.look("policy-preview")
	s.Registry.Want("acme/notes@1", "version.held")
	b.press("Put it in force")
	b.see("Policy change", "Finished")
	s.Registry.Want("acme/notes@1", "version.held", "version.approved")
	b.press("Rescan everything")
	b.until(`document.body.innerText.match(/Finished/g)?.length === 2`)
	b.look("rescans-done")

	b.open("/account")
	b.fill("name", "Importer")
	b.clickOn(shown("label", "Registry token"))
	b.press("Make the token")
	b.see("Copy this token now")
	b.look("token")
	registry := s.Bearer(eval[string](b, `document.querySelector(".copy input").value`))
	registry.Upload("anyone/notes@1", apptest.Clean())
	b.press("Done")
	b.press("Revoke")
	b.see("The token was revoked")
	registry.Get("/api/v1/skills").Want(http.StatusUnauthorized)

	b.open("/users")
	b.fill("email", "new@example.invalid")
	b.press("Make an invitation link")
	b.see("Send this link")
	b.look("invitation")

	b.open("/audit")
	b.keys("/policy root\r")
	b.until(`document.querySelectorAll(".rows > li").length === 1`)
	b.see("policy.changed")
}

func TestAnAdminSeesWhoInvitedAndThatATestFailed(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	s.Admin.Post("/api/v1/invitations", `{"email": "grace@example.invalid", "role": "moderator"}`).Want(http.StatusCreated)
	s.Registry.Refuse.Store(http.StatusInternalServerError)
	s.Admin.Post("/api/v1/webhooks/1/tests", "").Want(http.StatusOK)
	b := newBrowser(t, s)
	b.signIn(s.User(account.Admin))
	b.tour([]stop{{"invitations", "/users", "admin token"}, {"webhook-test-failed", "/webhooks/1", "The latest test failed"}})
}
