package server

import (
	"context"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/api/fault"
)

const (
	sessionCookie = "skillvet_session"
	principalKey  = "principal"
	// bodyStall is how long a request's body may make no progress, and bodyTotal how long it may take.
	bodyStall = 30 * time.Second
	bodyTotal = 20 * time.Minute
)

const contentSecurityPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; " +
	"connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

var errSignInFirst = fault.New(fault.Unauthenticated, "unauthenticated", "Sign in, or send a token as `Authorization: Bearer TOKEN`.")

func ctxOf(c echo.Context) context.Context { return c.Request().Context() }

// caller is who made the request; the zero value if nobody is signed in.
func caller(c echo.Context) account.Principal {
	who, _ := c.Get(principalKey).(account.Principal)
	return who
}

// guard identifies the caller and enforces a route's need. An unknown need admits nobody.
func (s *Server) guard(need account.Scope) echo.MiddlewareFunc {
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			who, err := s.identify(c)
			if need == Anyone || need == ReportLink {
				// These work without an identity, so failing to establish one does not stop them.
				if err == nil {
					c.Set(principalKey, who)
				}
				return next(c)
			}
			if err != nil {
				return err
			}
			c.Set(principalKey, who)
			switch {
			case !who.Known():
				return errSignInFirst
			case !who.Can(need):
				return fault.New(fault.Forbidden, "forbidden", "This needs the %q scope, which your role or token does not have.", need)
			}
			return next(c)
		}
	}
}

func (s *Server) identify(c echo.Context) (account.Principal, error) {
	if strings.HasPrefix(c.Path(), compatPath) {
		return s.accounts.FromToken(ctxOf(c), param(c, "token"))
	}
	if scheme, token, _ := strings.Cut(c.Request().Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return s.accounts.FromToken(ctxOf(c), strings.TrimSpace(token))
	}
	if cookie, err := c.Cookie(sessionCookie); err == nil {
		return s.accounts.FromSession(ctxOf(c), cookie.Value)
	}
	return account.Principal{}, nil
}

// setCookie sets a cookie that scripts cannot read, or deletes it if value is empty.
func (s *Server) setCookie(c echo.Context, name, value string, lifetime time.Duration) {
	cookie := &http.Cookie{
		Name: name, Value: value, Path: "/", MaxAge: int(lifetime.Seconds()), HttpOnly: true, SameSite: http.SameSiteLaxMode,
		// Safari drops a Secure cookie on plain HTTP, even on loopback.
		Secure: strings.HasPrefix(s.config.PublicURL, "https:") || c.Scheme() == "https",
	}
	if value == "" {
		cookie.MaxAge = -1
	}
	c.SetCookie(cookie)
}

func securityHeaders(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		header := c.Response().Header()
		header.Set("Content-Security-Policy", contentSecurityPolicy)
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("X-Robots-Tag", "noindex")
		// A report's address is its secret, so it must not reach other sites.
		header.Set("Referrer-Policy", "same-origin")
		header.Set("Cache-Control", "no-store")
		return next(c)
	}
}

// sameOrigin refuses a write that a browser sent on behalf of another site.
func sameOrigin(origins *http.CrossOriginProtection) echo.MiddlewareFunc {
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			if origins.Check(c.Request()) != nil {
				return fault.New(fault.Forbidden, "cross_site_request", "This request came from another site, so it was refused.")
			}
			return next(c)
		}
	}
}

// boundBodyTime drops a sender that stalls. A ReadTimeout on the server cannot
// do that: it would also cut off a large upload that is making progress.
func boundBodyTime(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		if r := c.Request(); r.ContentLength != 0 {
			body := &timedBody{ReadCloser: r.Body, control: http.NewResponseController(c.Response()), end: time.Now().Add(bodyTotal)}
			body.extend()
			// A copy, because net/http inspects the original's body to handle Expect and keep-alive.
			r = r.WithContext(r.Context())
			r.Body = body
			c.SetRequest(r)
		}
		return next(c)
	}
}

type timedBody struct {
	io.ReadCloser
	control *http.ResponseController
	end     time.Time
	err     error
}

func (b *timedBody) extend() {
	// A writer without deadlines, such as a test's recorder, has no sender to wait for.
	_ = b.control.SetReadDeadline(time.Now().Add(min(bodyStall, time.Until(b.end))))
}

func (b *timedBody) Read(p []byte) (n int, err error) {
	if b.err == nil {
		b.extend()
		n, b.err = b.ReadCloser.Read(p)
	}
	return n, b.err
}
