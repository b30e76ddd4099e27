package server

import (
	"io"
	"iter"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/api"
	oa "github.com/skillvet/skillvet/internal/api/openapi"
	"github.com/skillvet/skillvet/internal/format"
	"github.com/skillvet/skillvet/internal/format/labels"
	"github.com/skillvet/skillvet/internal/format/sheet"
	"github.com/skillvet/skillvet/views"
)

// downloadStall is how long the reader of a long download may take no bytes.
const downloadStall = 2 * time.Minute

func (s *Server) catalogueRoutes() []Route {
	filtered := oa.Query[api.FindingFilter]()
	return slices.Concat(
		both(http.MethodGet, "/findings", account.Read, s.listFindings,
			skillTag.op("listFindings", "List and count the findings of all skills", filtered, paged, oa.Gives[api.Findings](http.StatusOK),
				oa.Note("It covers the current scan of every version, newest upload first."))),
		both(http.MethodGet, "/findings.csv", account.Read, s.downloadFindings,
			skillTag.op("downloadFindings", "Download all that match as CSV", filtered, oa.GivesFile("text/csv"),
				oa.Note("An apostrophe goes before anything that a spreadsheet would take for a formula."))),
		both(http.MethodGet, "/labels.zip", account.Moderate, s.downloadLabels,
			moderationTag.op("downloadLabels", "Download decisions and waivers as labels", oa.GivesFile("application/zip"),
				oa.Note("For `go run ./eval`. It holds each version's archive, which may be malware."))),
	)
}

func (s *Server) listFindings(c echo.Context) error {
	query, err := bindQuery[struct {
		api.FindingFilter
		api.Paging
	}](c)
	if err != nil {
		return err
	}
	found, err := s.reporting.Findings(ctxOf(c), caller(c), query.FindingFilter, query.Paging)
	if err != nil {
		return err
	}
	return show(c, http.StatusOK, found, views.FindingsPage(found, query.FindingFilter))
}

func (s *Server) downloadFindings(c echo.Context) error {
	filter, err := bindQuery[api.FindingFilter](c)
	if err != nil {
		return err
	}
	findings, err := s.reporting.AllFindings(ctxOf(c), caller(c), filter)
	if err != nil {
		return err
	}
	return s.stream(c, "skillvet-findings.csv", "text/csv; charset=utf-8", func(w io.Writer) error {
		// The page's download is for a spreadsheet. A program would read the mark as part of a name.
		if !isAPI(c) {
			if _, err := io.WriteString(w, sheet.BOM); err != nil {
				return err
			}
		}
		return s.writeFindings(sheet.NewWriter(w), findings)
	})
}

func (s *Server) writeFindings(table *sheet.Writer, findings iter.Seq2[api.ListedFinding, error]) error {
	err := table.Write("publisher", "name", "version", "status", "uploaded_at", "rule", "category", "severity", "confidence",
		"title", "path", "line", "waived", "capabilities", "id", "url")
	if err != nil {
		return err
	}
	for f, err := range findings {
		if err != nil {
			return err
		}
		err = table.Write(f.Publisher, f.Name, f.Version, string(f.Status), f.UploadedAt.UTC().Format(time.RFC3339),
			f.Rule, string(f.Category), string(f.Severity), string(f.Confidence), format.Safe(f.Title), format.Safe(f.Path), strconv.Itoa(f.Line),
			strconv.FormatBool(f.Waived), strings.Join(f.Capabilities, " "), f.ID, s.config.PublicURL+views.FindingAddress(f))
		if err != nil {
			return err
		}
	}
	return table.Flush()
}

func (s *Server) downloadLabels(c echo.Context) error {
	versions, err := s.reporting.Labels(ctxOf(c), caller(c))
	if err != nil {
		return err
	}
	return s.stream(c, "skillvet-labels.zip", "application/zip", func(w io.Writer) error { return labels.Write(w, versions) })
}

// stream sends a file as it is made. A failure breaks the connection, so that half a file cannot pass for the whole.
func (s *Server) stream(c echo.Context, name, contentType string, write func(io.Writer) error) error {
	attach(c, name)
	c.Response().Header().Set("Content-Type", contentType)
	if err := write(timedWriter{c.Response()}); err != nil {
		s.config.Logger.WarnContext(ctxOf(c), "a download broke off", "route", c.Path(), "error", err)
		panic(http.ErrAbortHandler)
	}
	return nil
}

// timedWriter drops a reader that has stalled, which would hold memory that uploads need.
type timedWriter struct{ w http.ResponseWriter }

func (t timedWriter) Write(p []byte) (written int, err error) {
	control := http.NewResponseController(t.w)
	// A writer without deadlines has no reader to wait for.
	defer func() { _ = control.SetWriteDeadline(time.Time{}) }()
	for chunk := range slices.Chunk(p, 1<<20) {
		_ = control.SetWriteDeadline(time.Now().Add(downloadStall))
		n, err := t.w.Write(chunk)
		if written += n; err != nil {
			return written, err
		}
	}
	return written, nil
}
