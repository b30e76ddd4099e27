package server

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"path"
	"slices"

	"github.com/labstack/echo/v4"

	"github.com/skillvet/skillvet/internal/account"
	oa "github.com/skillvet/skillvet/internal/api/openapi"
	"github.com/skillvet/skillvet/internal/format"
)

const (
	sarifType    = "application/sarif+json"
	markdownType = "text/markdown"
)

func (s *Server) exportRoutes() []Route {
	sarif, markdown := s.export("sarif", sarifType, format.NewSARIF), s.export("md", markdownType+"; charset=utf-8", format.NewMarkdown)
	return slices.Concat(
		both(http.MethodGet, versionPath+"/report.sarif", account.Read, s.onVersion(sarif),
			versionTag.op("downloadSARIF", "Download the report as SARIF 2.1.0", exportNote, oa.Query[exportQuery](), oa.GivesFile(sarifType))),
		both(http.MethodGet, versionPath+"/report.md", account.Read, s.onVersion(markdown),
			versionTag.op("downloadMarkdown", "Download the report as a pull request comment", exportNote, oa.Query[exportQuery](), oa.GivesFile(markdownType))),
		both(http.MethodGet, linkPath+"/report.sarif", ReportLink, s.onLink(sarif),
			linkTag.op("downloadLinkedSARIF", "Download it as SARIF 2.1.0", exportNote, oa.Query[exportQuery](), oa.GivesFile(sarifType))),
		both(http.MethodGet, linkPath+"/report.md", ReportLink, s.onLink(markdown),
			linkTag.op("downloadLinkedMarkdown", "Download it as a pull request comment", exportNote, oa.Query[exportQuery](), oa.GivesFile(markdownType))),
	)
}

type exportQuery struct {
	Wait string `query:"wait"`
	// Root is the skill's folder in its repository, which goes before each path.
	Root string `query:"root"`
}

func (s *Server) export(extension, contentType string, newWriter func(io.Writer) format.Writer) versionHandler {
	return func(c echo.Context, at visit) error {
		query, err := bindQuery[exportQuery](c)
		if err != nil {
			return err
		}
		wait, err := parseWait(query.Wait)
		if err != nil {
			return err
		}
		if wait > 0 {
			if at.version, err = s.reporting.Wait(ctxOf(c), at.version, wait); err != nil {
				return err
			}
		}
		stored, err := s.reporting.Report(ctxOf(c), at.version)
		if err != nil {
			return err
		}
		rep, waivers, err := stored.Export()
		if err != nil {
			return err
		}
		var body bytes.Buffer
		writer := newWriter(&body)
		if err := writer.Write(format.Result{Target: stored.String(), Report: &rep, Waivers: waivers, Root: path.Clean(query.Root)}); err != nil {
			return err
		}
		if err := writer.Close(); err != nil {
			return err
		}
		attach(c, fmt.Sprintf("%s-%s.skillvet.%s", stored.Name, stored.Version, extension))
		return c.Blob(http.StatusOK, contentType, body.Bytes())
	}
}
