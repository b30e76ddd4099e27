package server

import (
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/metrics"
	"github.com/skillvet/skillvet/internal/roster"
	"github.com/skillvet/skillvet/views"
)

func (s *Server) operationsRoutes() []Route {
	return slices.Concat(
		page(http.MethodGet, "/healthz", Anyone, alive),
		page(http.MethodGet, "/metrics", account.Administer, echo.WrapHandler(metrics.Handler(s.config.Pool))),
		both(http.MethodGet, "/jobs", account.Administer, s.showJobs),
	)
}

// alive does not ask the database, because restarting this process would not cure it.
func alive(c echo.Context) error { return c.String(http.StatusOK, "ok\n") }

func (s *Server) showJobs(c echo.Context) error {
	state, err := roster.Read(ctxOf(c), s.config.Pool)
	if err != nil {
		return err
	}
	return show(c, http.StatusOK, state, views.JobsPage(state))
}
