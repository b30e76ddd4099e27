package server

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"syscall"

	"github.com/labstack/echo/v4"

	"github.com/skillvet/skillvet/internal/api/fault"
	"github.com/skillvet/skillvet/internal/api/precondition"
	"github.com/skillvet/skillvet/internal/store"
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

var errNoTempSpace = errors.New("the disk that holds uploads while they arrive is full")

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
		// A caller who has closed only its own side still reads the reply, which would default to 200.
		return newProblem(statusAbandoned, "abandoned", "The connection closed before the request was done.")
	}
	// The route's pattern is logged, never its address, which may be a secret link.
	s.config.Logger.ErrorContext(ctxOf(c), "request failed", "method", c.Request().Method, "route", c.Path(), "error", err)
	outage := store.Outage(err)
	if errors.Is(err, syscall.ENOSPC) {
		outage = errNoTempSpace
	} else if outage == nil {
		outage = store.Ready(ctxOf(c), s.config.Pool)
	}
	if outage != nil {
		c.Response().Header().Set("Retry-After", "5")
		return newProblem(http.StatusServiceUnavailable, "unavailable", fmt.Sprintf("The service is unavailable: %s. Try again later.", outage))
	}
	return newProblem(http.StatusInternalServerError, "internal_error", "Something went wrong on our side. The service's log has the cause.")
}

func (s *Server) handleError(err error, c echo.Context) {
	if c.Response().Committed {
		return
	}
	// An error in writing the reply means that the caller has gone.
	if question, ok := errors.AsType[*precondition.Question](err); ok {
		_ = ask(c, question)
		return
	}
	if errors.Is(err, errSignInFirst) && !isAPI(c) {
		_ = s.signInFirst(c)
		return
	}
	p := s.problemOf(c, err)
	if p.Status == http.StatusUnauthorized {
		c.Response().Header().Set("WWW-Authenticate", "Bearer")
	}
	switch {
	case isAPI(c) || inBackground(c) || c.Path() == "/readyz":
		_ = writeProblem(c, p)
	default:
		if c.Get(principalKey) == nil {
			// No route matched, so nobody has looked. An anonymous page will do if this fails.
			who, _ := s.identify(c)
			c.Set(principalKey, who)
		}
		keepUnsent(c)
		_ = render(c, p.Status, views.ErrorPage(p.Status, p.Detail, cameFrom(c, "/")))
	}
}

func writeProblem(c echo.Context, p problem) error {
	c.Response().Header().Set("Content-Type", "application/problem+json")
	c.Response().WriteHeader(p.Status)
	return json.NewEncoder(c.Response()).Encode(p)
}

func (s *Server) logPanic(c echo.Context, err error, stack []byte) error {
	s.config.Logger.ErrorContext(ctxOf(c), "handler panicked", "route", c.Path(), "error", err, "stack", string(stack))
	return err
}
