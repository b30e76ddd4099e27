package server

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"github.com/skillvet/skillvet/internal/api/fault"
	"github.com/skillvet/skillvet/views"
)

const maxFormBytes = 1 << 20

func isAPI(c echo.Context) bool {
	path := c.Request().URL.Path
	return strings.HasPrefix(path, "/api/") || strings.HasPrefix(path, "/compat/")
}

// param returns a part of the path. Echo leaves it escaped if the path had an unusual escape.
func param(c echo.Context, name string) string {
	value := c.Param(name)
	if c.Request().URL.RawPath != "" {
		if plain, err := url.PathUnescape(value); err == nil {
			return plain
		}
	}
	return value
}

// idParam is the :id in the path; zero, which no row has, if it is not a number.
func idParam(c echo.Context) int64 {
	id, _ := strconv.ParseInt(c.Param("id"), 10, 64)
	return id
}

// bindQuery reads the query string into a T.
func bindQuery[T any](c echo.Context) (T, error) {
	var value T
	if err := new(echo.DefaultBinder).BindQueryParams(c, &value); err != nil {
		return value, fault.New(fault.Invalid, "bad_query", "A query parameter has the wrong type: limit and revision are numbers, and a switch is true or false.")
	}
	return value, nil
}

// bindBody reads JSON on the API and a form on the pages. An unknown JSON field
// is refused, because ignoring a misspelt expiry or revision would be unsafe.
func bindBody[T any](c echo.Context) (T, error) {
	var value T
	body, err := readBody(c)
	if err != nil {
		return value, err
	}
	if isAPI(c) {
		decoder := json.NewDecoder(bytes.NewReader(body))
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(&value); err != nil && !errors.Is(err, io.EOF) {
			return value, fault.New(fault.Invalid, "bad_json", "The body is not the JSON object that this route takes: %s.", err)
		}
		return value, nil
	}
	c.Request().Body = io.NopCloser(bytes.NewReader(body))
	if err := new(echo.DefaultBinder).BindBody(c, &value); err != nil {
		return value, fault.New(fault.Invalid, "bad_form", "The form could not be read. Check that its number fields hold whole numbers.")
	}
	return value, nil
}

func readBody(c echo.Context) ([]byte, error) {
	body, err := io.ReadAll(io.LimitReader(c.Request().Body, maxFormBytes+1))
	switch {
	case err != nil:
		return nil, fault.New(fault.Invalid, "body_incomplete", "The request stalled or broke off before its end.")
	case len(body) > maxFormBytes:
		return nil, fault.New(fault.TooLarge, "body_too_large", "The body is larger than the limit of 1 MiB.")
	}
	return body, nil
}

const siteKey = "site"

// frameSite tells the pages what the operator has turned on.
func (s *Server) frameSite(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		c.Set(siteKey, views.Site{PublicSummaries: s.config.PublicSummaries, Mail: s.accounts.SendsMail()})
		return next(c)
	}
}

// render builds the whole page first, so that a failure can still become an error page.
func render(c echo.Context, status int, component templ.Component) error {
	unsent, _ := c.Get(unsentKey).(string)
	site, _ := c.Get(siteKey).(views.Site)
	ctx := views.WithFrame(ctxOf(c), views.Frame{Site: site, Who: caller(c), URL: c.Request().URL, Unsent: unsent})
	var html bytes.Buffer
	if err := component.Render(ctx, &html); err != nil {
		return err
	}
	return c.HTMLBlob(status, html.Bytes())
}

// show answers with data on the API, and with the page otherwise.
func show[T any](c echo.Context, status int, data T, component templ.Component) error {
	if isAPI(c) {
		return c.JSON(status, data)
	}
	return render(c, status, component)
}

// done answers a write with data on the API, and otherwise sends the browser on with a notice.
func done[T any](c echo.Context, status int, data T, next string, notice views.Notice) error {
	if isAPI(c) {
		return c.JSON(status, data)
	}
	return sendOn(c, views.WithNotice(next, notice))
}

// doneEmpty is done for a write that has nothing to return.
func doneEmpty(c echo.Context, next string, notice views.Notice) error {
	if isAPI(c) {
		return c.NoContent(http.StatusNoContent)
	}
	return sendOn(c, views.WithNotice(next, notice))
}

// inBackground reports whether the pages' script sent the form. It gets a
// refusal as a problem document, to show beside what was typed.
func inBackground(c echo.Context) bool { return c.Request().Header.Get("Skillvet-Form") != "" }

// sendOn redirects a form. The script is given the address instead, because it
// could not see a redirect's fragment.
func sendOn(c echo.Context, address string) error {
	if inBackground(c) {
		c.Response().Header().Set("Location", address)
		return c.NoContent(http.StatusNoContent)
	}
	return c.Redirect(http.StatusSeeOther, address)
}

// localPath returns the path and query of target, so that a redirect cannot leave this site.
func localPath(target, fallback string) string {
	u, err := url.Parse(target)
	if err != nil || !strings.HasPrefix(u.Path, "/") || strings.HasPrefix(u.Path, "//") || strings.Contains(u.Path, `\`) {
		return fallback
	}
	return u.RequestURI()
}

// backParam names the page that a form was on, when a question has come between.
const backParam = "back"

// cameFrom is the page that a form was on.
func cameFrom(c echo.Context, fallback string) string {
	return localPath(cmp.Or(c.QueryParam(backParam), c.Request().Referer()), fallback)
}
