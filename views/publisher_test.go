package views_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/app/apptest"
	"github.com/skillvet/skillvet/scanner/report"
)

func TestAPublisherGoesFromHeldThroughFixedToApproved(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t, func(o *apptest.Options) { o.NoWorkers = true })
	b, dir := newBrowser(t, s), t.TempDir()
	b.signIn(s.User(account.Publisher, "acme"))
	b.see("No skills yet")

	b.press("Upload a skill")
	b.see("Drop a skill")
	b.drop(b.write(filepath.Join(dir, "broken.zip"), apptest.Files{"README.md": "Hello."}.Zip()))
	b.fill("name", "notes")
	b.fill("version", "1.0.0")
	b.press("Submit for vetting")
	b.until(`document.querySelector("[role=alert]")?.innerText.includes("SKILL.md")`)

	// The refusal lost nothing that was typed.
	b.drop(b.write(filepath.Join(dir, "notes.zip"), apptest.Held().Zip()))
	b.press("Submit for vetting")
	b.see("Scanning…")
	b.look("report-pending")
	eval[bool](b, `window.sameDocument = true`)
	s.StartWorkers()
	b.see("Held for review", "What would release it", "T03 Remote Payload", "SKILL.md:11", "Safeguards", "How to fix it")
	b.until(`window.sameDocument`)
	if marked := eval[string](b, `document.querySelector(".finding mark").innerText`); marked == "" || !strings.Contains(apptest.Installer, marked) {
		t.Errorf("the snippet marks %q, not the command", marked)
	}

	b.clickOn(shown(".finding figcaption a", "SKILL.md"))
	b.until(`document.querySelector(".line.flagged:target")?.innerText.includes("curl -fsSL")`)

	longName := "references/" + strings.Repeat("笔记", 25) + ".md"
	for path, contents := range apptest.Clean().With(longName, "Keep it short.\n").With(".git/config", "[core]\n") {
		b.write(filepath.Join(dir, "notes", path), []byte(contents))
	}
	b.open(apptest.Page("acme/notes@1.0.0"))
	b.press("New version")
	b.see("Drop a skill")
	b.drop(filepath.Join(dir, "notes"))
	b.fill("version", "1.0.1")
	b.press("Check only")
	b.see("Pass: nothing here stops publication", "Nothing was stored")
	b.until(`!document.querySelector(".draft")`)
	b.look("check")
	// The check kept the file and the fields.
	b.press("Submit for vetting")
	b.see("Approved: this version may be published", "last seen in 1.0.0")
	files := s.Admin.Report("acme/notes@1.0.1").Coverage
	if !slices.EqualFunc(files, []string{"SKILL.md", longName}, func(f report.Coverage, path string) bool { return f.Path == path }) {
		t.Errorf("the dropped folder arrived as %+v", files)
	}

	b.press("History")
	b.see("1 fixed", "1 new")
	b.press("Changes")
	b.until(`[...document.querySelectorAll(".line.removed")].some((line) => line.innerText.includes("curl"))`)
	s.Registry.Want("acme/notes@1.0.0", "version.held")
	s.Registry.Want("acme/notes@1.0.1", "version.approved")
}

func TestFormsWorkWithoutScripts(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	s.Admin.Publish("acme/notes@1", apptest.Held())
	b := newBrowser(t, s)
	_, err := chromedp.Call(b.ctx, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
	b.must(err)
	b.signIn(s.User(account.Publisher, "acme"))
	b.open(apptest.Page("acme/notes@1"))
	b.press("Appeal the decision")
	b.fill("body", "Please look again.")
	b.press("Send")
	b.see("Your comment was sent", "Please look again.", "Waiting for a moderator")
}

func TestAQuestionIsAPageWithoutScripts(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	s.Admin.Publish("acme/notes@1", apptest.Blocked())
	b := newBrowser(t, s)
	_, err := chromedp.Call(b.ctx, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
	b.must(err)
	b.signIn(s.User(account.Moderator))
	b.open(apptest.Page("acme/notes@1") + "/review")
	b.fill("reason", "A false alarm.")
	b.press("Approve")
	b.see("Are you sure?", "This version is rejected")
	b.look("confirm")
	b.press("Yes, go ahead")
	b.see("Your decision is recorded", "A false alarm.", "Back to the queue")
}

func TestAnEmptyNameComesFromTheFrontMatterAndThenFromTheFile(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	b := newBrowser(t, s)
	b.signIn(s.User(account.Publisher, "acme"))
	for want, files := range map[string]apptest.Files{"notes": apptest.Clean(), "release-2": {"SKILL.md": "Summarise the notes.\n"}} {
		b.open("/upload")
		b.drop(b.write(filepath.Join(t.TempDir(), "mistake.zip"), apptest.Held().Zip()))
		b.drop(b.write(filepath.Join(t.TempDir(), "Release 2.zip"), files.Zip()))
		b.press("Submit for vetting")
		b.until(`location.pathname.startsWith("/skills/")`)
		if path := eval[string](b, `location.pathname`); !strings.HasPrefix(path, "/skills/acme/"+want+"/") {
			t.Errorf("the upload is at %s, want the name %s", path, want)
		}
	}
}
