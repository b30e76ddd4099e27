package server

import (
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/api"
	oa "github.com/skillvet/skillvet/internal/api/openapi"
	"github.com/skillvet/skillvet/views"
)

func (s *Server) skillRoutes() []Route {
	return slices.Concat(
		both(http.MethodGet, "/skills", account.Read, s.listSkills,
			skillTag.op("listSkills", "Search the skills, by their latest versions or by all", oa.Query[api.SkillFilter](), givesList)),
		both(http.MethodGet, "/publishers/:publisher", account.Read, s.showPublisher,
			skillTag.op("getPublisher", "Read a publisher's record", oa.Query[api.PublisherFilter](), oa.Gives[api.Publisher](http.StatusOK))),
		both(http.MethodGet, skillPath, account.Read, s.showSkill,
			skillTag.op("getSkill", "Read a skill's history", paged, oa.Gives[api.Skill](http.StatusOK))),
		both(http.MethodGet, skillPath+"/compare", account.Read, s.compare,
			skillTag.op("compareVersions", "Compare two versions", oa.Params("to", "from"), oa.Gives[api.Comparison](http.StatusOK))),
		page(http.MethodGet, versionPath+"/badge.svg", Anyone, s.badge),
	)
}

func (s *Server) listSkills(c echo.Context) error {
	filter, err := bindQuery[api.SkillFilter](c)
	if err != nil {
		return err
	}
	skills, err := s.reporting.Skills(ctxOf(c), caller(c), filter)
	if err != nil {
		return err
	}
	return show(c, http.StatusOK, skills, views.SkillsPage(skills, filter))
}

func (s *Server) showPublisher(c echo.Context) error {
	filter, err := bindQuery[api.PublisherFilter](c)
	if err != nil {
		return err
	}
	publisher, err := s.reporting.Publisher(ctxOf(c), caller(c), param(c, "publisher"), filter)
	if err != nil {
		return err
	}
	return show(c, http.StatusOK, publisher, views.PublisherPage(publisher, filter))
}

func (s *Server) showSkill(c echo.Context) error {
	paging, err := bindQuery[api.Paging](c)
	if err != nil {
		return err
	}
	skill, err := s.reporting.Skill(ctxOf(c), caller(c), param(c, "publisher"), param(c, "name"), paging)
	if err != nil {
		return err
	}
	return show(c, http.StatusOK, skill, views.SkillPage(skill))
}

func (s *Server) compare(c echo.Context) error {
	ref := refParam(c)
	ref.Version = c.QueryParam("to")
	to, err := s.vetting.Find(ctxOf(c), caller(c), ref)
	if err != nil {
		return err
	}
	comparison, err := s.reporting.Compare(ctxOf(c), to, c.QueryParam("from"))
	if err != nil {
		return err
	}
	versions, err := s.reporting.Siblings(ctxOf(c), to)
	if err != nil {
		return err
	}
	at := visit{version: to, who: caller(c), path: views.VersionPath(ref)}
	return show(c, http.StatusOK, comparison, views.ComparePage(comparison, versions, at.access()))
}

func (s *Server) badge(c echo.Context) error {
	approved, err := s.reporting.Approved(ctxOf(c), refParam(c))
	if err != nil {
		return err
	}
	c.Response().Header().Set("Content-Type", "image/svg+xml")
	var summary string
	if approved && s.config.PublicSummaries {
		summary = s.config.PublicURL + refParam(c).PublicPath()
	}
	return views.LinkedBadge(approved, summary).Render(ctxOf(c), c.Response())
}
