package views_test

import (
	"net/http"
	"testing"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/app/apptest"
	"github.com/skillvet/skillvet/scanner/report"
)

// twoAtOnce signs two people in, each in a browser of their own, and opens the page in both.
func twoAtOnce(t *testing.T, s *apptest.Service, role account.Role, page string) (first, second *browser) {
	first, second = newBrowser(t, s), newBrowser(t, s)
	for _, b := range []*browser{first, second} {
		b.signIn(s.User(role))
		b.open(page)
	}
	return first, second
}

func TestTwoModeratorsOnOneVersion(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	const ref = "acme/notes@1"
	publisher := s.User(account.Publisher, "acme")
	finding := publisher.Publish(ref, apptest.Held()).Findings[0].ID
	publisher.Post(apptest.API(ref)+"/findings/"+finding+"/comments", `{"body": "It is ours."}`).Want(http.StatusCreated)
	publisher.Post(apptest.API(ref)+"/appeal", `{"body": "Please look."}`).Want(http.StatusCreated)
	ann, bob := twoAtOnce(t, s, account.Moderator, apptest.Page(ref)+"/review")

	// Ann answers one of two open threads. Bob must read that before he approves.
	ann.press("Reply")
	ann.fill("body", "Do not approve this yet.")
	ann.press("Send")
	ann.see("Your comment was sent")
	bob.fill("reason", "Looks fine.")
	bob.press("Approve")
	bob.see("changed after you opened it")
	bob.press("Reload")
	bob.see("Do not approve this yet.")
	bob.holds("reason", "Looks fine.")
	bob.press("Discard it")
	bob.holds("reason", "")

	// Both write a waiver. Bob's form is gone after the reload, and his words are not.
	bob.press("Waive")
	bob.fill("reason", "Bob checked the host.")
	waive := func(reason string) {
		ann.press("Waive")
		ann.fill("reason", reason)
		ann.press("Waive this finding")
		ann.see("The finding was waived", "Waived")
	}
	waive("Ann checked the host.")
	bob.press("Waive this finding")
	bob.press("Reload")
	bob.see("not on the page now", "Bob checked the host.")
	bob.look("review-orphan-draft")

	// Ann replaces her waiver. Bob's page still shows the first.
	withdraw := func(b *browser) {
		b.clickOn(`document.querySelector(".finding:not([open]) summary") ?? document.querySelector("h1 span")`)
		b.press("Withdraw the waiver")
	}
	withdraw(ann)
	ann.see("The waiver was withdrawn", "Waiver ended")
	waive("Ann checked it again.")
	withdraw(bob)
	bob.see("changed after you opened it")
	if w := s.Admin.Report(ref).Findings[0].Waiver; w == nil || w.Reason != "Ann checked it again." {
		t.Errorf("the waiver is %+v", w)
	}
}

func TestTwoAdminsKeepEachOthersOverridesAndCanRevert(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	blocked := s.Admin.Publish("acme/notes@1", apptest.Blocked())
	ann, bob := twoAtOnce(t, s, account.Admin, "/policy")
	bob.choose("unbounded-schedule=critical")
	for rule := range apptest.Regrading(blocked, report.Low).Rules {
		ann.choose(rule + "=low")
	}
	ann.press("Preview the change")
	ann.see("default → low", "Rejected → Approved")
	ann.fill("reason", "Too many false alarms.")
	ann.look("policy-preview-release")
	ann.declines.Store(true)
	ann.press("Put it in force")
	ann.wantQuestion("approves 1 rejected version")
	s.Admin.Get("/api/v1/rescans").WantText(`"items":[]`)
	ann.declines.Store(false)
	ann.press("Put it in force")
	ann.wantQuestion("approves 1 rejected version")
	ann.see("Finished")

	bob.press("Preview the change")
	bob.see("The policy changed after you opened it")
	bob.look("policy-conflict")
	bob.press("Reload")
	bob.see("This form has an unsent draft")
	bob.press("Preview the change")
	bob.press("Keep editing")
	bob.see("This form has an unsent draft")
	bob.press("Preview the change")
	bob.press("Put it in force")
	bob.see("The policy is in force")
	s.Admin.Get("/api/v1/policy").WantText(`"unbounded-schedule":"critical"`, `"`+blocked.Findings[0].Rule+`":"low"`)

	ann.open("/policy")
	ann.until(`!document.querySelector(".draft")`)
	ann.press("History")
	ann.see("Too many false alarms.", "rules.unbounded-schedule: default → critical")
	ann.look("policy-history")
	ann.clickOn(`document.querySelector("[aria-label='Revert to revision 1']")`)
	ann.see("Approved → Revoked")
	ann.press("Put it in force")
	ann.wantQuestion("revokes 1 approved version")
	s.Registry.Want("acme/notes@1", "version.rejected", "version.approved", "version.revoked")
}
