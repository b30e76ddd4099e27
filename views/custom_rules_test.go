package views_test

import (
	"testing"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/app/apptest"
)

func TestAnAdminAddsAndRemovesACustomRule(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	s.Admin.Publish("acme/plain@1", apptest.Clean())
	s.Admin.Publish("acme/fetcher@1", apptest.Skill(apptest.Fence("curl https://api.example.invalid/notes")))
	b := newBrowser(t, s)
	b.signIn(s.User(account.Admin))

	b.open("/policy")
	b.fill("custom_name", "outside-host")
	b.fill("custom_when", `any(capabilities, .kind == "hots")`)
	b.fill("custom_message", "Contact only <b>our</b> hosts.")
	b.press("Preview the change")
	b.see(`kind is never "hots"`)
	b.holds("custom_name", "outside-host")
	b.fill("custom_when", "any(capabilities,\n  .kind == \"host\")")
	b.press("Preview the change")
	b.see("Nothing has changed yet", "custom_rules.outside-host.severity: none → high", "acme/fetcher", "Pass → Review", "Versions that match")
	b.look("custom-rule-preview")
	b.press("Put it in force")
	b.see("The policy is in force")
	apptest.Eventually(t, "the new rule", func() bool { return s.Admin.Report("acme/fetcher@1").Flagged })
	b.open(apptest.Page("acme/fetcher@1"))
	b.see("Contact only <b>our</b> hosts", "host api.example.invalid")
	b.look("custom-rule-finding")

	b.open("/policy")
	b.look("custom-rule-form")
	b.press("Preview the change")
	b.see("No setting changed")
	b.open("/policy")
	eval[bool](b, `document.querySelector("[name=custom_severity]").value = "", true`)
	b.press("Preview the change")
	b.see("custom_rules.outside-host.severity: high → none", "Review → Pass")
}
