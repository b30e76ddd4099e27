package server

import (
	"errors"
	"io"
	"net/http"
	"net/url"
	"slices"

	"github.com/labstack/echo/v4"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/internal/api/fault"
	oa "github.com/skillvet/skillvet/internal/api/openapi"
	"github.com/skillvet/skillvet/internal/store"
	"github.com/skillvet/skillvet/views"
)

// multipartOverhead allows for the boundaries, headers and fields around an archive.
const multipartOverhead = 64 << 10

func (s *Server) uploadRoutes() []Route {
	return slices.Concat(
		apiOnly(http.MethodPut, versionPath, account.Upload, s.upload,
			versionTag.op("uploadVersion", "Upload a version", oa.TakesArchive, oa.Query[api.ImportOptions](),
				oa.Note("Takes a zip, tar, tar.gz or lone SKILL.md. 409 if the version exists with other bytes; 413 or 422 names what is wrong with the archive."),
				oa.Gives[api.Summary](http.StatusAccepted, "Stored, and queued for its scan"), oa.Gives[api.Summary](http.StatusOK, "The same bytes were there already"))),
		page(http.MethodGet, "/upload", account.Upload, s.uploadForm),
		page(http.MethodPost, "/upload", account.Upload, s.submitUploadForm),
		both(http.MethodPost, "/checks", account.Upload, s.check,
			versionTag.op("checkArchive", "Scan an archive and store nothing", oa.TakesArchive, oa.Gives[api.Checked](http.StatusOK))),
	)
}

func refField(fields url.Values) api.Ref {
	return api.Ref{Publisher: fields.Get("publisher"), Name: fields.Get("name"), Version: fields.Get("version")}
}

func (s *Server) uploadForm(c echo.Context) error {
	return render(c, http.StatusOK, views.UploadPage(refField(c.QueryParams()), s.vetting.Limits()))
}

func (s *Server) submitUploadForm(c echo.Context) error {
	defer s.drain(c)
	body, fields, err := s.archiveBody(c)
	if err != nil {
		return err
	}
	v, parts, err := s.intake.UploadForm(ctxOf(c), caller(c), refField(fields), body, func() error { return s.limitUpload(c) })
	switch {
	case err != nil:
		return err
	case len(parts.Items) > 0:
		return render(c, http.StatusOK, views.UploadedPage(parts))
	}
	return sendOn(c, views.VersionPath(v.Ref))
}

func (s *Server) upload(c echo.Context) error {
	defer s.drain(c)
	body, _, err := s.archiveBody(c)
	if err != nil {
		return err
	}
	v, created, err := s.storeVersion(c, refParam(c), body)
	if err != nil {
		return err
	}
	status := http.StatusOK
	if created {
		status = http.StatusAccepted
	}
	c.Response().Header().Set("Location", apiPrefix+views.VersionPath(refParam(c)))
	return c.JSON(status, s.vetting.Summarise(v))
}

func (s *Server) storeVersion(c echo.Context, ref api.Ref, body io.Reader) (v store.Version, created bool, err error) {
	options, err := bindQuery[api.ImportOptions](c)
	if err != nil {
		return v, false, err
	}
	if options == (api.ImportOptions{}) {
		return s.intake.Upload(ctxOf(c), caller(c), ref, body)
	}
	date, err := options.Date()
	if err != nil {
		return v, false, err
	}
	return s.intake.Import(ctxOf(c), caller(c), ref, date, body)
}

func (s *Server) check(c echo.Context) error {
	defer s.drain(c)
	body, fields, err := s.archiveBody(c)
	if err != nil {
		return err
	}
	if isAPI(c) {
		checked, err := s.intake.Check(ctxOf(c), caller(c), body)
		if err != nil {
			return err
		}
		return c.JSON(http.StatusOK, checked)
	}
	checked, parts, err := s.intake.CheckForm(ctxOf(c), caller(c), body, func() error { return s.limitUpload(c) })
	switch {
	case err != nil:
		return err
	case len(parts.Items) > 0:
		return render(c, http.StatusOK, views.CheckPartsPage(parts, refField(fields), s.vetting.Limits()))
	}
	return render(c, http.StatusOK, views.CheckPage(checked, refField(fields), s.vetting.Limits()))
}

// archiveBody applies the upload limits and returns the archive as a stream:
// the raw body, or the multipart part "file" with the fields that precede it.
func (s *Server) archiveBody(c echo.Context) (io.Reader, url.Values, error) {
	if err := s.limitUpload(c); err != nil {
		return nil, nil, err
	}
	r, limits := c.Request(), s.vetting.Limits()
	if err := limits.CheckUpload(r.ContentLength - multipartOverhead); err != nil {
		return nil, nil, err
	}
	r.Body = http.MaxBytesReader(nil, r.Body, limits.UploadBytes+multipartOverhead)
	parts, err := r.MultipartReader()
	if errors.Is(err, http.ErrNotMultipart) {
		return r.Body, nil, nil
	}
	const maxFields, maxFieldBytes = 32, 1024
	fields := url.Values{}
	for n := 0; err == nil && n < maxFields; n++ {
		part, err := parts.NextPart()
		if err != nil {
			break
		}
		if part.FormName() == "file" {
			return part, fields, nil
		}
		value, _ := io.ReadAll(io.LimitReader(part, maxFieldBytes)) // NextPart meets the same error.
		fields.Set(part.FormName(), string(value))
	}
	return nil, nil, fault.New(fault.Invalid, "no_file", `The multipart body has no part named "file". Send the archive in one, or as the raw body.`)
}

// drain reads what is left of a refused upload, within reason. Many clients do
// not look for a reply while they are sending, and would see only a broken pipe.
func (s *Server) drain(c echo.Context) {
	if r := c.Request(); r.Header.Get("Expect") == "" {
		_, _ = io.CopyN(io.Discard, r.Body, 2*s.vetting.Limits().UploadBytes)
	}
}
