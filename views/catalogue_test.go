package views_test

import (
	"testing"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/app/apptest"
	"github.com/skillvet/skillvet/internal/app/demo"
)

func TestAModeratorNarrowsTheFindingsAndOpensOne(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	b := newBrowser(t, s)
	b.signIn(s.User(account.Moderator))
	b.tour([]stop{{"findings-empty", "/findings", "No findings"}})
	_, err := demo.Load(t.Context(), s.App)
	b.must(err)
	b.tour([]stop{{"rule-records", "/overview", "Agreement"}, {"findings", "/findings", "wallet-tracker"}})

	b.choose("schedule")
	b.press("Filter")
	b.see("Clear the filter")
	b.clickOn(shown("aside a", "unbounded-schedule"))
	b.holds("rule", "unbounded-schedule")
	b.holds("capability", "schedule")
	b.until(`!document.querySelector(".rows").innerText.includes("wallet-tracker")`)
	b.until(shown("a", "Download as CSV") + `.search === "?capability=schedule&rule=unbounded-schedule"`)
	b.look("findings-filtered")
	b.clickOn(shown("[data-row]", ""))
	b.until(`document.querySelector(".finding:target")`)
}
