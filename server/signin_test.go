package server_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/oauth2-proxy/mockoidc"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/app/apptest"
)

func signIn(c *apptest.Client, email, password, next string) apptest.Response {
	return c.Form("/sign-in", url.Values{"email": {email}, "password": {password}, "next": {next}})
}

func TestSigningInAndOut(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t, func(o *apptest.Options) { o.PublicURL = "https://vet.example.invalid" })
	email := s.User(account.Publisher).Email
	signIn(s.Anonymous, email, "the wrong password", "").Want(http.StatusUnauthorized).WantText("password is wrong", email)
	signIn(s.Anonymous, "nobody@example.invalid", apptest.Password, "").Want(http.StatusUnauthorized).WantText("password is wrong")

	var cookie *http.Cookie
	for next, want := range map[string]string{
		"/skills?q=a": "/skills?q=a", "https://evil.example.invalid": "/", "//evil.example.invalid": "/", `/\evil.example.invalid`: "/", "javascript:x": "/",
	} {
		reply := signIn(s.Bearer(""), strings.ToUpper(email), apptest.Password, next).Want(http.StatusSeeOther)
		if got := reply.Header.Get("Location"); got != want {
			t.Errorf("next=%s leads to %s, want %s", next, got, want)
		}
		cookie, _ = http.ParseSetCookie(reply.Header.Get("Set-Cookie"))
	}
	if !cookie.Secure || !cookie.HttpOnly || cookie.SameSite != http.SameSiteLaxMode {
		t.Errorf("the cookie is %s", cookie)
	}
	session := http.Header{"Cookie": {cookie.Name + "=" + cookie.Value}}
	s.Anonymous.Send(http.MethodGet, "/api/v1/account", "", session).Want(http.StatusOK)
	s.Anonymous.Send(http.MethodPost, "/sign-out", "", session).Want(http.StatusSeeOther)
	s.Anonymous.Send(http.MethodGet, "/api/v1/account", "", session).Want(http.StatusUnauthorized)
}

func TestGuessesAtAPasswordAreLimited(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	target, bystander := s.User(account.Publisher).Email, s.User(account.Publisher).Email
	for n := range 10 {
		signIn(s.Anonymous, target, fmt.Sprint("guess ", n), "").Want(http.StatusUnauthorized)
	}
	if signIn(s.Anonymous, " "+strings.ToUpper(target), apptest.Password, "").Want(http.StatusTooManyRequests).Header.Get("Retry-After") == "" {
		t.Error("no Retry-After")
	}
	signIn(s.Bearer(""), bystander, apptest.Password, "").Want(http.StatusSeeOther)

	// One client is stopped too, whichever accounts it tries and whatever address it claims.
	for n := 0; ; n++ {
		reply := s.Anonymous.Send(http.MethodPost, "/api/v1/sign-in", fmt.Sprintf(`{"email": "u%d@example.invalid"}`, n/20), http.Header{"X-Forwarded-For": {fmt.Sprint("192.0.2.", n%250)}})
		if reply.Status == http.StatusTooManyRequests && n%20 < 10 {
			break
		} else if n == 400 {
			t.Fatal("400 guesses went through")
		}
	}
}

func TestAWriteFromAnotherSiteIsRefused(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	admin := s.User(account.Admin)
	for _, route := range s.Server.Routes() {
		if route.Method == http.MethodGet {
			continue
		}
		for _, header := range []http.Header{{"Sec-Fetch-Site": {"cross-site"}}, {"Sec-Fetch-Site": {"same-site"}}, {"Origin": {"https://evil.example.invalid"}}} {
			admin.Send(route.Method, route.Path, "", header).Want(http.StatusForbidden).WantText("another site")
		}
	}
	admin.Send(http.MethodPost, "/rescans", "", http.Header{"Sec-Fetch-Site": {"same-origin"}}).Want(http.StatusSeeOther)
}

func TestOpenIDConnect(t *testing.T) {
	t.Parallel()
	provider, err := mockoidc.Run()
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = provider.Shutdown() }()
	s := apptest.Start(t, func(o *apptest.Options) {
		o.OIDC = account.OIDCConfig{Issuer: provider.Issuer(), ClientID: provider.ClientID, ClientSecret: provider.ClientSecret}
	})
	local := s.User(account.Admin, "acme")
	s.Admin.Publish("acme/notes@1", apptest.Clean())
	s.Anonymous.Get("/sign-in").WantText("single sign-on")

	// visitProvider returns the address that the provider sends the browser back to.
	visitProvider := func(c *apptest.Client, subject string, alter func(url.Values)) string {
		provider.QueueUser(&mockoidc.MockUser{Subject: subject, Email: local.Email, EmailVerified: true, PreferredUsername: "acme"})
		authorise, err := url.Parse(c.Get("/oidc/start?next=/upload").Want(http.StatusSeeOther).Header.Get("Location"))
		if err != nil {
			t.Fatal(err)
		}
		query := authorise.Query()
		alter(query)
		authorise.RawQuery = query.Encode()
		reply, err := c.HTTP.Get(authorise.String())
		if err != nil {
			t.Fatal(err)
		}
		defer reply.Body.Close()
		return reply.Header.Get("Location")
	}
	honestly := func(url.Values) {}
	signInAs := func(subject string) (*apptest.Client, account.Principal) {
		c := s.Bearer("")
		if next := c.Get(visitProvider(c, subject, honestly)).Want(http.StatusSeeOther).Header.Get("Location"); next != "/upload" {
			t.Errorf("went on to %s", next)
		}
		return c, apptest.JSON[account.Principal](c.Get("/api/v1/account").Want(http.StatusOK))
	}

	// An admin's address and a publisher's name give nothing. Only a grant does.
	browser, who := signInAs("subject-1")
	if who.Role != account.Publisher || who.UserID == local.UserID || len(who.Grants) > 0 {
		t.Fatalf("signed in as %+v", who)
	}
	browser.Get(apptest.API("acme/notes@1")).Want(http.StatusNotFound)
	s.Admin.Post(fmt.Sprintf("/api/v1/users/%d/grants", who.UserID), `{"publisher": "acme"}`).Want(http.StatusNoContent)
	browser.Get(apptest.API("acme/notes@1")).Want(http.StatusOK)
	if _, again := signInAs("subject-1"); again.UserID != who.UserID {
		t.Error("the same subject got a second account")
	}
	if _, other := signInAs("subject-2"); other.UserID == who.UserID {
		t.Error("another subject got the same account")
	}

	for _, field := range []string{"state", "nonce", "code_challenge"} {
		c := s.Bearer("")
		c.Get(visitProvider(c, "subject-1", func(query url.Values) { query.Set(field, "forged") })).Want(http.StatusUnauthorized)
		c.Get("/api/v1/account").Want(http.StatusUnauthorized)
	}
	// An answer works only in the browser that asked, and not for a disabled account.
	asker := s.Bearer("")
	answer := visitProvider(asker, "subject-1", honestly)
	s.Anonymous.Get(answer).Want(http.StatusUnauthorized)
	s.Admin.Send(http.MethodPatch, fmt.Sprint("/api/v1/users/", who.UserID), `{"disabled": true}`, nil).Want(http.StatusNoContent)
	asker.Get(answer).Want(http.StatusUnauthorized)
}
