package server

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"github.com/skillvet/skillvet/internal/account"
	oa "github.com/skillvet/skillvet/internal/api/openapi"
	"github.com/skillvet/skillvet/views"
)

const oidcCookie = "skillvet_oidc"

func (s *Server) signInRoutes() []Route {
	return slices.Concat(
		page(http.MethodGet, "/sign-in", Anyone, s.signInForm),
		both(http.MethodPost, "/sign-in", Anyone, s.signIn,
			accountTag.op("signIn", "Start a session, which a cookie carries", oa.Takes[signInRequest]("email", "password"), givesSession)),
		both(http.MethodPost, "/sign-out", Anyone, s.signOut,
			accountTag.op("signOut", "End the session", oa.GivesNothing)),
		both(http.MethodGet, "/join/:token", Anyone, s.showInvitation,
			accountTag.op("getInvitation", "Read the invitation behind a link", oa.Gives[account.Invitation](http.StatusOK))),
		both(http.MethodPost, "/join/:token", Anyone, s.join,
			accountTag.op("acceptInvitation", "Accept an invitation, and start a session", oa.Takes[account.Acceptance]("password"), givesSession)),
		page(http.MethodGet, "/oidc/start", Anyone, s.startOIDC),
		page(http.MethodGet, "/oidc/callback", Anyone, s.finishOIDC),
	)
}

func (s *Server) signInForm(c echo.Context) error {
	return render(c, http.StatusOK, views.SignInPage(views.SignIn{Next: c.QueryParam("next"), OIDC: s.accounts.HasOIDC()}))
}

type signInRequest struct {
	Email    string `json:"email" form:"email"`
	Password string `json:"password" form:"password"`
	Next     string `json:"-" form:"next"`
}

func (s *Server) signIn(c echo.Context) error {
	req, err := bindBody[signInRequest](c)
	if err != nil {
		return err
	}
	session, err := s.trySignIn(c, req)
	if err != nil {
		return refuseInForm(c, err, func(message string) templ.Component {
			return views.SignInPage(views.SignIn{Email: req.Email, Next: req.Next, OIDC: s.accounts.HasOIDC(), Error: message})
		})
	}
	return s.signedIn(c, session, req.Next, "")
}

// trySignIn limits guesses both from one client and against one account.
func (s *Server) trySignIn(c echo.Context, req signInRequest) (account.Session, error) {
	email := strings.ToLower(strings.TrimSpace(req.Email))
	if err := s.limits.signInByClient.take(c, c.RealIP()); err != nil {
		return account.Session{}, err
	}
	if err := s.limits.signInByAccount.take(c, email); err != nil {
		return account.Session{}, err
	}
	session, err := s.accounts.SignIn(ctxOf(c), email, req.Password)
	if err == nil {
		s.limits.signInByAccount.forget(email)
	}
	return session, err
}

// refuseInForm shows a refusal in the form that caused it, so that nothing has to be typed again.
func refuseInForm(c echo.Context, err error, form func(message string) templ.Component) error {
	if refusal, ok := refusalOf(err); ok && !isAPI(c) {
		return render(c, refusal.Status, form(refusal.Detail))
	}
	return err
}

func (s *Server) signedIn(c echo.Context, session account.Session, next string, notice views.Notice) error {
	s.setCookie(c, sessionCookie, session.Secret, time.Until(session.ExpiresAt))
	return done(c, http.StatusOK, session, localPath(next, "/"), notice)
}

func (s *Server) signOut(c echo.Context) error {
	if cookie, err := c.Cookie(sessionCookie); err == nil {
		if err := s.accounts.SignOut(ctxOf(c), cookie.Value); err != nil {
			return err
		}
	}
	s.setCookie(c, sessionCookie, "", 0)
	return doneEmpty(c, "/sign-in", "")
}

func (s *Server) showInvitation(c echo.Context) error {
	invitation, err := s.accounts.LookUpInvitation(ctxOf(c), param(c, "token"))
	if err != nil {
		return err
	}
	return show(c, http.StatusOK, invitation, views.JoinPage(invitation, account.Acceptance{}, ""))
}

func (s *Server) join(c echo.Context) error {
	form, err := bindBody[account.Acceptance](c)
	if err != nil {
		return err
	}
	invitation, err := s.accounts.LookUpInvitation(ctxOf(c), param(c, "token"))
	if err != nil {
		return err
	}
	session, err := s.accounts.Accept(ctxOf(c), param(c, "token"), form)
	if err != nil {
		return refuseInForm(c, err, func(message string) templ.Component { return views.JoinPage(invitation, form, message) })
	}
	return s.signedIn(c, session, "/", "")
}

func (s *Server) startOIDC(c echo.Context) error {
	target, attempt, err := s.accounts.StartOIDC(ctxOf(c))
	if err != nil {
		return err
	}
	kept := url.Values{"state": {attempt.State}, "nonce": {attempt.Nonce}, "verifier": {attempt.Verifier}, "next": {c.QueryParam("next")}}
	s.setCookie(c, oidcCookie, kept.Encode(), 10*time.Minute)
	return c.Redirect(http.StatusSeeOther, target)
}

func (s *Server) finishOIDC(c echo.Context) error {
	if err := s.limits.signInByClient.take(c, c.RealIP()); err != nil {
		return err
	}
	var kept url.Values
	if cookie, err := c.Cookie(oidcCookie); err == nil {
		kept, _ = url.ParseQuery(cookie.Value) // A damaged cookie fails the check of the state.
	}
	s.setCookie(c, oidcCookie, "", 0)
	attempt := account.OIDCAttempt{State: kept.Get("state"), Nonce: kept.Get("nonce"), Verifier: kept.Get("verifier")}
	session, err := s.accounts.FinishOIDC(ctxOf(c), attempt, c.QueryParam("state"), c.QueryParam("code"))
	if err != nil {
		return err
	}
	return s.signedIn(c, session, kept.Get("next"), "")
}
