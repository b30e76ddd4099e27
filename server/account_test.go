package server_test

import (
	"fmt"
	"net/http"
	"path"
	"strings"
	"testing"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/internal/app/apptest"
)

func changeUser(s *apptest.Service, user *apptest.Client, change string) apptest.Response {
	return s.Admin.Send(http.MethodPatch, fmt.Sprint("/api/v1/users/", user.UserID), change, nil)
}

func TestAnInvitationWorksOnce(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	invite := func(email string) (account.Invitation, string) {
		invitation := apptest.JSON[account.Invitation](s.Admin.Post("/api/v1/invitations",
			`{"email": "`+email+`", "role": "publisher", "publisher": "acme"}`).Want(http.StatusCreated))
		return invitation, "/api/v1" + strings.TrimPrefix(invitation.URL, s.URL)
	}
	const form = `{"name": "New", "password": "` + apptest.Password + `"}`
	_, link := invite("new@example.invalid")
	newcomer := s.Bearer("")
	newcomer.Post(link, `{"name": "New", "password": "short"}`).Want(http.StatusUnprocessableEntity)
	newcomer.Post(link, form).Want(http.StatusOK)
	newcomer.Upload("acme/notes@1", apptest.Clean())
	s.Anonymous.Post(link, form).Want(http.StatusNotFound)
	s.Admin.Post("/api/v1/invitations", `{"email": "NEW@example.invalid", "role": "admin"}`).Want(http.StatusConflict)
	s.Admin.Post("/api/v1/invitations", `{"email": "bot@example.invalid", "role": "registry"}`).Want(http.StatusUnprocessableEntity)

	withdrawn, link := invite("withdrawn@example.invalid")
	s.Admin.Delete(fmt.Sprint("/api/v1/invitations/", withdrawn.ID)).Want(http.StatusNoContent)
	s.Anonymous.Post(link, form).Want(http.StatusNotFound)
	_, link = invite("late@example.invalid")
	if _, err := s.Pool.Exec(t.Context(), "UPDATE invitations SET expires_at = now()"); err != nil {
		t.Fatal(err)
	}
	s.Anonymous.Post(link, form).Want(http.StatusNotFound)
}

func TestANewPasswordEndsOtherSessionsAndResetLinks(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	user, elsewhere := s.User(account.Publisher), s.Bearer("")
	signIn(elsewhere, user.Email, apptest.Password, "").Want(http.StatusSeeOther)
	resetLink := func() string {
		reset := apptest.JSON[account.Invitation](s.Admin.Post(fmt.Sprintf("/api/v1/users/%d/password-resets", user.UserID), "").Want(http.StatusCreated))
		return "/api/v1" + strings.TrimPrefix(reset.URL, s.URL)
	}
	unused := resetLink()
	user.Put("/api/v1/account/password", `{"current_password": "not the one", "new_password": "the second password"}`).Want(http.StatusUnprocessableEntity)
	user.Put("/api/v1/account/password", `{"current_password": "`+apptest.Password+`", "new_password": "the second password"}`).Want(http.StatusOK)
	user.Get("/api/v1/account").Want(http.StatusOK)
	elsewhere.Get("/api/v1/account").Want(http.StatusUnauthorized)
	elsewhere.Post(unused, `{"password": "the third password"}`).Want(http.StatusNotFound)

	elsewhere.Post(resetLink(), `{"password": "the third password"}`).Want(http.StatusOK)
	user.Get("/api/v1/account").Want(http.StatusUnauthorized)
	signIn(user, user.Email, "the second password", "").Want(http.StatusUnauthorized)
	signIn(user, user.Email, "the third password", "").Want(http.StatusSeeOther)
}

func TestATokenCanDoNoMoreThanItsMaker(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	publisher, moderator := s.User(account.Publisher, "acme"), s.User(account.Moderator)
	for request, status := range map[string]int{
		`"scopes": []`: 422, `"scopes": ["moderate"]`: 422, `"scopes": ["read"], "expires_in": 1`: 422,
		`"scopes": ["read"], "registry": true`: 403, `"scopes": ["read"], "publisher": "other"`: 403,
	} {
		publisher.Post("/api/v1/tokens", `{"name": "t", `+request+`}`).Want(status)
	}
	tokenOf(s, publisher, `{"name": "t", "scopes": ["account"]}`).Post("/api/v1/tokens", `{"name": "t", "scopes": ["upload"]}`).Want(http.StatusUnprocessableEntity)

	token := tokenOf(s, moderator, `{"name": "t", "scopes": ["read", "moderate"]}`)
	token.Get("/api/v1/queue").Want(http.StatusOK)
	changeUser(s, moderator, `{"role": "publisher"}`).Want(http.StatusNoContent)
	token.Get("/api/v1/queue").Want(http.StatusForbidden)
	changeUser(s, moderator, `{"disabled": true}`).Want(http.StatusNoContent)
	token.Get("/api/v1/skills").Want(http.StatusUnauthorized)
	moderator.Get("/api/v1/skills").Want(http.StatusUnauthorized)
}

func TestATokenEndsWhenRevokedOrExpired(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	owner, stranger := s.User(account.Publisher), s.User(account.Publisher)
	revoked := apptest.JSON[account.Token](owner.Post("/api/v1/tokens", `{"name": "t", "scopes": ["read"]}`))
	expired := tokenOf(s, owner, `{"name": "t", "scopes": ["read"], "expires_in_days": 1}`)
	stranger.Get("/api/v1/tokens").WantText(`"items":[]`)
	stranger.Delete(fmt.Sprint("/api/v1/tokens/", revoked.ID)).Want(http.StatusNotFound)
	s.Bearer(revoked.Secret).Get("/api/v1/skills").Want(http.StatusOK)
	expired.Get("/api/v1/skills").Want(http.StatusOK)

	owner.Delete(fmt.Sprint("/api/v1/tokens/", revoked.ID)).Want(http.StatusNoContent)
	var stored string
	err := s.Pool.QueryRow(t.Context(), `WITH expire AS (UPDATE api_tokens SET expires_at = now() WHERE expires_at IS NOT NULL)
		SELECT concat_ws(' ', (SELECT json_agg(u) FROM users u), (SELECT json_agg(a) FROM audit_log a),
			(SELECT string_agg(t::text || encode(secret_hash, 'escape'), ' ') FROM api_tokens t))`).Scan(&stored)
	if err != nil {
		t.Fatal(err)
	}
	s.Bearer(revoked.Secret).Get("/api/v1/skills").Want(http.StatusUnauthorized)
	expired.Get("/api/v1/skills").Want(http.StatusUnauthorized)
	if strings.Contains(stored, revoked.Secret) || strings.Contains(stored, apptest.Password) || !strings.Contains(stored, "$argon2id$") {
		t.Errorf("a secret is stored as it is: %s", stored)
	}
}

func TestTheLastAdminStays(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	first := s.User(account.Admin)
	changeUser(s, first, `{"role": "moderator"}`).Want(http.StatusConflict)
	changeUser(s, first, `{"disabled": true}`).Want(http.StatusConflict)
	s.User(account.Admin)
	changeUser(s, first, `{"disabled": true}`).Want(http.StatusNoContent)
	if link, err := s.Accounts.SetupLink(t.Context()); link != "" || err != nil {
		t.Errorf("with an admin, the setup link is %q (%v)", link, err)
	}
}

func TestTheAuditLogCanBeSearched(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	moderator := s.User(account.Moderator, "own")
	s.Admin.Publish("acme/notes@1", apptest.Held())
	moderator.Decide("acme/notes@1", api.Reject).Want(http.StatusOK)
	moderator.Put("/api/v1/publishers/acme/suspension", `{"reason": "100% spam"}`).Want(http.StatusNoContent)
	s.Admin.Put("/api/v1/policy?reason=Stricter", "review_at: medium").Want(http.StatusAccepted)
	s.User(account.Admin)
	named := s.Bearer("")
	named.UserID = apptest.JSON[account.Session](named.Post(invite(s.Admin, "g@example.invalid"), `{"name": "Grace Hopper", "password": "`+apptest.Password+`"}`)).UserID
	changeUser(s, named, `{"role": "publisher"}`).Want(http.StatusNoContent)
	for query, want := range map[string]string{
		"q=acme/notes":                     "version.rejected version.held version.uploaded ",
		"q=acme/notes&people_only=true":    "version.rejected version.uploaded ",
		"q=MODERATOR1+acme":                "publisher.suspended version.rejected ",
		"q=%25":                            "publisher.suspended ",
		"q=review_at":                      "policy.changed ",
		"q=grant":                          "grant.added ",
		"q=invite+moderator1":              "user.joined invitation.created ",
		"q=Grace+Hopper":                   "user.changed user.joined ",
		"q=remote-execution":               "version.rejected version.held ",
		"q=from+held+to+rejected+read+it":  "version.rejected ",
		"q=review_at+high+medium+stricter": "policy.changed ",
		"q=role+from+admin+to+publisher":   "user.changed ",
		"q=%00":                            "",
	} {
		got := ""
		for _, entry := range apptest.JSON[api.Page[api.AuditEntry]](s.Admin.Get("/api/v1/audit?" + query).Want(http.StatusOK)).Items {
			got += entry.Action + " "
		}
		if got != want {
			t.Errorf("%s finds %q, want %q", query, got, want)
		}
	}
}

func invite(maker *apptest.Client, email string) (link string) {
	made := apptest.JSON[account.Invitation](maker.Post("/api/v1/invitations", `{"email": "`+email+`", "role": "admin"}`).Want(http.StatusCreated))
	return "/api/v1/join/" + path.Base(made.URL)
}

func TestAnInvitationEndsWithItsMakersRights(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	kept := invite(s.User(account.Admin), "kept@example.invalid")
	for _, change := range []string{`{"disabled": true}`, `{"role": "moderator"}`} {
		admin := s.User(account.Admin)
		link := invite(admin, "new@example.invalid")
		s.Admin.Get("/users").WantText("<td>" + admin.Email)
		changeUser(s, admin, change).Want(http.StatusNoContent)
		changeUser(s, admin, `{"disabled": false, "role": "admin"}`).Want(http.StatusNoContent)
		s.Bearer("").Post(link, `{"name": "N", "password": "`+apptest.Password+`"}`).Want(http.StatusNotFound)
	}

	admin := s.User(account.Admin)
	token := apptest.JSON[account.Token](admin.Post("/api/v1/tokens", `{"name": "t", "scopes": ["admin"]}`))
	link := invite(s.Bearer(token.Secret), "new@example.invalid")
	admin.Delete(fmt.Sprint("/api/v1/tokens/", token.ID)).Want(http.StatusNoContent)
	s.Anonymous.Get(link).Want(http.StatusNotFound)
	if shown := apptest.JSON[account.Invitation](s.Anonymous.Get(kept).Want(http.StatusOK)); shown.CreatedBy != "" {
		t.Errorf("the link's holder is shown the maker, %s", shown.CreatedBy)
	}
}

func TestOnlyTheLatestLinkForAnAddressWorks(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	user := s.User(account.Publisher)
	reset := func() string {
		made := apptest.JSON[account.Invitation](s.Admin.Post(fmt.Sprintf("/api/v1/users/%d/password-resets", user.UserID), ""))
		return "/api/v1/join/" + path.Base(made.URL)
	}
	for _, links := range [][2]string{{reset(), reset()}, {invite(s.Admin, "new@example.invalid"), invite(s.Admin, "NEW@example.invalid")}} {
		s.Anonymous.Get(links[0]).Want(http.StatusNotFound)
		s.Anonymous.Get(links[1]).Want(http.StatusOK)
	}
}

func TestWhatATokenMakesExpiresNoLaterThanItself(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	admin := s.User(account.Admin)
	parent := apptest.JSON[account.Token](admin.Post("/api/v1/tokens", `{"name": "Day", "scopes": ["account", "admin", "read"], "expires_in_days": 1}`))
	for _, request := range []string{``, `, "expires_in_days": 90`, `, "registry": true`} {
		child := apptest.JSON[account.Token](s.Bearer(parent.Secret).Post("/api/v1/tokens", `{"name": "t", "scopes": ["read"]`+request+`}`).Want(http.StatusCreated))
		if child.ExpiresAt == nil || !child.ExpiresAt.Equal(*parent.ExpiresAt) {
			t.Errorf("with %q it expires at %v, want %v", request, child.ExpiresAt, parent.ExpiresAt)
		}
	}
	link := apptest.JSON[account.Invitation](s.Anonymous.Get(invite(s.Bearer(parent.Secret), "new@example.invalid")))
	if !link.ExpiresAt.Equal(*parent.ExpiresAt) {
		t.Errorf("the invitation expires at %v, want %v", link.ExpiresAt, parent.ExpiresAt)
	}
	admin.Get("/account").WantText("made by "+admin.Email, "with token Day")
}
