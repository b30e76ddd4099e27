package server

import (
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/api/fault"
	oa "github.com/skillvet/skillvet/internal/api/openapi"
	"github.com/skillvet/skillvet/scanner/rules"
	"github.com/skillvet/skillvet/views"
)

func (s *Server) siteRoutes() []Route {
	return slices.Concat(
		page(http.MethodGet, "/", Anyone, home),
		page(http.MethodGet, "/assets/:file", Anyone, serveAsset),
		both(http.MethodGet, "/rules", Anyone, listRules,
			policyTag.op("listRules", "List the rules", oa.Gives[catalogue](http.StatusOK))),
		both(http.MethodGet, "/rules/:rule", Anyone, showRule,
			policyTag.op("getRule", "Read one rule", oa.Gives[rules.Doc](http.StatusOK))),
	)
}

func home(c echo.Context) error {
	switch who := caller(c); {
	case who.Can(account.Moderate):
		return c.Redirect(http.StatusSeeOther, "/queue")
	case who.Known():
		return c.Redirect(http.StatusSeeOther, "/skills")
	default:
		return c.Redirect(http.StatusSeeOther, "/sign-in")
	}
}

func serveAsset(c echo.Context) error {
	asset, ok := views.FindAsset(c.Param("file"))
	if !ok {
		return echo.ErrNotFound
	}
	if c.QueryParam("v") == asset.Version {
		c.Response().Header().Set("Cache-Control", "public, max-age=31536000, immutable")
	}
	return c.Blob(http.StatusOK, asset.Type, asset.Data)
}

type catalogue struct {
	RuleSet string      `json:"rule_set"`
	Items   []rules.Doc `json:"items"`
}

func listRules(c echo.Context) error {
	all := catalogue{RuleSet: rules.Version(), Items: rules.Catalogue()}
	return show(c, http.StatusOK, all, views.RulesPage(all.Items, all.RuleSet))
}

func showRule(c echo.Context) error {
	doc, ok := rules.Lookup(param(c, "rule"))
	if !ok {
		return fault.New(fault.NotFound, "not_found", "There is no such rule in this rule set.")
	}
	return show(c, http.StatusOK, doc, views.RulePage(doc))
}
