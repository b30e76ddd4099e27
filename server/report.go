package server

import (
	"fmt"
	"mime"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/internal/api/fault"
	oa "github.com/skillvet/skillvet/internal/api/openapi"
	"github.com/skillvet/skillvet/internal/moderation"
	"github.com/skillvet/skillvet/internal/store"
	"github.com/skillvet/skillvet/views"
)

const maxWait = 2 * time.Minute

func (s *Server) reportRoutes() []Route {
	return slices.Concat(
		both(http.MethodGet, versionPath, account.Read, s.onVersion(s.showReport),
			versionTag.op("getVersion", "Read a version's status and findings", oa.Params("wait"), givesReport)),
		both(http.MethodGet, versionPath+"/report.json", account.Read, s.onVersion(s.downloadReport),
			versionTag.op("downloadReport", "Download the report as JSON", givesReport)),
		both(http.MethodGet, versionPath+"/source", account.Read, s.onVersion(s.showSource),
			versionTag.op("getSource", "List the files and read one", oa.Params("path"), oa.Gives[api.Source](http.StatusOK))),
		both(http.MethodGet, versionPath+"/scans/:id", account.Read, s.onVersion(s.showScan),
			versionTag.op("getScan", "Read any one of a version's scans", oa.Gives[api.Checked](http.StatusOK))),
		both(http.MethodPost, versionPath+"/rescans", account.Upload, s.onVersion(s.rescan),
			versionTag.op("rescanVersion", "Scan again with the current rules", oa.Gives[api.Summary](http.StatusAccepted))),
		both(http.MethodPost, versionPath+"/appeal", account.Discuss, s.onVersion(s.comment),
			versionTag.op("appeal", "Appeal against the decision, or answer an appeal", checksRevision, takesComment, givesComment)),
		both(http.MethodPost, versionPath+"/findings/:finding/comments", account.Discuss, s.onVersion(s.comment),
			versionTag.op("commentOnFinding", "Dispute a finding, or answer a dispute", checksRevision, takesComment, givesComment)),

		both(http.MethodGet, linkPath, ReportLink, s.onLink(s.showReport),
			linkTag.op("getLinkedReport", "Read the report", oa.Params("wait"), givesReport)),
		both(http.MethodGet, linkPath+"/report.json", ReportLink, s.onLink(s.downloadReport),
			linkTag.op("downloadLinkedReport", "Download it as JSON", givesReport)),
		both(http.MethodPost, linkPath+"/findings/:finding/comments", ReportLink, s.onLink(s.dispute),
			linkTag.op("disputeLinkedFinding", "Dispute a finding", takesComment, givesComment)),
	)
}

// visit is a version, and who reached it by which path.
type visit struct {
	version store.Version
	who     account.Principal
	path    string
}

type versionHandler func(echo.Context, visit) error

func refParam(c echo.Context) api.Ref {
	return api.Ref{Publisher: param(c, "publisher"), Name: param(c, "name"), Version: param(c, "version")}
}

// onVersion loads the version in the path, if the caller may see it.
func (s *Server) onVersion(handle versionHandler) echo.HandlerFunc {
	return func(c echo.Context) error {
		ref := refParam(c)
		v, err := s.vetting.Find(ctxOf(c), caller(c), ref)
		if err != nil {
			return err
		}
		return handle(c, visit{version: v, who: caller(c), path: views.VersionPath(ref)})
	}
}

// onLink loads the version behind a report link. The caller has the link's rights only, whoever they are.
func (s *Server) onLink(handle versionHandler) echo.HandlerFunc {
	return func(c echo.Context) error {
		v, err := s.vetting.FindByLink(ctxOf(c), param(c, "token"))
		if err != nil {
			return err
		}
		return handle(c, visit{version: v, who: account.Visitor(), path: "/r/" + v.ReportToken})
	}
}

func (at visit) access() views.Access {
	return views.Access{Path: at.path, Who: at.who, Decides: moderation.MayDecide(at.who, at.version)}
}

func (s *Server) showReport(c echo.Context, at visit) error {
	wait, err := parseWait(c.QueryParam("wait"))
	if err != nil {
		return err
	}
	if wait > 0 {
		if at.version, err = s.reporting.Wait(ctxOf(c), at.version, wait); err != nil {
			return err
		}
	}
	report, err := s.reporting.ReportFor(ctxOf(c), at.who, at.version)
	if err != nil {
		return err
	}
	return show(c, http.StatusOK, report, views.ReportPage(report, at.access()))
}

// parseWait reads a duration such as 30s, or a number of seconds.
func parseWait(text string) (time.Duration, error) {
	if text == "" {
		return 0, nil
	}
	if _, err := strconv.Atoi(text); err == nil {
		text += "s"
	}
	wait, err := time.ParseDuration(text)
	if err != nil || wait < 0 {
		return 0, fault.New(fault.Invalid, "bad_wait", "wait is a duration such as 30s.")
	}
	return min(wait, maxWait), nil
}

func (s *Server) downloadReport(c echo.Context, at visit) error {
	report, err := s.reporting.ReportFor(ctxOf(c), at.who, at.version)
	if err != nil {
		return err
	}
	attach(c, fmt.Sprintf("%s-%s.skillvet.json", report.Name, report.Version))
	return c.JSONPretty(http.StatusOK, report, "  ")
}

// attach makes the reply a download.
func attach(c echo.Context, name string) {
	c.Response().Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
}

func (s *Server) showSource(c echo.Context, at visit) error {
	source, err := s.reporting.Source(ctxOf(c), at.version, c.QueryParam("path"))
	if err != nil {
		return err
	}
	return show(c, http.StatusOK, source, views.SourcePage(source, at.access()))
}

func (s *Server) showScan(c echo.Context, at visit) error {
	scan, err := s.reporting.PastScan(ctxOf(c), at.version, idParam(c))
	if err != nil {
		return err
	}
	return show(c, http.StatusOK, scan, views.PastScanPage(s.vetting.Summarise(at.version), scan, at.access()))
}

func (s *Server) rescan(c echo.Context, at visit) error {
	if err := s.limitUpload(c); err != nil {
		return err
	}
	v, err := s.intake.RequestRescan(ctxOf(c), at.who, at.version)
	if err != nil {
		return err
	}
	return done(c, http.StatusAccepted, s.vetting.Summarise(v), at.path, views.RescanQueued)
}

type commentRequest struct {
	Body string `json:"body" form:"body"`
}

// dispute is comment for a link holder, who may not appeal. An empty :finding would mean that.
func (s *Server) dispute(c echo.Context, at visit) error {
	if c.Param("finding") == "" {
		return fault.Missing("finding")
	}
	return s.comment(c, at)
}

func (s *Server) comment(c echo.Context, at visit) error {
	key := at.path
	if at.who.Known() {
		key = at.who.Key()
	}
	if err := s.limits.comments.take(c, key); err != nil {
		return err
	}
	req, err := bindBody[commentRequest](c)
	if err != nil {
		return err
	}
	finding := param(c, "finding")
	comment, err := s.moderation.Comment(ctxOf(c), at.who, at.version, finding, req.Body)
	if err != nil {
		return err
	}
	return done(c, http.StatusCreated, comment, cameFrom(c, at.path)+"#"+views.ThreadAnchor(finding), views.CommentSent)
}
