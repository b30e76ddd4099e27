package server

import (
	"net/http"
	"reflect"
	"slices"

	"github.com/labstack/echo/v4"

	"github.com/skillvet/skillvet/internal/api/openapi"
	"github.com/skillvet/skillvet/internal/telemetry/buildinfo"
	"github.com/skillvet/skillvet/views"
)

const apiIntroduction = "Send a token as `Authorization: Bearer TOKEN`. Each operation names the scope that it needs.\n\n" +
	"A list gives `items`, and `next_cursor` unless the page is the last. Pass that as `cursor` to go on.\n\n" +
	"An error is an RFC 9457 problem document. Its `code` is stable, and its `detail` names the cause. " +
	"Replies may gain fields; a request with an unknown field is refused."

func (s *Server) referenceRoutes() []Route {
	return slices.Concat(
		apiOnly(http.MethodGet, "/openapi.json", Anyone, func(c echo.Context) error { return c.JSON(http.StatusOK, s.OpenAPI()) },
			serviceTag.op("getOpenAPI", "Download this document", openapi.GivesFile("application/json"))),
		page(http.MethodGet, "/reference", Anyone, func(c echo.Context) error {
			return render(c, http.StatusOK, views.ReferencePage(s.OpenAPI()))
		}),
	)
}

// OpenAPI describes the API.
func (s *Server) OpenAPI() *openapi.Document { return s.openAPI() }

func (s *Server) buildOpenAPI() *openapi.Document {
	routes := s.Routes()
	groups := make([]openapi.Group, len(tags))
	for i, t := range tags {
		groups[i] = openapi.Group{Name: t.name, Description: t.description}
		for _, route := range routes {
			if route.doc.tag == t {
				groups[i].Routes = append(groups[i].Routes, route.describe())
			}
		}
	}
	return openapi.Build(openapi.Source{
		Info:      openapi.Info{Title: "skillvet", Version: buildinfo.Version(), Description: apiIntroduction},
		ServerURL: s.config.PublicURL, Cookie: sessionCookie, Problem: reflect.TypeFor[problem](),
		Groups: groups, Webhooks: webhookEvents(), Vocabulary: apiVocabulary(),
	})
}

func (r Route) describe() openapi.Route {
	described := openapi.Describe(r.Method, r.Path, r.doc.id, r.doc.summary, r.doc.options...)
	if r.Need != Anyone && r.Need != ReportLink {
		described.Scope = string(r.Need)
	}
	return described
}
