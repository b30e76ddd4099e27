package views_test

import (
	"context"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/app/apptest"
	"github.com/skillvet/skillvet/internal/app/demo"
	"github.com/skillvet/skillvet/internal/intake"
	"github.com/skillvet/skillvet/scanner/report"
)

// faults lists what would make the page hard to use by touch, keyboard or screen reader.
const faults = `(() => {
	const all = (selector) => [...document.querySelectorAll(selector)];
	const unnamed = all("input:not([type=hidden]), select, textarea").filter((e) => !e.labels.length && !e.ariaLabel)
		.concat(all("a, button").filter((e) => !e.textContent.trim() && !e.ariaLabel));
	const ids = all("[id]").map((e) => e.id);
	return [
		document.documentElement.scrollWidth > innerWidth ? "it scrolls sideways" : "",
		innerWidth < 400 && all(".table").some((e) => e.scrollWidth > e.clientWidth) ? "a table scrolls sideways" : "",
		all(".notice > :not(svg, button, span)").length ? "a notice lays its words out in columns" : "",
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
		if view.scheme == "dark" && *screenshots == "" {
			continue // Only its colours differ.
		}
		b.resize(view.width, view.height, view.scheme)
		for _, fault := range eval[[]string](b, faults) {
			b.t.Errorf("%s, %s: %s", name, view.name, fault)
		}
		if *screenshots != "" {
			b.write(filepath.Join(*screenshots, name+"-"+view.name+".png"), run(b, chromedp.FullScreenshot(100)))
		}
	}
}

// stop is a page, and some text that shows it has loaded.
type stop struct{ name, path, text string }

func (b *browser) tour(stops []stop) {
	b.t.Helper()
	for _, s := range stops {
		b.open(s.path)
		b.see(s.text)
		b.look(s.name)
	}
}

func TestEveryPageOfTheDemoFitsAndIsLabelled(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	b := newBrowser(t, s)
	_, err := demo.Load(t.Context(), s.App)
	b.must(err)
	const chaser = "demo-acme/invoice-chaser@1.3.0"
	first := s.Admin.Report(chaser)
	s.Admin.Post(apptest.API(chaser)+"/rescans", "").Want(http.StatusAccepted)
	s.Admin.Report(chaser)
	s.RegistryToken(account.Read, account.Upload)
	s.User(account.Publisher, "demo-acme")

	b.tour([]stop{
		{"sign-in", "/queue", "Accounts are by invitation"},
		{"report-link", s.Admin.Report("demo-acme/invoice-chaser@1.1.0").ReportURL, "A manual stop is not an expiry"},
		{"rules", "/rules", "System Persistence"},
		{"rule", "/rules/" + first.Findings[0].Rule, "How to fix it"},
		{"not-found", "/r/unknown", "There is no such report"},
	})
	b.signIn(s.User(account.Admin))
	b.tour([]stop{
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
		{"indicators-empty", "/indicators", "No indicator is here"},
		{"clones-empty", apptest.Page(chaser) + "/clones", "No other publisher"},
		{"policy", "/policy", "Thresholds"},
		{"policy-history-default", "/policy/history", "The default policy"},
		{"rescans", "/rescans", "No rescan yet"},
		{"webhooks", "/webhooks", "Webhooks"},
		{"webhook", "/webhooks/1", s.Registry.URL},
		{"deliveries", "/webhooks/1/deliveries", "Replay"},
		{"attempts", "/webhooks/1/attempts", "Delivered"},
		{"jobs", "/jobs", "Queues"},
		{"users", "/users", "publisher1"},
		{"audit", "/audit", "waiver.created"},
		{"account", "/account", "Registry token"},
	})
}

// unusualScanner fails on a clean skill, and adds a model's opinion to any other.
type unusualScanner struct{ intake.Scanner }

func (s unusualScanner) Scan(ctx context.Context, archive []byte) (report.Report, error) {
	r, err := s.Scanner.Scan(ctx, archive)
	if len(r.Findings) == 0 {
		return report.Report{Failure: "it ran out of memory"}, err
	}
	f := r.Findings[0]
	r.ModelReview = &report.ModelReview{
		Model: "test-model", PromptVersion: "1", Discarded: 1, Usage: report.ModelUsage{Requests: 1, InputTokens: 1200},
		Doubts:   []report.Doubt{{Rule: f.Rule, Path: f.Path, Line: f.Line, Reason: "The host looks like the publisher's own."}},
		Coverage: []report.ModelCoverage{{Path: "SKILL.md", State: report.Partial, LinesRead: 9, Reason: "over the limit"}},
	}
	return r, err
}

func TestUnusualReportsFitToo(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t, func(o *apptest.Options) {
		o.WrapScanner = func(real intake.Scanner) intake.Scanner { return unusualScanner{real} }
	})
	b := newBrowser(t, s)
	long := strings.Repeat("w", 120)
	ref := long + "/" + long + "@" + long
	s.Admin.Publish(ref+"0", apptest.Clean())
	s.Admin.Publish(ref+"1", apptest.Skill(apptest.Fence(apptest.Installer+" # "+strings.Repeat(long, 20))).With(long+".bin", "\x7fELF\x02\x01\x01"+strings.Repeat("\x00\x00\x00\x9c", 64)))
	b.signIn(s.User(account.Moderator))
	b.tour([]stop{
		{"long-failed", apptest.Page(ref + "0"), "the lack of findings says nothing"},
		{"long-report", apptest.Page(ref + "1"), "The model doubts this finding"},
		{"long-source", apptest.Page(ref+"1") + "/source?path=" + long + ".bin", "This is a binary file"},
		{"long-compare", "/skills/" + long + "/" + long + "/compare?to=" + long + "1", "Files changed"},
		{"long-skill", "/skills/" + long + "/" + long, "Versions"},
		{"long-queue", "/queue", "superseded version"},
	})
}
