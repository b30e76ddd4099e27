package server

import (
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/store"
)

func (s *Server) feedRoutes() []Route {
	return slices.Concat(
		api(http.MethodGet, "/events", account.Events, s.listEvents),
		api(http.MethodGet, "/digests/:digest/versions", account.Events, s.listByDigest),
	)
}

func (s *Server) listEvents(c echo.Context) error {
	paging, err := bindQuery[store.Paging](c)
	if err != nil {
		return err
	}
	feed, err := s.config.Webhooks.Feed(ctxOf(c), paging)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, feed)
}

func (s *Server) listByDigest(c echo.Context) error {
	paging, err := bindQuery[store.Paging](c)
	if err != nil {
		return err
	}
	versions, err := s.vetting.WithDigest(ctxOf(c), param(c, "digest"), paging)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, versions)
}
