package server

import (
	"bytes"
	"fmt"
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/api"
	oa "github.com/skillvet/skillvet/internal/api/openapi"
	"github.com/skillvet/skillvet/internal/format"
	"github.com/skillvet/skillvet/internal/vetting/lifecycle"
	"github.com/skillvet/skillvet/views"
)

const cycloneDXType = "application/vnd.cyclonedx+json"

func (s *Server) dependencyRoutes() []Route {
	givesList, givesBOM := oa.Gives[api.Dependencies](http.StatusOK), oa.GivesFile(cycloneDXType)
	return slices.Concat(
		both(http.MethodGet, versionPath+"/dependencies", account.Read, s.onVersion(s.showDependencies),
			versionTag.op("listDependencies", "List the packages, with OSV's advisories", givesList)),
		both(http.MethodGet, versionPath+"/report.cdx.json", account.Read, s.onVersion(s.downloadCycloneDX),
			versionTag.op("downloadCycloneDX", "Download the packages as CycloneDX 1.6", givesBOM)),
		both(http.MethodGet, linkPath+"/dependencies", ReportLink, s.onLink(s.showDependencies),
			linkTag.op("listLinkedDependencies", "List the packages, with OSV's advisories", givesList)),
		both(http.MethodGet, linkPath+"/report.cdx.json", ReportLink, s.onLink(s.downloadCycloneDX),
			linkTag.op("downloadLinkedCycloneDX", "Download them as CycloneDX 1.6", givesBOM)),
	)
}

func (s *Server) showDependencies(c echo.Context, at visit) error {
	all, err := s.reporting.Dependencies(ctxOf(c), at.version)
	if err != nil {
		return err
	}
	return show(c, http.StatusOK, all, views.DependenciesPage(s.vetting.Summarise(at.version), all, at.access()))
}

func (s *Server) downloadCycloneDX(c echo.Context, at visit) error {
	if at.version.Status == lifecycle.Pending {
		return api.ErrPending
	}
	all, err := s.reporting.Dependencies(ctxOf(c), at.version)
	if err != nil {
		return err
	}
	var body bytes.Buffer
	if err := format.WriteCycloneDX(&body, all); err != nil {
		return err
	}
	attach(c, fmt.Sprintf("%s-%s.cdx.json", all.Name, all.Version))
	return c.Blob(http.StatusOK, cycloneDXType, body.Bytes())
}
