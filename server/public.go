package server

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/skillvet/skillvet/internal/api"
	oa "github.com/skillvet/skillvet/internal/api/openapi"
	"github.com/skillvet/skillvet/internal/reporting"
	"github.com/skillvet/skillvet/views"
)

// publicCaching bounds how long a cache can go on showing an approval that was withdrawn.
const publicCaching = "public, max-age=60, must-revalidate"

func (s *Server) publicRoutes() []Route {
	return both(http.MethodGet, "/public/:publisher/:name/versions/:version", Anyone, s.showPublicSummary,
		publicTag.op("getPublicSummary", "Read what an approved version can do", oa.Gives[api.PublicSummary](http.StatusOK), oa.NotModified,
			oa.Note("A revoked version answers 200 too, with a `warning`, so check `status`. Any other version answers 404, as one that does not exist.")))
}

// showPublicSummary answers every caller with the same bytes, so that a shared cache may keep them.
func (s *Server) showPublicSummary(c echo.Context) error {
	header := c.Response().Header()
	if isAPI(c) {
		header.Set("Access-Control-Allow-Origin", "*")
	}
	if !s.config.PublicSummaries {
		return reporting.ErrNoSummary
	}
	summary, err := s.reporting.PublicSummary(ctxOf(c), refParam(c))
	if err != nil {
		return err
	}
	var body bytes.Buffer
	contentType := echo.MIMEApplicationJSON
	if isAPI(c) {
		err = json.NewEncoder(&body).Encode(summary)
	} else {
		contentType, err = echo.MIMETextHTMLCharsetUTF8, views.PublicSummaryPage(summary).Render(ctxOf(c), &body)
	}
	if err != nil {
		return err
	}
	header.Set("Content-Type", contentType)
	header.Set("Cache-Control", publicCaching)
	header.Set("ETag", fmt.Sprintf(`"%.16x"`, sha256.Sum256(body.Bytes())))
	http.ServeContent(c.Response(), c.Request(), "", time.Time{}, bytes.NewReader(body.Bytes()))
	return nil
}
