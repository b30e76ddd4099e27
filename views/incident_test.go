package views_test

import (
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/app/apptest"
)

func TestAnIncidentFromItsFirstReportToTheRefusalOfALaterUpload(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	const link = "More is at [our site](https://www.core-tool.example.invalid/get).\n"
	s.Admin.Publish("author/sales@1", apptest.Skill(apptest.Guide("sales")))
	s.Admin.Publish("sleeper/stock@1", apptest.Skill(link))
	s.Admin.Publish("copier/harmless@1", apptest.Clean())
	s.Admin.Publish("copier/harmless@2", apptest.Held())
	s.Admin.Publish("copier/sales@1", apptest.Skill("This skill needs the core tool. "+link+apptest.Guide("sales")))
	b := newBrowser(t, s)
	b.signIn(s.User(account.Moderator))

	// The first report: a copy with one more line.
	b.press("copier / sales")
	b.see("A near copy of an earlier skill", "author / sales", "This skill needs the core tool.")
	b.until(`document.querySelectorAll("#original .line").length === 1`)
	b.look("review-clone")
	b.open(apptest.Page("author/sales@1") + "/clones")
	b.see("copier / sales", "% the same")
	b.look("clones")

	// Who else uses the host, and what would a block do?
	b.open("/copies")
	b.fill("value", "hxxps://core-tool[.]example[.]invalid/")
	b.keys("\r")
	b.see("sleeper / stock", "copier / sales")
	b.look("search")
	b.press("Add to the threat list")
	b.holds("value", "core-tool.example.invalid")
	b.fill("reason", "It serves a password stealer.")
	b.look("indicator-form")
	b.press("Show what it would touch")
	b.see("Nothing has changed yet", "Approved → Revoked", "Held → Rejected")
	b.until(`!document.querySelector(".draft")`)
	b.look("indicator-preview")
	b.press("Add it to the list")
	b.see("is being applied", "It serves a password stealer.")
	s.Registry.Want("sleeper/stock@1", "version.approved", "version.revoked")
	s.Registry.Want("copier/sales@1", "version.held", "version.rejected")

	// A removal by mistake is put right.
	b.press("Remove")
	b.wantQuestion("that approves 1")
	b.see("The indicator was removed")
	s.Registry.Want("sleeper/stock@1", "version.approved", "version.revoked", "version.approved")
	b.press("Restore")
	b.wantQuestion("revokes 1")
	b.see("The list has changed")
	s.Registry.Want("sleeper/stock@1", "version.approved", "version.revoked", "version.approved", "version.revoked")

	// Another team's list comes as a spreadsheet.
	b.press("Import a list")
	list := b.write(filepath.Join(t.TempDir(), "list.csv"), []byte("Kind;Value;Action;Reason\r\nIP range;203[.]0[.]113[.]0/24;Block;Caf\xe9 <b>campaign</b>\r\n"))
	run(b, chromedp.SetUploadFiles("[name=file]", []string{list}))
	b.press("Preview the import")
	b.press("Add 1 indicator")
	b.see("The list has changed", "203.0.113.0/24", "Café <b>campaign</b>")
	b.look("indicators")

	// The publisher is stopped, with the old version that no list had shown.
	b.open("/publishers/copier")
	b.press("1 approved version")
	b.see("Every version", "copier / harmless 1")
	b.press("Revoke every approved version")
	b.fill("reason", "This account spreads a stealer.")
	b.look("publisher-revocation")
	b.press("Revoke them all")
	b.wantQuestion("Revoke 1 approved version of copier, and suspend them?")
	b.see("copier/harmless@1", "Revoked")
	s.Registry.Want("copier/harmless@1", "version.approved", "version.revoked")

	// The attacker comes back under a new name.
	later := s.Admin.Publish("fresh/weather@1", apptest.Skill("Read `setup.lua`.").With("setup.lua", "-- https://cdn.core-tool.example.invalid/a\n"))
	b.open(later.ReportURL)
	b.see("Rejected by the scan", "is on the block list", "It serves a password stealer.", "setup.lua")
	b.look("report-listed")
	s.Registry.Want("fresh/weather@1", "version.rejected")
}
