package server

import (
	"bytes"
	"encoding/base64"
	"errors"
	"io"
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/internal/api/fault"
	oa "github.com/skillvet/skillvet/internal/api/openapi"
	"github.com/skillvet/skillvet/internal/moderation"
	"github.com/skillvet/skillvet/internal/threatlist"
	"github.com/skillvet/skillvet/scanner/report"
	"github.com/skillvet/skillvet/views"
)

var incidentTag = tag{"Incidents", "The threat list, near copies, and stopping a publisher."}

func (s *Server) incidentRoutes() []Route {
	takesEntry, givesPreview := oa.Takes[api.ThreatRequest]("value", "action", "reason"), oa.Gives[api.ThreatPreview](http.StatusOK)
	return slices.Concat(
		both(http.MethodGet, "/indicators", account.Moderate, s.listThreats,
			incidentTag.op("listIndicators", "List the threat list, newest first", oa.Query[api.ThreatFilter](), oa.Gives[api.ThreatList](http.StatusOK))),
		both(http.MethodPost, "/indicators", account.Moderate, s.addThreat,
			incidentTag.op("addIndicator", "Add an indicator, and apply it to the stored versions", takesEntry,
				oa.Note("`trust` needs the `admin` scope. 409 if the value is listed with that action."), oa.Gives[api.AddedThreat](http.StatusCreated))),
		both(http.MethodPost, "/indicators/preview", account.Moderate, s.previewThreat,
			incidentTag.op("previewIndicator", "List the versions that an indicator would touch", takesEntry, givesPreview)),
		both(http.MethodDelete, "/indicators/:id", account.Moderate, s.removeThreat,
			incidentTag.op("removeIndicator", "Remove an indicator, and undo what it did", checksRevision, oa.GivesNothing)),
		both(http.MethodPost, "/indicators/:id/restoration", account.Moderate, s.restoreThreat,
			incidentTag.op("restoreIndicator", "Put a removed indicator in force again", checksRevision, oa.Gives[api.Threat](http.StatusOK))),
		both(http.MethodGet, "/indicators.csv", account.Moderate, s.exportThreats,
			incidentTag.op("exportIndicators", "Download the threat list", oa.GivesFile("text/csv"))),
		both(http.MethodPost, "/indicators/import", account.Moderate, s.importThreats,
			incidentTag.op("importIndicators", "Add the rows of a CSV file, all or none", oa.TakesCSV,
				oa.Note("Takes CSV with the columns `kind`, `value`, `action` and `reason`."), oa.Gives[api.ThreatImport](http.StatusOK))),
		both(http.MethodPost, "/indicators/import/preview", account.Moderate, s.previewImport,
			incidentTag.op("previewImport", "List the versions that a CSV file would touch", oa.TakesCSV, givesPreview)),
		both(http.MethodGet, versionPath+"/clones", account.Moderate, s.onVersion(s.listClones),
			incidentTag.op("listClones", "List other publishers' near copies of a version", oa.Gives[api.Page[api.NearCopy]](http.StatusOK))),
		both(http.MethodPost, "/publishers/:publisher/revocations", account.Moderate, s.revokePublisher,
			incidentTag.op("revokePublisher", "Revoke every approved version of a publisher", checksRevision, oa.Takes[api.RevocationRequest]("reason"), oa.Gives[api.Rejections](http.StatusOK))),
	)
}

func (s *Server) listThreats(c echo.Context) error {
	filter, err := bindQuery[api.ThreatFilter](c)
	if err != nil {
		return err
	}
	list, err := s.moderation.Threats(ctxOf(c), filter)
	if err != nil {
		return err
	}
	draft := report.Indicator{Kind: report.IndicatorKind(c.QueryParam("add_kind")), Value: c.QueryParam("add")}
	return show(c, http.StatusOK, list, views.ThreatsPage(list, filter, draft))
}

func bindThreat(c echo.Context) (threatlist.Entry, error) {
	req, err := bindBody[api.ThreatRequest](c)
	if err != nil {
		return threatlist.Entry{}, err
	}
	return moderation.ParseThreat(req)
}

func (s *Server) previewThreat(c echo.Context) error {
	entry, err := bindThreat(c)
	if err != nil {
		return err
	}
	preview, err := s.moderation.PreviewThreats(ctxOf(c), caller(c), []threatlist.Entry{entry})
	if err != nil {
		return err
	}
	return show(c, http.StatusOK, preview, views.ThreatPreviewPage(preview, c.QueryParam("add")))
}

func (s *Server) addThreat(c echo.Context) error {
	entry, err := bindThreat(c)
	if err != nil {
		return err
	}
	added, err := s.moderation.AddThreat(ctxOf(c), caller(c), entry)
	if err != nil {
		return err
	}
	return done(c, http.StatusCreated, added, "/indicators", views.ThreatsAdded)
}

func (s *Server) removeThreat(c echo.Context) error {
	if err := s.moderation.RemoveThreat(ctxOf(c), caller(c), idParam(c)); err != nil {
		return err
	}
	return doneEmpty(c, "/indicators?removed=true", views.ThreatRemoved)
}

func (s *Server) restoreThreat(c echo.Context) error {
	threat, err := s.moderation.RestoreThreat(ctxOf(c), caller(c), idParam(c))
	if err != nil {
		return err
	}
	return done(c, http.StatusOK, threat, "/indicators", views.ThreatsAdded)
}

func (s *Server) exportThreats(c echo.Context) error {
	var body bytes.Buffer
	if err := s.moderation.ExportThreats(ctxOf(c), &body); err != nil {
		return err
	}
	attach(c, "indicators.csv")
	return c.Blob(http.StatusOK, "text/csv; charset=utf-8", body.Bytes())
}

const maxListBytes = 16 << 20

// readList returns a CSV file: the raw body, the multipart part "file", or the
// part "document", in which a preview carries the file on in base64.
func readList(c echo.Context) ([]byte, error) {
	r := c.Request()
	var list io.Reader = r.Body
	if parts, err := r.MultipartReader(); err == nil {
		part, err := parts.NextPart()
		if err != nil || part.FormName() != "file" && part.FormName() != "document" {
			return nil, fault.New(fault.Invalid, "no_file", `Send the list as the raw body, or as the first multipart part, named "file".`)
		}
		if list = part; part.FormName() == "document" {
			list = base64.NewDecoder(base64.StdEncoding, part)
		}
	}
	data, err := io.ReadAll(http.MaxBytesReader(nil, io.NopCloser(list), maxListBytes))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return nil, fault.New(fault.TooLarge, "body_too_large", "The list is larger than the limit of 16 MiB. Import it in parts.")
	} else if err != nil {
		return nil, fault.New(fault.Invalid, "body_incomplete", "The request stalled or broke off before its end.")
	}
	return data, nil
}

func bindThreats(c echo.Context) ([]threatlist.Entry, []byte, error) {
	data, err := readList(c)
	if err != nil {
		return nil, nil, err
	}
	entries, err := moderation.ParseThreats(data)
	return entries, data, err
}

func (s *Server) previewImport(c echo.Context) error {
	entries, data, err := bindThreats(c)
	if err != nil {
		return err
	}
	preview, err := s.moderation.PreviewThreats(ctxOf(c), caller(c), entries)
	if err != nil {
		return err
	}
	return show(c, http.StatusOK, preview, views.ImportPreviewPage(preview, data))
}

func (s *Server) importThreats(c echo.Context) error {
	entries, _, err := bindThreats(c)
	if err != nil {
		return err
	}
	result, err := s.moderation.ImportThreats(ctxOf(c), caller(c), entries)
	if err != nil {
		return err
	}
	return done(c, http.StatusOK, result, "/indicators", views.ThreatsAdded)
}

func (s *Server) listClones(c echo.Context, at visit) error {
	copies, err := s.reporting.NearCopies(ctxOf(c), at.who, at.version)
	if err != nil {
		return err
	}
	return show(c, http.StatusOK, copies, views.ClonesPage(copies, s.vetting.Summarise(at.version), at.access()))
}

func (s *Server) revokePublisher(c echo.Context) error {
	req, err := bindBody[api.RevocationRequest](c)
	if err != nil {
		return err
	}
	name := param(c, "publisher")
	outcomes, err := s.moderation.RevokePublisher(ctxOf(c), caller(c), name, req)
	if err != nil {
		return err
	}
	result := api.Rejections{Page: api.Page[api.Outcome]{Items: outcomes}}
	return show(c, http.StatusOK, result, views.RejectionsPage(result, views.PublisherPath(name)+"?versions=all"))
}
