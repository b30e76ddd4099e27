package server

import (
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/fault"
	"github.com/skillvet/skillvet/internal/store"
	"github.com/skillvet/skillvet/internal/vetting"
	"github.com/skillvet/skillvet/views"
)

func (s *Server) moderationRoutes() []Route {
	const waiverPath = versionPath + "/findings/:finding/waiver"
	return slices.Concat(
		both(http.MethodGet, "/queue", account.Moderate, s.showQueue),
		both(http.MethodGet, "/overview", account.Moderate, s.showOverview),
		both(http.MethodGet, versionPath+"/review", account.Moderate, s.onVersion(s.showReview)),
		both(http.MethodGet, versionPath+"/archive", account.Moderate, s.onVersion(s.downloadArchive)),
		both(http.MethodPost, versionPath+"/decisions", account.Moderate, s.onVersion(s.decide)),
		both(http.MethodPost, waiverPath, account.Moderate, s.onVersion(s.waive)),
		both(http.MethodDelete, waiverPath, account.Moderate, s.onVersion(s.withdrawWaiver)),
		both(http.MethodGet, "/copies", account.Moderate, s.listCopies),
		both(http.MethodPost, "/rejections", account.Moderate, s.rejectAll),
		both(http.MethodPut, "/publishers/:publisher/suspension", account.Moderate, s.suspend),
		both(http.MethodDelete, "/publishers/:publisher/suspension", account.Moderate, s.reinstate),
	)
}

func (s *Server) showQueue(c echo.Context) error {
	filter, err := bindQuery[vetting.QueueFilter](c)
	if err != nil {
		return err
	}
	queue, err := s.vetting.Queue(ctxOf(c), filter)
	if err != nil {
		return err
	}
	return show(c, http.StatusOK, queue, views.QueuePage(queue, filter))
}

func (s *Server) showOverview(c echo.Context) error {
	overview, err := s.vetting.Overview(ctxOf(c))
	if err != nil {
		return err
	}
	outages, err := s.config.Webhooks.Outages(ctxOf(c))
	if err != nil {
		return err
	}
	return show(c, http.StatusOK, serviceOverview{overview, outages}, views.OverviewPage(overview, outages))
}

func (s *Server) showReview(c echo.Context, at visit) error {
	review, err := s.vetting.Review(ctxOf(c), at.version)
	if err != nil {
		return err
	}
	return show(c, http.StatusOK, review, views.ReviewPage(review, at.access()))
}

// downloadArchive names the file so that a double click does not open it.
func (s *Server) downloadArchive(c echo.Context, at visit) error {
	return s.vetting.Download(ctxOf(c), at.who, at.version, func(data []byte) error {
		attach(c, at.version.Name+"-"+at.version.Version+".upload")
		return c.Blob(http.StatusOK, echo.MIMEOctetStream, data)
	})
}

func (s *Server) decide(c echo.Context, at visit) error {
	req, err := bindBody[vetting.DecisionRequest](c)
	if err != nil {
		return err
	}
	v, err := s.vetting.Decide(ctxOf(c), at.who, at.version, req)
	if err != nil {
		return err
	}
	return s.moderated(c, at, v, views.DecisionSaved)
}

func (s *Server) waive(c echo.Context, at visit) error {
	req, err := bindBody[vetting.WaiverRequest](c)
	if err != nil {
		return err
	}
	v, err := s.vetting.Waive(ctxOf(c), at.who, at.version, param(c, "finding"), req)
	if err != nil {
		return err
	}
	return s.moderated(c, at, v, views.WaiverSaved)
}

func (s *Server) withdrawWaiver(c echo.Context, at visit) error {
	v, err := s.vetting.WithdrawWaiver(ctxOf(c), at.who, at.version, param(c, "finding"))
	if err != nil {
		return err
	}
	return s.moderated(c, at, v, views.WaiverWithdrawn)
}

// moderated answers with the report as it stands after a moderator's act.
func (s *Server) moderated(c echo.Context, at visit, v store.Version, notice views.Notice) error {
	report, err := s.vetting.Report(ctxOf(c), v)
	if err != nil {
		return err
	}
	return done(c, http.StatusOK, report, cameFrom(c, at.path+"/review"), notice)
}

func (s *Server) listCopies(c echo.Context) error {
	filter, err := bindQuery[vetting.CopyFilter](c)
	if err != nil {
		return err
	}
	copies, err := s.vetting.Copies(ctxOf(c), filter)
	if err != nil {
		return err
	}
	return show(c, http.StatusOK, copies, views.CopiesPage(copies, filter))
}

type rejectionsRequest struct {
	Reason   string           `json:"reason" form:"reason"`
	Versions []vetting.Target `json:"versions" form:"-"`
	// Ticked are a form's checkboxes.
	Ticked []string `json:"-" form:"target"`
}

func (s *Server) rejectAll(c echo.Context) error {
	req, err := bindBody[rejectionsRequest](c)
	if err != nil {
		return err
	}
	for _, value := range req.Ticked {
		target, ok := views.ParseTarget(value)
		if !ok {
			return fault.New(fault.Invalid, "bad_form", "The form names something that is not a version.")
		}
		req.Versions = append(req.Versions, target)
	}
	outcomes, err := s.vetting.RejectAll(ctxOf(c), caller(c), req.Versions, req.Reason)
	if err != nil {
		return err
	}
	return show(c, http.StatusOK, store.Page[vetting.Outcome]{Items: outcomes}, views.RejectionsPage(outcomes, cameFrom(c, "/queue")))
}

type suspensionRequest struct {
	Reason string `json:"reason" form:"reason"`
}

func (s *Server) suspend(c echo.Context) error {
	req, err := bindBody[suspensionRequest](c)
	if err != nil {
		return err
	}
	name := param(c, "publisher")
	if err := s.vetting.Suspend(ctxOf(c), caller(c), name, req.Reason); err != nil {
		return err
	}
	return doneEmpty(c, views.PublisherPath(name), views.Saved)
}

func (s *Server) reinstate(c echo.Context) error {
	name := param(c, "publisher")
	if err := s.vetting.Reinstate(ctxOf(c), caller(c), name); err != nil {
		return err
	}
	return doneEmpty(c, views.PublisherPath(name), views.Reinstated)
}
