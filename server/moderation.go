package server

import (
	"net/http"
	"slices"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/internal/api/fault"
	oa "github.com/skillvet/skillvet/internal/api/openapi"
	"github.com/skillvet/skillvet/internal/store"
	"github.com/skillvet/skillvet/scanner/report"
	"github.com/skillvet/skillvet/views"
)

func (s *Server) moderationRoutes() []Route {
	const waiverPath = versionPath + "/findings/:finding/waiver"
	return slices.Concat(
		both(http.MethodGet, "/queue", account.Moderate, s.showQueue,
			moderationTag.op("listQueue", "List what needs a moderator, riskiest first", oa.Query[api.QueueFilter](), oa.Gives[api.Page[api.Queued]](http.StatusOK))),
		both(http.MethodGet, "/overview", account.Moderate, s.showOverview,
			moderationTag.op("getOverview", "Count versions, verdicts and waivers, and list failing webhooks", oa.Gives[serviceOverview](http.StatusOK))),
		both(http.MethodGet, versionPath+"/review", account.Moderate, s.onVersion(s.showReview),
			moderationTag.op("getReview", "Read a version with what changed since its last approval", oa.Gives[api.Review](http.StatusOK))),
		both(http.MethodGet, versionPath+"/archive", account.Moderate, s.onVersion(s.downloadArchive),
			moderationTag.op("downloadArchive", "Download the bytes that were uploaded", oa.GivesFile("application/octet-stream"))),
		both(http.MethodPost, versionPath+"/decisions", account.Moderate, s.onVersion(s.decide),
			moderationTag.op("decide", "Approve, reject, revoke or uphold", checksRevision, oa.Takes[api.DecisionRequest]("action", "reason"), givesReport)),
		both(http.MethodPost, waiverPath, account.Moderate, s.onVersion(s.waive),
			moderationTag.op("waiveFinding", "Waive a finding, and apply the policy again", checksRevision, oa.Takes[api.WaiverRequest]("reason"), givesReport)),
		both(http.MethodDelete, waiverPath, account.Moderate, s.onVersion(s.withdrawWaiver),
			moderationTag.op("withdrawWaiver", "Withdraw a waiver", checksRevision, givesReport)),
		both(http.MethodGet, "/copies", account.Moderate, s.listCopies,
			moderationTag.op("listCopies", "List the versions that have a host, URL, IP range, digest, package or wallet", oa.Query[api.CopyFilter](), oa.Gives[api.Copies](http.StatusOK))),
		both(http.MethodPost, "/rejections", account.Moderate, s.rejectAll,
			moderationTag.op("rejectVersions", "Reject or revoke many versions",
				oa.Takes[rejectionsRequest]("reason", "versions"), oa.Gives[api.Rejections](http.StatusOK))),
		both(http.MethodPut, "/publishers/:publisher/suspension", account.Moderate, s.suspend,
			moderationTag.op("suspendPublisher", "Hold all of a publisher's new uploads", checksRevision, oa.Takes[suspensionRequest]("reason"), oa.GivesNothing)),
		both(http.MethodDelete, "/publishers/:publisher/suspension", account.Moderate, s.reinstate,
			moderationTag.op("reinstatePublisher", "End a suspension", checksRevision, oa.GivesNothing)),
	)
}

// queueCookie holds the queue's last filter, for the way back from a review.
const queueCookie = "skillvet_queue"

func lastQueue(c echo.Context) string {
	if cookie, err := c.Cookie(queueCookie); err == nil {
		return "/queue?" + cookie.Value
	}
	return "/queue"
}

func (s *Server) showQueue(c echo.Context) error {
	filter, err := bindQuery[api.QueueFilter](c)
	if err != nil {
		return err
	}
	asked := filter
	asked.Grouped = filter.Grouped || !isAPI(c)
	queue, err := s.moderation.Queue(ctxOf(c), asked)
	if err != nil {
		return err
	}
	if !isAPI(c) {
		s.setCookie(c, queueCookie, c.QueryParams().Encode(), time.Hour)
	}
	return show(c, http.StatusOK, queue, views.QueuePage(queue, filter))
}

func (s *Server) showOverview(c echo.Context) error {
	overview, err := s.reporting.Overview(ctxOf(c))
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
	review, err := s.reporting.Review(ctxOf(c), at.version)
	if err != nil {
		return err
	}
	if review.Original, err = s.reporting.Original(ctxOf(c), at.who, at.version); err != nil {
		return err
	}
	return show(c, http.StatusOK, review, views.ReviewPage(review, at.access(), lastQueue(c)))
}

// downloadArchive names the file so that a double click does not open it.
func (s *Server) downloadArchive(c echo.Context, at visit) error {
	return s.reporting.Download(ctxOf(c), at.who, at.version, func(data []byte) error {
		attach(c, at.version.Name+"-"+at.version.Version+".upload")
		return c.Blob(http.StatusOK, echo.MIMEOctetStream, data)
	})
}

func (s *Server) decide(c echo.Context, at visit) error {
	req, err := bindBody[api.DecisionRequest](c)
	if err != nil {
		return err
	}
	v, err := s.moderation.Decide(ctxOf(c), at.who, at.version, req)
	if err != nil {
		return err
	}
	return s.moderated(c, at, v, views.DecisionSaved)
}

func (s *Server) waive(c echo.Context, at visit) error {
	req, err := bindBody[api.WaiverRequest](c)
	if err != nil {
		return err
	}
	v, err := s.moderation.Waive(ctxOf(c), at.who, at.version, param(c, "finding"), req)
	if err != nil {
		return err
	}
	return s.moderated(c, at, v, views.WaiverSaved)
}

func (s *Server) withdrawWaiver(c echo.Context, at visit) error {
	v, err := s.moderation.WithdrawWaiver(ctxOf(c), at.who, at.version, param(c, "finding"))
	if err != nil {
		return err
	}
	return s.moderated(c, at, v, views.WaiverWithdrawn)
}

// moderated answers with the report as it stands after a moderator's act.
func (s *Server) moderated(c echo.Context, at visit, v store.Version, notice views.Notice) error {
	current, err := s.reporting.Report(ctxOf(c), v)
	if err != nil {
		return err
	}
	return done(c, http.StatusOK, current, cameFrom(c, at.path+"/review"), notice)
}

func (s *Server) listCopies(c echo.Context) error {
	filter, err := bindQuery[api.CopyFilter](c)
	if err != nil {
		return err
	}
	copies, err := s.moderation.Copies(ctxOf(c), filter)
	if err != nil {
		return err
	}
	return show(c, http.StatusOK, copies, views.CopiesPage(copies, filter))
}

type rejectionsRequest struct {
	Reason   string       `json:"reason" form:"reason"`
	Versions []api.Target `json:"versions" form:"-"`
	// Kind and Value name the indicator that the versions share, to have the rest counted.
	Kind  report.IndicatorKind `json:"kind,omitempty" form:"kind"`
	Value string               `json:"value,omitempty" form:"value"`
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
	outcomes, err := s.moderation.RejectAll(ctxOf(c), caller(c), req.Versions, req.Reason)
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(outcomes, func(o api.Outcome) bool { return o.Action != "" }) {
		keepUnsent(c)
	}
	result := api.Rejections{Page: api.Page[api.Outcome]{Items: outcomes}}
	if req.Value != "" {
		remaining, err := s.moderation.CountRemaining(ctxOf(c), api.CopyFilter{Kind: req.Kind, Value: req.Value})
		if err != nil {
			return err
		}
		result.Remaining = &remaining
	}
	return show(c, http.StatusOK, result, views.RejectionsPage(result, cameFrom(c, "/queue")))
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
	if err := s.moderation.Suspend(ctxOf(c), caller(c), name, req.Reason); err != nil {
		return err
	}
	return doneEmpty(c, views.PublisherPath(name), views.Saved)
}

func (s *Server) reinstate(c echo.Context) error {
	name := param(c, "publisher")
	if err := s.moderation.Reinstate(ctxOf(c), caller(c), name); err != nil {
		return err
	}
	return doneEmpty(c, views.PublisherPath(name), views.Reinstated)
}
