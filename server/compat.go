package server

import (
	"errors"
	"net/http"
	"slices"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/skillvet/skillvet/internal/account"
	oa "github.com/skillvet/skillvet/internal/api/openapi"
	"github.com/skillvet/skillvet/internal/format/skillhub"
	"github.com/skillvet/skillvet/internal/store"
	"github.com/skillvet/skillvet/scanner/archive"
)

const (
	// compatPath carries the token, because SkillHub sends no credential.
	compatPath = "/compat/:token"
	// compatWait ends before SkillHub hands the task to another worker, after two minutes.
	compatWait = 110 * time.Second
)

func (s *Server) compatRoutes() []Route {
	return slices.Concat(
		documented(http.MethodGet, compatPath+"/health", account.Compat, s.compatHealth,
			compatTag.op("compatHealth", "Check that the service accepts scans", oa.Gives[skillhub.Health](http.StatusOK))),
		documented(http.MethodPost, compatPath+"/scan-upload", account.Compat, s.compatScan,
			compatTag.op("compatScan", "Store and scan an archive, and wait for the result", oa.TakesArchive,
				oa.Note("Cisco's options are accepted and ignored. A refused archive is a result that is not safe."), oa.Gives[skillhub.Result](http.StatusOK))),
	)
}

func (s *Server) compatHealth(c echo.Context) error {
	if err := store.Ready(ctxOf(c), s.config.Pool); err != nil {
		return err
	}
	return c.JSON(http.StatusOK, skillhub.Healthy())
}

// compatScan ignores the options that choose among Cisco's analysers.
func (s *Server) compatScan(c echo.Context) error {
	defer s.drain(c)
	start := time.Now()
	result, err := s.scanUnnamed(c, start)
	if refusal, refused := errors.AsType[*archive.Error](err); refused {
		result, err = skillhub.FromRefusal(refusal, time.Since(start)), nil
	}
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, result)
}

func (s *Server) scanUnnamed(c echo.Context, start time.Time) (none skillhub.Result, err error) {
	body, _, err := s.archiveBody(c)
	if err != nil {
		return none, err
	}
	v, err := s.intake.UploadUnnamed(ctxOf(c), caller(c), body)
	if err != nil {
		return none, err
	}
	if v, err = s.reporting.Wait(ctxOf(c), v, compatWait); err != nil {
		return none, err
	}
	stored, err := s.reporting.Report(ctxOf(c), v)
	if err != nil {
		return none, err
	}
	return skillhub.FromReport(stored, time.Since(start))
}
