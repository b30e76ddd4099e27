package server

import (
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/api"
	oa "github.com/skillvet/skillvet/internal/api/openapi"
	"github.com/skillvet/skillvet/internal/webhook"
	"github.com/skillvet/skillvet/views"
)

func (s *Server) webhookRoutes() []Route {
	const one = "/webhooks/:id"
	givesEndpoint, takesEndpoint := oa.Gives[webhook.Endpoint](http.StatusOK), oa.Takes[webhook.EndpointRequest]("url")
	return slices.Concat(
		both(http.MethodGet, "/webhooks", account.Administer, s.listEndpoints,
			endpointTag.op("listEndpoints", "List the endpoints", oa.Gives[api.Page[webhook.Endpoint]](http.StatusOK))),
		both(http.MethodPost, "/webhooks", account.Administer, s.addEndpoint,
			endpointTag.op("addEndpoint", "Add an endpoint, and get its secret", takesEndpoint, oa.Gives[webhook.Endpoint](http.StatusCreated))),
		both(http.MethodGet, one, account.Administer, s.showEndpoint,
			endpointTag.op("getEndpoint", "Read an endpoint's health", givesEndpoint)),
		both(http.MethodPut, one, account.Administer, s.editEndpoint,
			endpointTag.op("editEndpoint", "Change an endpoint's address and description", checksRevision, takesEndpoint, givesEndpoint)),
		both(http.MethodDelete, one, account.Administer, s.deleteEndpoint,
			endpointTag.op("deleteEndpoint", "Delete an endpoint and its log", checksRevision, oa.GivesNothing)),
		both(http.MethodPost, one+"/enable", account.Administer, s.enableEndpoint,
			endpointTag.op("enableEndpoint", "Enable an endpoint, and send its undelivered events", checksRevision, givesEndpoint)),
		both(http.MethodPost, one+"/disable", account.Administer, s.disableEndpoint,
			endpointTag.op("disableEndpoint", "Disable an endpoint, and keep its events", checksRevision, givesEndpoint)),
		both(http.MethodPost, one+"/rotations", account.Administer, s.rotateSecret,
			endpointTag.op("rotateSecret", "Rotate an endpoint's secret", checksRevision, oa.Takes[webhook.RotateRequest](), givesEndpoint)),
		both(http.MethodPost, one+"/tests", account.Administer, s.testEndpoint,
			endpointTag.op("testEndpoint", "Send a test event, and wait for the answer", oa.Gives[webhook.Attempt](http.StatusOK, "Sent; `delivered` says how it went"))),
		both(http.MethodPost, one+"/replays", account.Administer, s.replayEvents,
			endpointTag.op("replayEvents", "Send one event again, or all since a time",
				oa.Note("Give either `event` or `since`."), oa.Takes[webhook.ReplayRequest](), oa.Gives[webhook.Replayed](http.StatusAccepted))),
		both(http.MethodGet, one+"/deliveries", account.Administer, s.listDeliveries,
			endpointTag.op("listDeliveries", "List its events, newest first", oa.Query[webhook.DeliveryFilter](), oa.Gives[api.Page[webhook.Delivery]](http.StatusOK))),
		both(http.MethodGet, one+"/attempts", account.Administer, s.listAttempts,
			endpointTag.op("listAttempts", "List the requests to an endpoint, newest first", oa.Query[webhook.AttemptFilter](), oa.Gives[api.Page[webhook.Attempt]](http.StatusOK))),
	)
}

// serviceOverview adds the endpoints that events are not reaching.
type serviceOverview struct {
	api.Overview
	Outages []webhook.Outage `json:"webhook_outages"`
}

func (s *Server) listEndpoints(c echo.Context) error {
	endpoints, err := s.config.Webhooks.Endpoints(ctxOf(c))
	if err != nil {
		return err
	}
	return show(c, http.StatusOK, endpoints, views.WebhooksPage(endpoints.Items))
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
	return show(c, http.StatusCreated, endpoint, views.WebhookSecretPage(endpoint))
}

func (s *Server) showEndpoint(c echo.Context) error {
	endpoint, err := s.config.Webhooks.Endpoint(ctxOf(c), idParam(c))
	if err != nil {
		return err
	}
	return show(c, http.StatusOK, endpoint, views.WebhookPage(endpoint))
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
	return done(c, http.StatusOK, endpoint, views.WebhookPath(endpoint.ID), views.Saved)
}

func (s *Server) deleteEndpoint(c echo.Context) error {
	if err := s.config.Webhooks.Delete(ctxOf(c), caller(c), idParam(c)); err != nil {
		return err
	}
	return doneEmpty(c, "/webhooks", views.WebhookDeleted)
}

func (s *Server) enableEndpoint(c echo.Context) error {
	endpoint, err := s.config.Webhooks.Enable(ctxOf(c), caller(c), idParam(c))
	if err != nil {
		return err
	}
	return done(c, http.StatusOK, endpoint, cameFrom(c, views.WebhookPath(endpoint.ID)), views.WebhookEnabled)
}

func (s *Server) disableEndpoint(c echo.Context) error {
	endpoint, err := s.config.Webhooks.Disable(ctxOf(c), caller(c), idParam(c))
	if err != nil {
		return err
	}
	return done(c, http.StatusOK, endpoint, cameFrom(c, views.WebhookPath(endpoint.ID)), "")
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
	return show(c, http.StatusOK, endpoint, views.WebhookSecretPage(endpoint))
}

func (s *Server) testEndpoint(c echo.Context) error {
	attempt, err := s.config.Webhooks.Test(ctxOf(c), caller(c), idParam(c))
	if err != nil {
		return err
	}
	return done(c, http.StatusOK, attempt, views.AttemptsPath(idParam(c), attempt.Event), "")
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
	notice := views.ReplayQueued
	if replayed.Queued == 0 {
		notice = views.NothingToReplay
	}
	return done(c, http.StatusAccepted, replayed, views.WebhookPath(idParam(c))+"/deliveries", notice)
}

func (s *Server) listDeliveries(c echo.Context) error {
	filter, err := bindQuery[webhook.DeliveryFilter](c)
	if err != nil {
		return err
	}
	endpoint, err := s.config.Webhooks.Endpoint(ctxOf(c), idParam(c))
	if err != nil {
		return err
	}
	deliveries, err := s.config.Webhooks.Deliveries(ctxOf(c), endpoint.ID, filter)
	if err != nil {
		return err
	}
	return show(c, http.StatusOK, deliveries, views.DeliveriesPage(endpoint, deliveries, filter.State))
}

func (s *Server) listAttempts(c echo.Context) error {
	filter, err := bindQuery[webhook.AttemptFilter](c)
	if err != nil {
		return err
	}
	endpoint, err := s.config.Webhooks.Endpoint(ctxOf(c), idParam(c))
	if err != nil {
		return err
	}
	attempts, err := s.config.Webhooks.Attempts(ctxOf(c), endpoint.ID, filter)
	if err != nil {
		return err
	}
	return show(c, http.StatusOK, attempts, views.AttemptsPage(endpoint, attempts, filter.Event))
}
