package views_test

import (
	"net/http"
	"testing"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/internal/app/apptest"
)

func TestAModeratorAnswersWaivesApprovesAndRevokes(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	s.Admin.Publish("acme/notes@1", apptest.Clean())
	disputed := s.Admin.Publish("acme/notes@2", apptest.Held())
	s.Admin.Publish("other/tool@1", apptest.Held())
	b := newBrowser(t, s)

	b.open(disputed.ReportURL)
	b.press("Dispute this finding")
	b.fill("body", "That host is ours.")
	b.press("Send")
	b.see("Waiting for a moderator")

	b.signIn(s.User(account.Moderator))
	b.see("Queue", "Disputed")
	b.keys("?")
	b.until(`document.querySelector("dialog").open`)
	b.keys("\x1b")
	b.until(`!document.querySelector("dialog").open`)
	b.keys("jjk\r")
	b.see("what changed since 1", "That host is ours.")

	b.press("Reply")
	b.fill("body", "Thank you, I will check it.")
	b.press("Send")
	b.see("Your comment was sent", "Thank you, I will check it.")

	b.press("Waive")
	b.fill("reason", "The host is the publisher's.")
	b.press("Waive this finding")
	b.see("The finding was waived", "Approved: this version may be published")

	b.keys("q")
	b.see("What needs a moderator")
	b.until(`document.querySelectorAll("[data-row]").length === 1`)
	b.keys("j\r")
	b.see("No earlier version of this skill is approved")
	b.keys("dRead it all.\t\r")
	b.see("Your decision is recorded", "Approved by moderator1")

	b.fill("reason", "The installer changed hands.")
	b.press("Revoke")
	b.see("Revoked by a moderator", "The installer changed hands.")
	b.keys("q")
	b.see("Nothing needs a moderator")
	b.look("queue-empty")

	s.Registry.Want("acme/notes@2", "version.held", "version.approved")
	s.Registry.Want("other/tool@1", "version.held", "version.approved", "version.revoked")
}

func TestAModeratorIsToldOfAnothersDecisionAndKeepsTheirWords(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	s.Admin.Publish("acme/notes@1", apptest.Held())
	b := newBrowser(t, s)
	b.signIn(s.User(account.Moderator))
	b.open(apptest.Page("acme/notes@1") + "/review")
	b.fill("reason", "Looks fine.")
	s.User(account.Moderator).Decide("acme/notes@1", api.Reject).Want(http.StatusOK)
	b.press("Approve")
	b.see("changed after you opened it, and is now rejected")
	b.look("review-conflict")
	b.open(apptest.Page("acme/notes@1") + "/review")
	b.see("Rejected by a moderator")
	b.until(`document.querySelector("#decision textarea").value === "Looks fine."`)
	s.Registry.Want("acme/notes@1", "version.held", "version.rejected")
}

func TestAModeratorRejectsCopiesTogetherAndSuspendsAPublisher(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	copies := []string{"one/a@1", "two/b@1", "three/c@1"}
	for _, ref := range copies {
		s.Admin.Publish(ref, apptest.Held().With("id.txt", ref))
	}
	s.Admin.Decide(copies[2], api.Reject).Want(http.StatusOK)
	b := newBrowser(t, s)
	b.signIn(s.User(account.Moderator))
	b.open(apptest.Page(copies[0]) + "/review")
	b.press("host get.example.invalid")
	b.clickOn(shown("label", "Select all 3"))
	b.fill("reason", "One campaign.")
	b.press("Reject the selected")
	b.wantQuestion("Reject or revoke 3 versions?")
	b.see("recorded for 2 of 3", "No copy remains", "Nothing recorded")
	b.look("rejections")
	for _, ref := range copies {
		s.Registry.Want(ref, "version.held", "version.rejected")
	}

	b.open("/publishers/one")
	b.press("Suspend this publisher")
	b.fill("reason", "Uploads malware.")
	b.clickOn(shown("button", "Suspend"))
	b.see("New uploads are held for a moderator", "Uploads malware.")
	b.look("publisher-suspended")
	b.press("End the suspension")
	b.see("The suspension has ended")
}

func TestShortcutsWorkAsSoonAsTheirListCloses(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	s.Admin.Publish("acme/notes@1", apptest.Held())
	b := newBrowser(t, s)
	b.signIn(s.User(account.Moderator))
	b.see("What needs a moderator")
	b.keys("?")
	b.until(`document.querySelector("dialog").open`)

	// One script does both, so that no frame is drawn between them.
	if !eval[bool](b, `document.querySelector("dialog").close();
		document.activeElement.dispatchEvent(new KeyboardEvent("keydown", {key: "j", bubbles: true}));
		document.activeElement.matches("[data-row]")`) {
		t.Error("j did not go to the first row")
	}
}

func TestAModeratorRepliesToAnAppealKeepsTheRejectionAndGoesBack(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	const ref = "acme/notes@1"
	files, publisher := apptest.Blocked().With("setup.sh", "#!/bin/sh\n"+apptest.Installer+"\n"), s.User(account.Publisher, "acme")
	r := publisher.Publish(ref, files)
	last := r.Findings[len(r.Findings)-1]
	s.Admin.Post(apptest.API(ref)+"/findings/"+last.ID+"/waiver", `{"reason": "Not the point."}`).Want(http.StatusOK)
	s.Admin.Post(apptest.API(ref)+"/findings/"+last.ID+"/comments", `{"body": "Pin this installer."}`).Want(http.StatusCreated)
	publisher.Post(apptest.API(ref)+"/appeal", `{"body": "Please."}`).Want(http.StatusCreated)
	s.Admin.Publish("other/original@1", files)
	s.Admin.Decide("other/original@1", api.Uphold).Want(http.StatusOK)
	s.Admin.Put("/api/v1/publishers/acme/suspension", `{"reason": "Uploads droppers."}`).Want(http.StatusNoContent)
	apptest.Eventually(t, "both holds", func() bool { return len(s.Admin.Report(ref).Holds) == 2 })

	b := newBrowser(t, s)
	b.open(r.ReportURL)
	b.see("Moderator replied", "Pin this installer.")
	b.look("report-replied")

	b.signIn(s.User(account.Moderator))
	b.open("/queue?q=acme+notes&waiting=disputed")
	b.keys("j\r")
	b.see("Related decisions", "Uploads droppers.", "Same files")
	b.look("review-record")
	b.press("Source")
	b.press("Review")
	b.press("Reply")
	b.fill("body", "It decodes a payload.")
	b.press("Send")
	b.see("Your comment was sent")
	b.fill("reason", "The appeal changes nothing.")
	b.press("Keep it rejected")
	b.see("Rejected by a moderator")
	b.press("Back to the queue")
	b.holds("q", "acme notes")
	b.holds("waiting", "disputed")
}
