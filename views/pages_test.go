package views_test

import (
	"fmt"
	"net/http"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/app/apptest"
	"github.com/skillvet/skillvet/internal/demo"
)

// faults lists what would make the page hard to use by touch, keyboard or screen reader.
const faults = `(() => {
	const all = (selector) => [...document.querySelectorAll(selector)];
	const unnamed = all("input:not([type=hidden]), select, textarea").filter((e) => !e.labels.length && !e.ariaLabel)
		.concat(all("a, button").filter((e) => !e.textContent.trim() && !e.ariaLabel));
	const ids = all("[id]").map((e) => e.id);
	return [
		document.documentElement.scrollWidth > innerWidth ? "it scrolls sideways" : "",
		all("h1").length === 1 ? "" : "it does not have one h1",
		...unnamed.map((e) => "no label on " + e.outerHTML),
		...ids.filter((id, i) => ids.indexOf(id) !== i).map((id) => "the ID " + id + " twice"),
	].filter(Boolean);
})()`

// look checks the page at a phone's width and a desktop's, and pictures it if -screenshots is given.
func (b *browser) look(name string) {
	b.t.Helper()
	for _, view := range []struct {
		name, scheme  string
		width, height int64
	}{{"phone", "light", 360, 740}, {"dark", "dark", 1280, 860}, {"light", "light", 1280, 860}} {
		b.resize(view.width, view.height, view.scheme)
		for _, fault := range eval[[]string](b, faults) {
			b.t.Errorf("%s, %s: %s", name, view.name, fault)
		}
		if *screenshots != "" {
			b.write(filepath.Join(*screenshots, name+"-"+view.name+".png"), run(b, chromedp.FullScreenshot(100)))
		}
	}
}

func TestEveryPageOfTheDemoFitsAndIsLabelled(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	b := newBrowser(t, s)
	_, err := demo.Load(t.Context(), s.Vetting)
	b.must(err)
	const chaser = "demo-acme/invoice-chaser@1.3.0"
	first := s.Admin.Report(chaser)
	s.Admin.Post(apptest.API(chaser)+"/rescans", "").Want(http.StatusAccepted)
	s.Admin.Report(chaser)
	s.RegistryToken(account.Read, account.Upload)
	s.User(account.Publisher, "demo-acme")

	tour := func(pages [][3]string) {
		for _, p := range pages {
			b.open(p[1])
			b.see(p[2])
			b.look(p[0])
		}
	}
	tour([][3]string{
		{"sign-in", "/queue", "Accounts are by invitation"},
		{"report-link", s.Admin.Report("demo-acme/invoice-chaser@1.1.0").ReportURL, "A manual stop is not an expiry"},
		{"rules", "/rules", "System Persistence"},
		{"rule", "/rules/" + first.Findings[0].Rule, "How to fix it"},
		{"not-found", "/r/unknown", "There is no such report"},
	})
	b.signIn(s.User(account.Admin))
	tour([][3]string{
		{"queue", "/queue", "invoice-chaser"},
		{"skills", "/skills", "pdf-toolkit"},
		{"upload", "/upload", "Check only"},
		{"overview", "/overview", "Rules waived most"},
		{"publisher", "/publishers/demo-acme", "Suspend this publisher"},
		{"skill", "/skills/demo-acme/invoice-chaser", "reintroduced"},
		{"report", apptest.Page(chaser), "Reintroduced"},
		{"report-waived", apptest.Page("demo-papers/pdf-toolkit@2.1.0"), "Waived"},
		{"report-rejected", apptest.Page("demo-coins/wallet-tracker@1.0.1"), "Rejected by the scan"},
		{"report-disputed", apptest.Page("demo-acme/cloud-janitor@0.2.0"), "Findings"},
		{"past-scan", fmt.Sprintf("%s/scans/%d", apptest.Page(chaser), first.Scans[0].ID), "without waivers"},
		{"review", apptest.Page(chaser) + "/review", "the last approved version"},
		{"source", apptest.Page(chaser) + "/source", "Secrets are masked"},
		{"compare", "/skills/demo-acme/invoice-chaser/compare?from=1.1.0&to=1.2.0", "last seen in 1.1.0"},
		{"copies", "/copies?kind=host&value=files.walletcore.example.invalid", "token-watch"},
		{"policy", "/policy", "Thresholds"},
		{"rescans", "/rescans", "No rescan yet"},
		{"jobs", "/jobs", "Queues"},
		{"users", "/users", "publisher1"},
		{"audit", "/audit", "waiver.created"},
		{"account", "/account", "Registry token"},
	})
}
