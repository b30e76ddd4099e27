package server

import (
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/labstack/echo/v4"

	"github.com/skillvet/skillvet/internal/api/fault"
	"github.com/skillvet/skillvet/scanner/archive"
	"github.com/skillvet/skillvet/views"
)

// problem is an RFC 9457 problem document. Code is the stable name of the cause.
type problem struct {
	Type   string `json:"type"`
	Title  string `json:"title"`
	Status int    `json:"status"`
	Detail string `json:"detail"`
	Code   string `json:"code"`
}

func newProblem(status int, code, detail string) problem {
	return problem{Type: "about:blank", Title: http.StatusText(status), Status: status, Detail: detail, Code: code}
}

var errDatabaseDown = errors.New("the database is not answering")

var faultStatus = map[fault.Kind]int{
	fault.Invalid:         http.StatusUnprocessableEntity,
	fault.Unauthenticated: http.StatusUnauthorized,
	fault.Forbidden:       http.StatusForbidden,
	fault.NotFound:        http.StatusNotFound,
	fault.Conflict:        http.StatusConflict,
	fault.Gone:            http.StatusGone,
	fault.TooLarge:        http.StatusRequestEntityTooLarge,
	fault.TooMany:         http.StatusTooManyRequests,
}

// refusalOf describes an error that is the caller's to put right.
func refusalOf(err error) (problem, bool) {
	if refusal, ok := errors.AsType[*fault.Error](err); ok {
		return newProblem(faultStatus[refusal.Kind], refusal.Code, refusal.Message), true
	}
	if refusal, ok := errors.AsType[*archive.Error](err); ok {
		status := http.StatusUnprocessableEntity
		if refusal.Code.OverLimit() {
			status = http.StatusRequestEntityTooLarge
		}
		return newProblem(status, string(refusal.Code), refusal.Message), true
	}
	switch {
	case errors.Is(err, echo.ErrNotFound):
		return newProblem(http.StatusNotFound, "not_found", "There is nothing at this address."), true
	case errors.Is(err, echo.ErrMethodNotAllowed):
		return newProblem(http.StatusMethodNotAllowed, "method_not_allowed", "This address does not take that method."), true
	}
	return problem{}, false
}

func (s *Server) problemOf(c echo.Context, err error) problem {
	if refusal, ok := refusalOf(err); ok {
		return refusal
	}
	if ctxOf(c).Err() != nil {
		// A caller who has closed only its own side still reads the reply, and silence would be a 200.
		return newProblem(statusAbandoned, "abandoned", "The connection closed before the request was done.")
	}
	// The route's pattern is logged, never its address, which may be a secret link.
	s.config.Logger.ErrorContext(ctxOf(c), "request failed", "method", c.Request().Method, "route", c.Path(), "error", err)
	if lostDatabase(err) || s.pingDatabase(ctxOf(c)) != nil {
		c.Response().Header().Set("Retry-After", "5")
		return newProblem(http.StatusServiceUnavailable, "unavailable", "The database is not answering. Try again in a few seconds.")
	}
	return newProblem(http.StatusInternalServerError, "internal_error", "Something went wrong on our side. The service's log has the cause.")
}

// lostDatabase recognises an outage that may be over by the time of a ping.
func lostDatabase(err error) bool {
	if pgErr, ok := errors.AsType[*pgconn.PgError](err); ok {
		// Connection exception, insufficient resources and operator intervention.
		return strings.HasPrefix(pgErr.Code, "08") || strings.HasPrefix(pgErr.Code, "53") || strings.HasPrefix(pgErr.Code, "57")
	}
	_, unreachable := errors.AsType[*pgconn.ConnectError](err)
	return unreachable || errors.Is(err, errDatabaseDown) || pgconn.SafeToRetry(err)
}

func (s *Server) handleError(err error, c echo.Context) {
	if c.Response().Committed {
		return
	}
	p := s.problemOf(c, err)
	if p.Status == http.StatusUnauthorized {
		c.Response().Header().Set("WWW-Authenticate", "Bearer")
	}
	// An error in writing the reply means that the caller has gone.
	switch r := c.Request(); {
	case isAPI(c) || inBackground(c) || c.Path() == "/readyz":
		c.Response().Header().Set("Content-Type", "application/problem+json")
		c.Response().WriteHeader(p.Status)
		_ = json.NewEncoder(c.Response()).Encode(p)
	case errors.Is(err, errSignInFirst) && r.Method == http.MethodGet:
		_ = c.Redirect(http.StatusSeeOther, "/sign-in?next="+url.QueryEscape(r.URL.RequestURI()))
	default:
		if c.Get(principalKey) == nil {
			// No route matched, so nobody has looked. An anonymous page will do if this fails.
			who, _ := s.identify(c)
			c.Set(principalKey, who)
		}
		_ = render(c, p.Status, views.ErrorPage(p.Status, p.Detail, cameFrom(c, "/")))
	}
}

func (s *Server) logPanic(c echo.Context, err error, stack []byte) error {
	s.config.Logger.ErrorContext(ctxOf(c), "handler panicked", "route", c.Path(), "error", err, "stack", string(stack))
	return err
}
