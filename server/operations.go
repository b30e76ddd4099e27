package server

import (
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"github.com/skillvet/skillvet/internal/account"
	oa "github.com/skillvet/skillvet/internal/api/openapi"
	"github.com/skillvet/skillvet/internal/queue/roster"
	"github.com/skillvet/skillvet/internal/telemetry/metrics"
	"github.com/skillvet/skillvet/views"
)

func (s *Server) operationsRoutes() []Route {
	return slices.Concat(
		documented(http.MethodGet, "/healthz", Anyone, alive,
			serviceTag.op("getHealth", "Check that the process is alive", oa.GivesFile("text/plain"))),
		documented(http.MethodGet, "/readyz", Anyone, s.ready,
			serviceTag.op("getReadiness", "Check that the service accepts uploads", oa.GivesFile("text/plain"))),
		page(http.MethodGet, "/metrics", account.Administer, echo.WrapHandler(metrics.Handler(s.config.Pool))),
		both(http.MethodGet, "/jobs", account.Administer, s.showJobs,
			serviceTag.op("getJobs", "Read the state of the queues and workers", oa.Gives[roster.State](http.StatusOK))),
	)
}

// alive does not ask the database, because restarting this process would not fix it.
func alive(c echo.Context) error { return c.String(http.StatusOK, "ok\n") }

func (s *Server) showJobs(c echo.Context) error {
	state, err := roster.Read(ctxOf(c), s.config.Pool)
	if err != nil {
		return err
	}
	return show(c, http.StatusOK, state, views.JobsPage(state))
}
