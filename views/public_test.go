package views_test

import (
	"net/http"
	"testing"

	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/internal/app/apptest"
	"github.com/skillvet/skillvet/internal/app/demo"
)

func TestAVisitorFollowsTheBadgeToTheSummary(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t, func(o *apptest.Options) { o.PublicSummaries = true })
	b := newBrowser(t, s)
	_, err := demo.Load(t.Context(), s.App)
	b.must(err)
	const ref = "demo-acme/invoice-chaser@1.3.0"
	s.Admin.Decide(ref, api.Approve).Want(http.StatusOK)
	summary := s.Admin.Report(ref).PublicPath()

	b.open(apptest.Page(ref) + "/badge.svg")
	b.clickOn(`document.querySelector("a")`)
	b.until(`location.pathname === "` + summary + `"`)
	b.see("Runs by itself, on a schedule", "What can go wrong", "New in this version")
	b.look("public")
	b.press("1.2.0")
	b.see("invoice-chaser 1.2.0")
	b.look("public-earlier")

	s.Admin.Decide(ref, api.Revoke).Want(http.StatusOK)
	const markup = "~/<img src=x onerror=alert(1)>.txt"
	odd := s.Admin.Publish("acme/notes@1", apptest.Skill(apptest.Fence("echo hi > '"+markup+"'")))
	b.tour([]stop{
		// The query gets past the browser's cache.
		{"public-revoked", summary + "?again", "stop using it and remove it"},
		{"public-markup", odd.PublicPath(), markup},
		{"public-missing", "/public/demo-coins/wallet-tracker/versions/1.0.1", "There is no public summary"},
	})
}
