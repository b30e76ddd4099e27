package views_test

import (
	"path/filepath"
	"testing"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/app/apptest"
	"github.com/skillvet/skillvet/internal/vetting/lifecycle"
)

func TestARepositoryIsCheckedAndSubmittedInOneGo(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	b := newBrowser(t, s)
	b.signIn(s.User(account.Publisher, "acme"))
	b.open("/upload")
	b.see("Drop a skill")
	b.drop(b.write(filepath.Join(t.TempDir(), "repo.zip"), apptest.Repository().With("repo-main/skills/<b>twin/SKILL.md", apptest.Held()["SKILL.md"]).Zip()))
	b.press("Check only")
	b.see("Checked 4 of 5 skills", "Left out: 1 file", "SKILL.md is empty", "skills/<b>twin", "Block")
	b.clickOn(shown("summary span", "skills/held"))
	b.see("How to fix it")
	b.look("check-several")

	b.fill("version", "7")
	b.press("Submit for vetting")
	b.see("Submitted 4 of 5 skills", "acme/tools-plugin@7", "Not submitted")
	b.look("uploaded-several")
	for ref, want := range map[string]lifecycle.Status{"acme/clean@7": lifecycle.Approved, "acme/held@7": lifecycle.Held, "acme/tools-plugin@7": lifecycle.Rejected} {
		if got := s.Admin.Report(ref).Status; got != want {
			t.Errorf("%s is %s, want %s", ref, got, want)
		}
	}
}

func TestTheQueueFoldsSupersededVersions(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	for _, ref := range []string{"acme/notes@1.0", "acme/notes@1.1", "acme/notes@1.2", "acme/planner@1.0", "acme/planner@2.0", "zeta/timer@1.0"} {
		s.Admin.Publish(ref, apptest.Held())
	}
	s.User(account.Publisher, "acme").Post(apptest.API("acme/planner@1.0")+"/appeal", `{"body": "Look again."}`)
	b := newBrowser(t, s)
	b.signIn(s.User(account.Moderator))
	b.open("/queue")
	b.see("2 superseded versions", "Superseded by 2.0")
	b.look("queue-grouped")
	b.keys("jj")
	b.until(`document.activeElement.innerText === "acme / planner 2.0"`)
	b.clickOn(shown("summary", "2 superseded versions"))
	b.see("Superseded by 1.2")
}
