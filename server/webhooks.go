package server

import (
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/webhook"
)

func (s *Server) webhookRoutes() []Route {
	const one = "/webhooks/:id"
	return slices.Concat(
		api(http.MethodGet, "/webhooks", account.Administer, s.listEndpoints),
		api(http.MethodPost, "/webhooks", account.Administer, s.addEndpoint),
		api(http.MethodGet, one, account.Administer, s.showEndpoint),
		api(http.MethodPut, one, account.Administer, s.editEndpoint),
		api(http.MethodDelete, one, account.Administer, s.deleteEndpoint),
		api(http.MethodPost, one+"/enable", account.Administer, s.enableEndpoint),
		api(http.MethodPost, one+"/disable", account.Administer, s.disableEndpoint),
		api(http.MethodPost, one+"/rotations", account.Administer, s.rotateSecret),
		api(http.MethodPost, one+"/tests", account.Administer, s.testEndpoint),
		api(http.MethodPost, one+"/replays", account.Administer, s.replayEvents),
		api(http.MethodGet, one+"/deliveries", account.Administer, s.listDeliveries),
		api(http.MethodGet, one+"/attempts", account.Administer, s.listAttempts),
	)
}

func (s *Server) listEndpoints(c echo.Context) error {
	endpoints, err := s.config.Webhooks.Endpoints(ctxOf(c))
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, endpoints)
}

func (s *Server) addEndpoint(c echo.Context) error {
	req, err := bindBody[webhook.EndpointRequest](c)
	if err != nil {
		return err
	}
	endpoint, err := s.config.Webhooks.Add(ctxOf(c), caller(c), req)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusCreated, endpoint)
}

func (s *Server) showEndpoint(c echo.Context) error {
	endpoint, err := s.config.Webhooks.Endpoint(ctxOf(c), idParam(c))
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, endpoint)
}

func (s *Server) editEndpoint(c echo.Context) error {
	req, err := bindBody[webhook.EndpointRequest](c)
	if err != nil {
		return err
	}
	endpoint, err := s.config.Webhooks.Edit(ctxOf(c), caller(c), idParam(c), req)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, endpoint)
}

func (s *Server) deleteEndpoint(c echo.Context) error {
	if err := s.config.Webhooks.Delete(ctxOf(c), caller(c), idParam(c)); err != nil {
		return err
	}
	return c.NoContent(http.StatusNoContent)
}

func (s *Server) enableEndpoint(c echo.Context) error {
	endpoint, err := s.config.Webhooks.Enable(ctxOf(c), caller(c), idParam(c))
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, endpoint)
}

func (s *Server) disableEndpoint(c echo.Context) error {
	endpoint, err := s.config.Webhooks.Disable(ctxOf(c), caller(c), idParam(c))
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, endpoint)
}

func (s *Server) rotateSecret(c echo.Context) error {
	req, err := bindBody[webhook.RotateRequest](c)
	if err != nil {
		return err
	}
	endpoint, err := s.config.Webhooks.Rotate(ctxOf(c), caller(c), idParam(c), req)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, endpoint)
}

func (s *Server) testEndpoint(c echo.Context) error {
	attempt, err := s.config.Webhooks.Test(ctxOf(c), caller(c), idParam(c))
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, attempt)
}

func (s *Server) replayEvents(c echo.Context) error {
	req, err := bindBody[webhook.ReplayRequest](c)
	if err != nil {
		return err
	}
	replayed, err := s.config.Webhooks.Replay(ctxOf(c), caller(c), idParam(c), req)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusAccepted, replayed)
}

func (s *Server) listDeliveries(c echo.Context) error {
	filter, err := bindQuery[webhook.DeliveryFilter](c)
	if err != nil {
		return err
	}
	deliveries, err := s.config.Webhooks.Deliveries(ctxOf(c), idParam(c), filter)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, deliveries)
}

func (s *Server) listAttempts(c echo.Context) error {
	filter, err := bindQuery[webhook.AttemptFilter](c)
	if err != nil {
		return err
	}
	attempts, err := s.config.Webhooks.Attempts(ctxOf(c), idParam(c), filter)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, attempts)
}
