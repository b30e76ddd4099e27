package server

import (
	"cmp"
	"encoding/json"
	"net/http"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/internal/api/fault"
	oa "github.com/skillvet/skillvet/internal/api/openapi"
	"github.com/skillvet/skillvet/internal/moderation"
	"github.com/skillvet/skillvet/scanner/policy"
	"github.com/skillvet/skillvet/scanner/report"
	"github.com/skillvet/skillvet/scanner/rules"
	"github.com/skillvet/skillvet/views"
)

func (s *Server) policyRoutes() []Route {
	takesPolicy, givesSweep := oa.Takes[policy.Policy](), oa.Gives[api.Sweep](http.StatusAccepted)
	return slices.Concat(
		// Publishers may read the policy, to run `skillvet scan --policy` with it.
		apiOnly(http.MethodGet, "/policy", account.Read, s.showPolicy,
			policyTag.op("getPolicy", "Read the policy", oa.Gives[policy.Policy](http.StatusOK))),
		page(http.MethodGet, "/policy", account.Administer, s.showPolicy),
		page(http.MethodGet, "/policy.json", account.Administer, s.downloadPolicy),
		both(http.MethodPut, "/policy", account.Administer, s.setPolicy,
			policyTag.op("setPolicy", "Set the policy, and apply it to the stored versions", checksRevision, oa.Params("reason"), takesPolicy, oa.OrYAML, givesSweep)),
		both(http.MethodPost, "/policy/preview", account.Administer, s.previewPolicy,
			policyTag.op("previewPolicy", "List the versions that a policy would change", checksRevision, paged, takesPolicy, oa.OrYAML, oa.Gives[api.PolicyPreview](http.StatusOK))),
		both(http.MethodGet, "/policy/history", account.Administer, s.listPolicies,
			policyTag.op("listPolicies", "List every policy that has been in force, newest first", paged,
				oa.Note("To revert, send an earlier `policy` to `PUT /policy`."), oa.Gives[api.Page[api.PolicyRevision]](http.StatusOK))),
		both(http.MethodGet, "/rescans", account.Administer, s.listSweeps,
			policyTag.op("listRescans", "List recent rescans and policy changes, with their progress", oa.Gives[api.Page[api.Sweep]](http.StatusOK))),
		both(http.MethodPost, "/rescans", account.Administer, s.rescanAll,
			policyTag.op("rescanAll", "Scan every version again", givesSweep)),
		both(http.MethodDelete, "/rescans", account.Administer, s.cancelRescan,
			policyTag.op("cancelRescan", "Stop the rescan that is running", checksRevision, oa.GivesNothing)),
		both(http.MethodGet, "/audit", account.Administer, s.searchAudit,
			serviceTag.op("searchAudit", "Search the audit log, newest first", oa.Query[api.AuditFilter](), oa.Gives[api.Page[api.AuditEntry]](http.StatusOK))),
	)
}

func (s *Server) showPolicy(c echo.Context) error {
	current, revision, err := s.moderation.Policy(ctxOf(c))
	if err != nil {
		return err
	}
	return show(c, http.StatusOK, current, views.PolicyEditPage(current, revision, rules.Catalogue()))
}

// downloadPolicy is a page's route, so that an ended session leads to sign-in.
func (s *Server) downloadPolicy(c echo.Context) error {
	current, _, err := s.moderation.Policy(ctxOf(c))
	if err != nil {
		return err
	}
	attach(c, "policy.json")
	return c.JSONPretty(http.StatusOK, current, "  ")
}

func (s *Server) listPolicies(c echo.Context) error {
	paging, err := bindQuery[api.Paging](c)
	if err != nil {
		return err
	}
	history, err := s.moderation.PolicyHistory(ctxOf(c), paging)
	if err != nil {
		return err
	}
	_, revision, err := s.moderation.Policy(ctxOf(c))
	if err != nil {
		return err
	}
	return show(c, http.StatusOK, history, views.PolicyHistoryPage(history, revision))
}

type policyForm struct {
	// Document is the whole policy, carried from the preview to the confirmation.
	Document        string               `form:"document"`
	ReviewAt        report.Severity      `form:"review_at"`
	BlockAt         report.Severity      `form:"block_at"`
	BlockConfidence report.Confidence    `form:"block_confidence"`
	ModelReview     policy.ModelScope    `form:"model_review"`
	ModelFailure    policy.ModelFallback `form:"model_failure"`
	// Rules holds "rule=severity" for each override, and "" for the other rules.
	Rules []string `form:"rule"`
	// These have one item for each custom rule.
	CustomNames      []string `form:"custom_name"`
	CustomSeverities []string `form:"custom_severity"`
	CustomConditions []string `form:"custom_when"`
	CustomMessages   []string `form:"custom_message"`
}

// customRules leaves out the empty row, and the rules whose severity is set to none.
func (f policyForm) customRules() (all []policy.CustomRule, err error) {
	if n := len(f.CustomNames); len(f.CustomSeverities) != n || len(f.CustomConditions) != n || len(f.CustomMessages) != n {
		return nil, fault.New(fault.Invalid, "bad_form", "Each custom rule needs a name, a severity, a condition and an explanation.")
	}
	// A browser sends a line break as CRLF.
	tidy := func(text string) string { return strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n")) }
	for i, name := range f.CustomNames {
		r := policy.CustomRule{Name: tidy(name), Severity: report.Severity(f.CustomSeverities[i]), When: tidy(f.CustomConditions[i]), Message: tidy(f.CustomMessages[i])}
		if r.Severity != "" && r.Name+r.When+r.Message != "" {
			all = append(all, r)
		}
	}
	return all, nil
}

// proposedPolicy reads a YAML or JSON document on the API, and the form on the pages.
func (s *Server) proposedPolicy(c echo.Context) (policy.Policy, error) {
	if isAPI(c) {
		body, err := readBody(c)
		if err != nil {
			return policy.Policy{}, err
		}
		return moderation.ParsePolicy(body)
	}
	form, err := bindBody[policyForm](c)
	if err != nil {
		return policy.Policy{}, err
	}
	if form.Document != "" {
		return moderation.ParsePolicy([]byte(form.Document))
	}
	// A key that the form has no field for keeps its value.
	p, _, err := s.moderation.Policy(ctxOf(c))
	if err != nil {
		return p, err
	}
	p.ReviewAt, p.BlockAt, p.BlockConfidence = form.ReviewAt, form.BlockAt, form.BlockConfidence
	p.ModelReview, p.ModelFailure, p.Rules = form.ModelReview, form.ModelFailure, map[string]report.Severity{}
	for _, override := range form.Rules {
		if rule, severity, set := strings.Cut(override, "="); set {
			p.Rules[rule] = report.Severity(severity)
		}
	}
	if len(form.CustomNames) > 0 {
		if p.CustomRules, err = form.customRules(); err != nil {
			return p, err
		}
	}
	document, err := json.Marshal(p)
	if err != nil {
		return p, err
	}
	return moderation.ParsePolicy(document)
}

func (s *Server) previewPolicy(c echo.Context) error {
	paging, err := bindQuery[api.Paging](c)
	if err != nil {
		return err
	}
	proposed, err := s.proposedPolicy(c)
	if err != nil {
		return err
	}
	preview, err := s.moderation.PreviewPolicy(ctxOf(c), proposed, paging)
	if err != nil {
		return err
	}
	document, err := json.MarshalIndent(proposed, "", "  ")
	if err != nil {
		return err
	}
	return show(c, http.StatusOK, preview, views.PolicyPreviewPage(string(document), preview))
}

func (s *Server) setPolicy(c echo.Context) error {
	proposed, err := s.proposedPolicy(c)
	if err != nil {
		return err
	}
	sweep, err := s.moderation.SetPolicy(ctxOf(c), caller(c), proposed, cmp.Or(c.Request().PostFormValue("reason"), c.QueryParam("reason")))
	if err != nil {
		return err
	}
	return done(c, http.StatusAccepted, sweep, "/rescans", views.PolicySaved)
}

func (s *Server) listSweeps(c echo.Context) error {
	sweeps, err := s.moderation.Sweeps(ctxOf(c))
	if err != nil {
		return err
	}
	return show(c, http.StatusOK, api.Page[api.Sweep]{Items: sweeps}, views.RescansPage(sweeps, rules.Version()))
}

func (s *Server) rescanAll(c echo.Context) error {
	sweep, err := s.moderation.RescanAll(ctxOf(c), caller(c))
	if err != nil {
		return err
	}
	return done(c, http.StatusAccepted, sweep, "/rescans", "")
}

func (s *Server) cancelRescan(c echo.Context) error {
	if err := s.moderation.CancelRescan(ctxOf(c), caller(c)); err != nil {
		return err
	}
	return doneEmpty(c, "/rescans", "")
}

func (s *Server) searchAudit(c echo.Context) error {
	filter, err := bindQuery[api.AuditFilter](c)
	if err != nil {
		return err
	}
	entries, err := s.reporting.Audit(ctxOf(c), filter)
	if err != nil {
		return err
	}
	return show(c, http.StatusOK, entries, views.AuditPage(entries, filter))
}
