package server

import (
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/store"
	"github.com/skillvet/skillvet/internal/vetting"
	"github.com/skillvet/skillvet/views"
)

func (s *Server) skillRoutes() []Route {
	return slices.Concat(
		both(http.MethodGet, "/skills", account.Read, s.listSkills),
		both(http.MethodGet, "/publishers/:publisher", account.Read, s.showPublisher),
		both(http.MethodGet, skillPath, account.Read, s.showSkill),
		both(http.MethodGet, skillPath+"/compare", account.Read, s.compare),
		page(http.MethodGet, versionPath+"/badge.svg", Anyone, s.badge),
	)
}

func (s *Server) listSkills(c echo.Context) error {
	filter, err := bindQuery[vetting.SkillFilter](c)
	if err != nil {
		return err
	}
	skills, err := s.vetting.Skills(ctxOf(c), caller(c), filter)
	if err != nil {
		return err
	}
	return show(c, http.StatusOK, skills, views.SkillsPage(skills, filter))
}

func (s *Server) showPublisher(c echo.Context) error {
	paging, err := bindQuery[store.Paging](c)
	if err != nil {
		return err
	}
	publisher, err := s.vetting.Publisher(ctxOf(c), caller(c), param(c, "publisher"), paging)
	if err != nil {
		return err
	}
	return show(c, http.StatusOK, publisher, views.PublisherPage(publisher))
}

func (s *Server) showSkill(c echo.Context) error {
	paging, err := bindQuery[store.Paging](c)
	if err != nil {
		return err
	}
	skill, err := s.vetting.Skill(ctxOf(c), caller(c), param(c, "publisher"), param(c, "name"), paging)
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
	comparison, err := s.vetting.Compare(ctxOf(c), to, c.QueryParam("from"))
	if err != nil {
		return err
	}
	versions, err := s.vetting.Siblings(ctxOf(c), to)
	if err != nil {
		return err
	}
	at := visit{version: to, who: caller(c), path: views.VersionPath(ref)}
	return show(c, http.StatusOK, comparison, views.ComparePage(comparison, versions, at.access()))
}

func (s *Server) badge(c echo.Context) error {
	approved, err := s.vetting.Approved(ctxOf(c), refParam(c))
	if err != nil {
		return err
	}
	c.Response().Header().Set("Content-Type", "image/svg+xml")
	return views.Badge(approved).Render(ctxOf(c), c.Response())
}
