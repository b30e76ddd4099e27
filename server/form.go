package server

import (
	"cmp"
	"net/http"
	"net/url"
	"strings"

	"github.com/labstack/echo/v4"

	oa "github.com/skillvet/skillvet/internal/api/openapi"
	"github.com/skillvet/skillvet/internal/api/precondition"
	"github.com/skillvet/skillvet/views"
)

// This file is what every form shares: the check of its revision, the question
// before a drastic act, and the way back in after a session has ended.

const unsentKey = "unsent"

// checksRevision documents an operation whose use case calls precondition.Unchanged.
var checksRevision = oa.Query[struct {
	Revision int `query:"revision"`
}]()

// preconditions passes a write's revision and confirmation on to its use case.
func preconditions(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		if c.Request().Method == http.MethodGet {
			return next(c)
		}
		given, err := bindQuery[precondition.Given](c)
		if err != nil {
			return err
		}
		given.Asks = !isAPI(c) && (inBackground(c) || strings.Contains(c.Request().Header.Get("Accept"), "text/html"))
		c.SetRequest(c.Request().WithContext(precondition.With(ctxOf(c), given)))
		return next(c)
	}
}

// ask puts a question to the person who sent a form. A yes is the same form, sent to the address in Location.
func ask(c echo.Context, question *precondition.Question) error {
	back, again := cameFrom(c, "/"), *c.Request().URL
	query := again.Query()
	query.Set("confirmed", question.Key())
	query.Set(backParam, back)
	again.RawQuery = query.Encode()
	c.Response().Header().Set("Location", again.RequestURI())
	if inBackground(c) {
		return writeProblem(c, newProblem(http.StatusPreconditionRequired, "confirm", question.Text))
	}
	return render(c, http.StatusPreconditionRequired, views.ConfirmPage(question.Text, again.RequestURI(), postedFields(c), back))
}

// signInFirst sends a browser to sign in, and from there back to the page that it was on.
func (s *Server) signInFirst(c echo.Context) error {
	r, back := c.Request(), cameFrom(c, "/")
	resume := views.WithNotice("/sign-in?next="+url.QueryEscape(back), views.SessionEnded)
	switch {
	case inBackground(c):
		c.Response().Header().Set("Location", resume)
		return c.NoContent(http.StatusUnauthorized)
	case r.Header.Get("HX-Request") != "":
		// A redirect would be followed, and swapped into the page.
		c.Response().Header().Set("HX-Redirect", resume)
		return c.NoContent(http.StatusUnauthorized)
	case r.Method == http.MethodGet:
		return c.Redirect(http.StatusSeeOther, "/sign-in?next="+url.QueryEscape(r.URL.RequestURI()))
	}
	keepUnsent(c)
	form := views.SignIn{Next: back, OIDC: s.accounts.HasOIDC(), Error: "Your session has ended, so the form was not sent."}
	return render(c, http.StatusUnauthorized, views.SignInPage(form))
}

// keepUnsent has the next page show a refused form's free text. Without scripts, nothing else would keep it.
func keepUnsent(c echo.Context) {
	fields := postedFields(c)
	c.Set(unsentKey, strings.ReplaceAll(cmp.Or(fields.Get("reason"), fields.Get("body")), "\r\n", "\n"))
}

// postedFields is empty for an upload, and for a form that cannot be read.
func postedFields(c echo.Context) url.Values {
	r := c.Request()
	r.Body = http.MaxBytesReader(nil, r.Body, maxFormBytes)
	_ = r.ParseForm()
	return r.PostForm
}
