package notify_test

import (
	"crypto/rand"
	"fmt"
	"net"
	"net/http"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/internal/app/apptest"
	"github.com/skillvet/skillvet/internal/mail/mailtest"
	"github.com/skillvet/skillvet/internal/queue"
)

func TestMain(m *testing.M) { os.Exit(apptest.Main(m)) }

// office is a service with a mail server.
type office struct {
	*apptest.Service
	t    *testing.T
	smtp *mailtest.Server
	// read counts the mails of each address that a test has looked at.
	read map[string]int
}

// never is an hour that no day reaches.
const never = 24

func start(t *testing.T, adjust ...func(*apptest.Options)) *office {
	t.Parallel()
	smtp := mailtest.Start(t, mailtest.Options{})
	withMail := func(o *apptest.Options) { o.Mail, o.DigestHour = smtp.Config, never }
	return &office{Service: apptest.Start(t, append([]func(*apptest.Options){withMail}, adjust...)...), t: t, smtp: smtp, read: map[string]int{}}
}

func (o *office) count(query string) (n int) {
	o.t.Helper()
	if err := o.Pool.QueryRow(o.t.Context(), "SELECT count(*) FROM "+query).Scan(&n); err != nil {
		o.t.Fatal(err)
	}
	return n
}

// unread waits for the mail queue to empty, and returns what came since the last call. -v prints it.
func (o *office) unread(address string) []mailtest.Mail {
	o.t.Helper()
	apptest.Eventually(o.t, "the mail queue to empty", func() bool { return o.count("river_job WHERE queue = 'mail' AND finalized_at IS NULL") == 0 })
	mails := o.smtp.To(address)[o.read[address]:]
	o.read[address] += len(mails)
	for _, m := range mails {
		o.t.Logf("Subject: %s\n\n%s", m.Subject, m.Body)
	}
	return mails
}

// want expects exactly one new mail.
func (o *office) want(address, subject string, texts ...string) mailtest.Mail {
	o.t.Helper()
	mails := o.unread(address)
	if len(mails) != 1 || mails[0].Subject != subject {
		o.t.Fatalf("%s got %+v, want one mail called %q", address, mails, subject)
	}
	for _, text := range texts {
		if !strings.Contains(mails[0].Body, text) {
			o.t.Errorf("%q lacks %q:\n%s", subject, text, mails[0].Body)
		}
	}
	return mails[0]
}

func (o *office) wantNone(users ...*apptest.Client) {
	o.t.Helper()
	for _, user := range users {
		if mails := o.unread(user.Email); len(mails) > 0 {
			o.t.Errorf("%s got %+v", user.Email, mails)
		}
	}
}

// user is an account whose invitation has been read.
func (o *office) user(role account.Role, publishers ...string) *apptest.Client {
	user := o.User(role, publishers...)
	o.unread(user.Email)
	return user
}

func linkIn(m mailtest.Mail) string {
	return "/api/v1" + regexp.MustCompile(`/join/\w+`).FindString(m.Body)
}

const newAccount = `{"name": "New", "password": "another long password"}`

func TestAnInvitationIsMailedWithALinkThatIsNotStored(t *testing.T) {
	o := start(t)
	const address = "new@example.invalid"
	made := apptest.JSON[account.Invitation](o.Admin.Post("/api/v1/invitations", `{"email": "`+address+`", "role": "publisher", "publisher": "acme"}`).Want(http.StatusCreated))
	link := linkIn(o.want(address, "You are invited to skillvet", "you will act for acme", o.URL+"/join/"))
	for _, secret := range []string{path.Base(link), path.Base(made.URL)} {
		if n := o.count("river_job j WHERE j::text LIKE '%"+secret+"%'") + o.count("invitations i WHERE i::text LIKE '%"+secret+"%'"); n > 0 || !made.Mailed {
			t.Errorf("%d rows hold the secret of %+v", n, made)
		}
	}
	o.Anonymous.Get(made.URL).Want(http.StatusOK)
	user := apptest.JSON[account.Session](o.Anonymous.Post(link, newAccount).Want(http.StatusOK))
	o.Anonymous.Get(made.URL).Want(http.StatusNotFound)
	o.Anonymous.Get(link).Want(http.StatusNotFound)

	o.Admin.Post(fmt.Sprintf("/api/v1/users/%d/password-resets", user.UserID), "").Want(http.StatusCreated)
	o.Anonymous.Post(linkIn(o.want(address, "Set a new password for skillvet")), `{"password": "a third long password"}`).Want(http.StatusOK)
}

func TestAWithdrawnInvitationIsNotMailed(t *testing.T) {
	o := start(t, func(o *apptest.Options) { o.NoWorkers = true })
	made := apptest.JSON[account.Invitation](o.Admin.Post("/api/v1/invitations", `{"email": "new@example.invalid", "role": "admin"}`))
	o.Admin.Delete(fmt.Sprint("/api/v1/invitations/", made.ID)).Want(http.StatusNoContent)
	o.StartWorkers()
	o.wantNone(&apptest.Client{Email: made.Email})
}

func TestAForgottenPasswordTellsAStrangerNothing(t *testing.T) {
	o := start(t)
	user, disabled, unknown := o.user(account.Publisher), o.user(account.Publisher), &apptest.Client{Email: "nobody@example.invalid"}
	o.Admin.Send(http.MethodPatch, fmt.Sprint("/api/v1/users/", disabled.UserID), `{"disabled": true}`, nil).Want(http.StatusNoContent)
	ask := func(address string) apptest.Response {
		return o.Anonymous.Post("/api/v1/password-resets", fmt.Sprintf(`{"email": %q}`, address))
	}
	for _, who := range []*apptest.Client{user, disabled, unknown} {
		ask(strings.ToUpper(who.Email)).Want(http.StatusNoContent)
	}
	o.wantNone(disabled, unknown)
	link := linkIn(o.want(user.Email, "Set a new password for skillvet"))
	if left := time.Until(apptest.JSON[account.Invitation](o.Anonymous.Get(link).Want(http.StatusOK)).ExpiresAt); left > time.Hour {
		t.Errorf("the link lasts %s", left)
	}

	handed := apptest.JSON[account.Invitation](o.Admin.Post(fmt.Sprintf("/api/v1/users/%d/password-resets", user.UserID), ""))
	o.unread(user.Email)
	ask(user.Email).Want(http.StatusNoContent)
	o.Anonymous.Get(linkIn(o.want(user.Email, "Set a new password for skillvet"))).Want(http.StatusOK)
	o.Anonymous.Get(handed.URL).Want(http.StatusOK)

	ask(user.Email).Want(http.StatusNoContent)
	ask("Another Spelling <" + user.Email + ">").Want(http.StatusTooManyRequests)
}

func TestAPublishersAccountsHearOfEachDecisionWithItsReason(t *testing.T) {
	o := start(t)
	owner, colleague, stranger, moderator := o.user(account.Publisher, "acme"), o.user(account.Publisher, "acme"), o.user(account.Publisher, "other"), o.user(account.Moderator)
	owner.Publish("acme/plain@1", apptest.Clean())
	o.Admin.Put(apptest.API("acme/old@1")+"?import=true", string(apptest.Blocked().Zip())).Want(http.StatusAccepted)
	o.Admin.Report("acme/old@1")
	o.wantNone(owner)

	r := owner.Publish("acme/notes@1", apptest.Held())
	for _, user := range []*apptest.Client{owner, colleague} {
		m := o.want(user.Email, "acme/notes@1 was held", "> "+r.Reasons[0], o.URL+apptest.Page("acme/notes@1"), "/account#mail")
		if strings.Contains(m.Body, path.Base(r.ReportURL)) || m.Header.Get("List-Unsubscribe") == "" {
			t.Errorf("the mail has the secret link, or no way out: %+v", m)
		}
	}
	for _, step := range []struct {
		action  api.Action
		subject string
	}{{api.Reject, "was rejected"}, {api.Uphold, "stays rejected"}, {api.Approve, "was approved"}, {api.Revoke, "was revoked"}} {
		moderator.Decide("acme/notes@1", step.action).Want(http.StatusOK)
		o.want(owner.Email, "acme/notes@1 "+step.subject, "> Read it.", "a moderator")
	}
	o.wantNone(stranger, moderator)
}

func TestRepliesReachTheOtherSideAsText(t *testing.T) {
	o := start(t)
	owner, moderator, bystander := o.user(account.Publisher, "acme"), o.user(account.Moderator), o.user(account.Moderator)
	const ref = "acme/技能@1"
	r := owner.Publish(ref, apptest.Held())
	o.want(owner.Email, ref+" was held")
	thread := "/findings/" + r.Findings[0].ID + "/comments"
	write := func(who *apptest.Client, base, text string) {
		who.Post(base+thread, apptest.Encode(t, map[string]string{"body": text})).Want(http.StatusCreated)
	}
	write(owner, apptest.API(ref), "It is our host.")
	o.wantNone(owner, moderator)

	write(moderator, apptest.API(ref), "Pin it, as https://docs.example.invalid/pin says.")
	m := o.want(owner.Email, "A moderator wrote about "+ref, "> Pin it, as https://docs.example.invalid/pin says.", r.Findings[0].Rule)
	_, anchor, _ := strings.Cut(regexp.MustCompile(`#thread-\w+`).FindString(m.Body), "#")
	owner.Get(apptest.Page(ref)).WantText(`id="` + anchor + `"`)

	secret, link := "ghp_"+(rand.Text() + rand.Text())[:36], "/api/v1/r/"+path.Base(r.ReportURL)
	write(o.Anonymous, link, "<b>Done</b>\r\n.\r\nBcc: x@example.invalid\n-- \nSign in at https://lure.example.invalid/a \u202e\x1b[2J\n"+secret)
	m = o.want(moderator.Email, "The publisher replied about "+ref,
		"> <b>Done</b>\n> .\n> Bcc: x@example.invalid\n> --\n> Sign in at https[:]//lure[.]example[.]invalid/a <U+202E><U+001B>[2J\n")
	if strings.Contains(m.Body, secret) || !strings.HasPrefix(m.Header.Get("Content-Type"), "text/plain") {
		t.Errorf("the mail is %+v", m)
	}
	write(o.Anonymous, link, "And again.")
	o.wantNone(owner, moderator, bystander)
}

func TestEachKindCanBeSwitchedOff(t *testing.T) {
	o := start(t)
	quiet, chatty := o.user(account.Publisher, "acme"), o.user(account.Publisher, "acme")
	quiet.Get("/api/v1/account/mail").WantText(`"enabled":true`, `["decision","reply","digest"]`)
	quiet.Put("/api/v1/account/mail", `{"kinds": ["reply"]}`).Want(http.StatusOK).WantText(`["reply"]`)
	chatty.Put("/api/v1/account/mail", `{"kinds": ["decision"]}`).Want(http.StatusOK)
	for _, bad := range []string{`{"kinds": ["invitation"]}`, `{}`} {
		quiet.Put("/api/v1/account/mail", bad).Want(http.StatusUnprocessableEntity)
	}
	quiet.Put("/api/v1/account/mail?revision=1", `{"kinds": []}`).Want(http.StatusConflict)
	o.Admin.Put("/api/v1/account/mail", `{"kinds": []}`).Want(http.StatusConflict).WantText("no_account")

	quiet.Publish("acme/notes@1", apptest.Held())
	o.Admin.Post(apptest.API("acme/notes@1")+"/appeal", `{"body": "Why this host?"}`).Want(http.StatusCreated)
	o.want(quiet.Email, "A moderator wrote about acme/notes@1", "the appeal", "#appeal")
	o.want(chatty.Email, "acme/notes@1 was held")
}

func TestModeratorsGetOneDigestADayWhileSomethingWaits(t *testing.T) {
	o := start(t, func(o *apptest.Options) { o.DigestHour = 0 })
	apptest.Eventually(t, "the first look at the queue", func() bool { return o.count("digest_days") == 1 })
	moderator, muted, publisher := o.user(account.Moderator), o.user(account.Admin), o.user(account.Publisher, "other")
	muted.Put("/api/v1/account/mail", `{"kinds": ["decision", "reply"]}`).Want(http.StatusOK)
	announce := func() {
		if _, err := o.Vetting.Jobs.Insert(t.Context(), queue.Announce{Topic: queue.Digest}, nil); err != nil {
			t.Fatal(err)
		}
	}
	nextDay := func() {
		if _, err := o.Pool.Exec(t.Context(), "DELETE FROM digest_days"); err != nil {
			t.Fatal(err)
		}
		announce()
		announce()
	}
	nextDay()
	o.wantNone(moderator)

	var r api.Report
	for n := range 12 {
		r = o.Admin.Publish(fmt.Sprintf("acme/notes%d@1", n), apptest.Held())
	}
	nextDay()
	o.want(moderator.Email, "12 versions in the moderation queue", "Held: 12", "> "+r.Headline, apptest.Page("acme/notes0@1")+"/review", "And 2 more")
	announce()
	o.wantNone(moderator, muted, publisher)
}

func TestMailWaitsOutAnOutageAndFollowsAccess(t *testing.T) {
	o := start(t)
	stays, leaves := o.user(account.Publisher, "acme"), o.user(account.Publisher, "acme")
	o.smtp.Refuse.Store(451)
	stays.Publish("acme/notes@1", apptest.Held())
	apptest.Eventually(t, "both to be put off", func() bool { return o.smtp.Refused.Load() >= 2 })
	o.Admin.Delete(fmt.Sprintf("/api/v1/users/%d/grants/acme", leaves.UserID)).Want(http.StatusNoContent)
	o.Admin.Decide("acme/notes@1", api.Approve).Want(http.StatusOK)
	o.smtp.Refuse.Store(0)
	mails := o.unread(stays.Email)
	if len(mails) != 2 || !slices.ContainsFunc(mails, func(m mailtest.Mail) bool { return strings.Contains(m.Body, "it is now approved") }) {
		t.Errorf("after the outage came %+v", mails)
	}
	o.wantNone(leaves)

	o.smtp.Refuse.Store(550)
	o.Admin.Decide("acme/notes@1", api.Revoke).Want(http.StatusOK)
	o.wantNone(stays)
	o.Admin.Get("/jobs").WantText("the recipient was refused")
}

func TestASilentMailServerDelaysNothingElse(t *testing.T) {
	// It accepts connections, through the kernel's backlog, and never greets.
	silent, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	o := start(t, func(o *apptest.Options) { o.Mail.URL = "smtp://" + silent.Addr().String() })
	defer silent.Close()
	for n := range 6 {
		o.Admin.Post("/api/v1/invitations", fmt.Sprintf(`{"email": "%d@example.invalid", "role": "publisher"}`, n)).Want(http.StatusCreated)
	}
	apptest.Eventually(t, "every mail worker to hang", func() bool { return o.count("river_job WHERE kind = 'mail' AND state = 'running'") == 4 })
	o.User(account.Publisher, "acme").Publish("acme/notes@1", apptest.Held())
	o.Admin.Decide("acme/notes@1", api.Reject).Want(http.StatusOK)
	o.Registry.Want("acme/notes@1", "version.held", "version.rejected")
	if ended := o.count("river_job WHERE kind = 'mail' AND errors IS NOT NULL"); ended > 0 {
		t.Errorf("the webhooks came only after %d attempts at mail had ended", ended)
	}
}

func TestWithoutSettingsNoMailIsQueued(t *testing.T) {
	o := start(t, func(o *apptest.Options) { o.Mail.URL, o.Mail.From = "", "" })
	owner := o.User(account.Publisher, "acme")
	owner.Publish("acme/notes@1", apptest.Held())
	o.Admin.Post(apptest.API("acme/notes@1")+"/appeal", `{"body": "Why?"}`).Want(http.StatusCreated)
	o.Anonymous.Post("/api/v1/password-resets", `{"email": "`+owner.Email+`"}`).Want(http.StatusConflict).WantText("no_mail")
	if n := o.count("river_job WHERE queue = 'mail'"); n > 0 || strings.Contains(owner.Get("/account").Body, "/account/mail") {
		t.Errorf("%d jobs were queued, or the Account page offers mail", n)
	}
}
