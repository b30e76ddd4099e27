package server

import (
	"net/http"
	"reflect"
	"slices"

	"github.com/labstack/echo/v4"

	"github.com/skillvet/skillvet/internal/buildinfo"
	"github.com/skillvet/skillvet/internal/openapi"
	"github.com/skillvet/skillvet/views"
)

const apiIntroduction = "Send a token as `Authorization: Bearer TOKEN`. Each operation names the scope that it needs.\n\n" +
	"A list gives `items`, and `next_cursor` unless the page is the last. Pass that as `cursor` to go on.\n\n" +
	"An error is an RFC 9457 problem document. Its `code` is stable, and its `detail` names the cause. " +
	"Replies may gain fields; a request with an unknown field is refused."

func (s *Server) referenceRoutes() []Route {
	return slices.Concat(
		api(http.MethodGet, "/openapi.json", Anyone, func(c echo.Context) error { return c.JSON(http.StatusOK, s.OpenAPI()) }),
		page(http.MethodGet, "/reference", Anyone, func(c echo.Context) error {
			return render(c, http.StatusOK, views.ReferencePage(s.OpenAPI()))
		}),
	)
}

// OpenAPI describes the API.
func (s *Server) OpenAPI() *openapi.Document { return s.openAPI() }

func (s *Server) buildOpenAPI() *openapi.Document {
	scopes := map[string]string{}
	for _, route := range s.Routes() {
		if route.Need != Anyone && route.Need != ReportLink {
			scopes[route.Method+" "+route.Path] = string(route.Need)
		}
	}
	return openapi.Build(openapi.Source{
		Info:      openapi.Info{Title: "skillvet", Version: buildinfo.Version(), Description: apiIntroduction},
		ServerURL: s.config.PublicURL, Scopes: scopes, Cookie: sessionCookie, Problem: reflect.TypeFor[problem](),
		Groups: apiGroups(), Webhooks: webhookEvents(), Vocabulary: apiVocabulary(),
	})
}
