package views_test

import (
	"regexp"
	"testing"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/app/apptest"
	"github.com/skillvet/skillvet/internal/mail/mailtest"
)

func TestAPersonResetsAPasswordByMailAndSwitchesAKindOff(t *testing.T) {
	t.Parallel()
	smtp := mailtest.Start(t, mailtest.Options{})
	s := apptest.Start(t, func(o *apptest.Options) { o.Mail = smtp.Config })
	b, admin := newBrowser(t, s), s.User(account.Admin)
	b.open("/sign-in")
	b.press("Forgot your password?")
	b.see("you will be mailed a link")
	b.look("forgotten-password")
	b.fill("email", admin.Email)
	b.press("Mail me a link")
	b.see("a link is on its way")

	var link string
	apptest.Eventually(t, "the reset link", func() bool {
		for _, m := range smtp.To(admin.Email) {
			if m.Subject == "Set a new password for skillvet" {
				link = regexp.MustCompile(`/join/\w+`).FindString(m.Body)
			}
		}
		return link != ""
	})
	b.open(link)
	b.fill("password", "another long password")
	b.press("Save and sign in")
	b.see("Sign out")

	b.open("/account#mail")
	b.clickOn(shown("label", "Daily digest"))
	b.press("Save the mail settings")
	b.see("Saved.")
	b.until(`[...document.querySelectorAll("[name=kinds]")].filter((e) => e.defaultChecked).map((e) => e.value).join() === "decision,reply"`)
	b.look("account-mail")

	b.open("/users")
	b.fill("email", "new@example.invalid")
	b.press("Make an invitation link")
	b.see("A link is being mailed")
	b.look("invitation-mailed")

	b.open("/webhooks/1")
	b.choose("true")
	b.press("Save the events")
	b.see("Saved.")
	s.Admin.Get("/api/v1/webhooks/1").WantText(`"comments":true`)
	b.look("webhook-comments")
}
