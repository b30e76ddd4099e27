package server

import (
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"github.com/skillvet/skillvet/internal/account"
)

// Route is one row of the table of all that the server answers.
type Route struct {
	Method string
	// Path is in Echo's syntax.
	Path string
	// Need is the scope that the caller must have, or Anyone, or ReportLink.
	Need   account.Scope
	handle echo.HandlerFunc
	// doc is the zero value for a page.
	doc operation
}

// The needs that are not scopes.
const (
	// Anyone opens a route to anonymous callers.
	Anyone account.Scope = "anyone"
	// ReportLink opens a route to whoever knows the :token in its path.
	ReportLink account.Scope = "link"
)

const (
	apiPrefix   = "/api/v1"
	skillPath   = "/skills/:publisher/:name"
	versionPath = skillPath + "/versions/:version"
	linkPath    = "/r/:token"
)

// Routes lists every route. The router, the access checks and the API reference
// are all built from it. A feature adds its own group here.
func (s *Server) Routes() []Route {
	return slices.Concat(
		s.siteRoutes(),
		s.uploadRoutes(),
		s.reportRoutes(),
		s.skillRoutes(),
		s.catalogueRoutes(),
		s.publicRoutes(),
		s.moderationRoutes(),
		s.incidentRoutes(),
		s.policyRoutes(),
		s.signInRoutes(),
		s.accountRoutes(),
		s.mailRoutes(),
		s.operationsRoutes(),
		s.webhookRoutes(),
		s.feedRoutes(),
		s.exportRoutes(),
		s.dependencyRoutes(),
		s.compatRoutes(),
		s.referenceRoutes(),
	)
}

// page is a route that the API reference leaves out.
func page(method, path string, need account.Scope, handle echo.HandlerFunc) []Route {
	return []Route{{Method: method, Path: path, Need: need, handle: handle}}
}

// documented is a route that the API reference lists, at any path.
func documented(method, path string, need account.Scope, handle echo.HandlerFunc, doc operation) []Route {
	return []Route{{Method: method, Path: path, Need: need, handle: handle, doc: doc}}
}

// apiOnly is a route under /api/v1.
func apiOnly(method, path string, need account.Scope, handle echo.HandlerFunc, doc operation) []Route {
	return documented(method, apiPrefix+path, need, handle, doc)
}

// both is an API route and its counterpart among the pages. A form can only POST, so
// the counterpart of a DELETE has "/delete" after its path.
func both(method, path string, need account.Scope, handle echo.HandlerFunc, doc operation) []Route {
	formMethod, formPath := http.MethodPost, path
	switch method {
	case http.MethodGet:
		formMethod = method
	case http.MethodDelete:
		formPath += "/delete"
	}
	return append(apiOnly(method, path, need, handle, doc), page(formMethod, formPath, need, handle)...)
}
