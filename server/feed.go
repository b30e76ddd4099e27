package server

import (
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/api"
	oa "github.com/skillvet/skillvet/internal/api/openapi"
	"github.com/skillvet/skillvet/internal/webhook"
)

func (s *Server) feedRoutes() []Route {
	return slices.Concat(
		apiOnly(http.MethodGet, "/events", account.Events, s.listEvents,
			feedTag.op("listEvents", "List events, oldest first", oa.Query[webhook.FeedQuery](), oa.Gives[webhook.Feed](http.StatusOK),
				oa.Note("Keep `resume_cursor` and pass it as `cursor` next time: no event is skipped."))),
		apiOnly(http.MethodGet, "/digests/:digest/versions", account.Events, s.listByDigest,
			feedTag.op("listVersionsByDigest", "List the versions that have a digest", paged, givesList)),
	)
}

func (s *Server) listEvents(c echo.Context) error {
	query, err := bindQuery[webhook.FeedQuery](c)
	if err != nil {
		return err
	}
	feed, err := s.config.Webhooks.Feed(ctxOf(c), query)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, feed)
}

func (s *Server) listByDigest(c echo.Context) error {
	paging, err := bindQuery[api.Paging](c)
	if err != nil {
		return err
	}
	versions, err := s.reporting.WithDigest(ctxOf(c), param(c, "digest"), paging)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, versions)
}
