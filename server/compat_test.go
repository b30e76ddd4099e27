package server_test

import (
	"bytes"
	"context"
	"log/slog"
	"mime/multipart"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/internal/app/apptest"
	"github.com/skillvet/skillvet/internal/format/skillhub"
	"github.com/skillvet/skillvet/internal/intake"
	"github.com/skillvet/skillvet/internal/vetting"
	"github.com/skillvet/skillvet/scanner/report"
)

// scanAsSkillHub sends what SkillHub sends: options in the query, one part, and no credential.
func scanAsSkillHub(s *apptest.Service, token string, archive []byte) apptest.Response {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	// Writes to a buffer do not fail. Cisco's own clients send options as fields.
	_ = form.WriteField("use_llm", "false")
	part, _ := form.CreateFormFile("file", "42-abc.zip")
	_, _ = part.Write(archive)
	_ = form.Close()
	path := "/compat/" + token + "/scan-upload?use_behavioral=true&use_llm=false&llm_provider=anthropic&enable_meta=false"
	return s.Anonymous.Send(http.MethodPost, path, body.String(), http.Header{"Content-Type": {form.FormDataContentType()}})
}

func wantCompat(t *testing.T, reply apptest.Response, safe bool, severity string) skillhub.Result {
	t.Helper()
	result := apptest.JSON[skillhub.Result](reply.Want(http.StatusOK))
	if result.Safe != safe || result.MaxSeverity != severity || result.FindingsCount != len(result.Findings) || !safe && len(result.Findings) == 0 {
		t.Errorf("want is_safe %t with %s, got %s", safe, severity, reply.Body)
	}
	reply.WantText(`"scan_id":"`, `"skill_name":"`, `"is_safe":`, `"max_severity":"`, `"findings_count":`, `"findings":[`, `"scan_duration_seconds":`, `"timestamp":"`)
	return result
}

func TestSkillHubIsToldSafeOnlyOnAPass(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	token := s.RegistryToken(account.Compat).Token
	s.Anonymous.Get("/compat/"+token+"/health").Want(http.StatusOK).WantText(`"status":"healthy"`, `"analyzers_available":["skillvet"]`)

	clean := wantCompat(t, scanAsSkillHub(s, token, apptest.Clean().Zip()), true, "SAFE")
	wantCompat(t, scanAsSkillHub(s, token, apptest.Blocked().Zip()), false, "CRITICAL")
	reply := scanAsSkillHub(s, token, apptest.Held().Zip())
	held := wantCompat(t, reply, false, "HIGH")
	reply.WantText(`"skill_name":"notes"`, `"rule_id":"remote-execution"`, `"severity":"HIGH"`, `"category":"supply_chain_attack"`,
		`"file_path":"SKILL.md"`, `"line_number":11`, `"snippet":"`, `"remediation":"`, `"analyzer":"skillvet"`, `"metadata":{`)
	wantCompat(t, scanAsSkillHub(s, token, apptest.Files{"README.md": "text"}.Zip()).WantText("There is no SKILL.md"), false, "HIGH")

	// The scans are stored, and the same bytes find the same version.
	stored := func(result skillhub.Result) string { return vetting.UnnamedPublisher + "/" + result.ScanID + "@1" }
	s.Admin.Decide(stored(held), api.Approve).Want(http.StatusOK)
	wantCompat(t, scanAsSkillHub(s, token, apptest.Held().Zip()), false, "HIGH")
	s.Admin.Decide(stored(clean), api.Revoke).Want(http.StatusOK)
	wantCompat(t, scanAsSkillHub(s, token, apptest.Clean().Zip()).WantText("A moderator revoked"), false, "CRITICAL")
	repacked := apptest.Files{"notes/SKILL.md": apptest.Clean()["SKILL.md"]}
	wantCompat(t, scanAsSkillHub(s, token, repacked.Zip()).WantText("same as those"), false, "HIGH")
}

type unfinishedScanner struct{}

func (unfinishedScanner) Scan(context.Context, []byte) (report.Report, error) {
	return report.Report{Failure: "the parser ran out of memory"}, nil
}

func TestSkillHubIsNotToldSafeAfterAFailedScanOrOverTheLimit(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t, func(o *apptest.Options) {
		o.WrapScanner = func(intake.Scanner) intake.Scanner { return unfinishedScanner{} }
		o.Scan.Limits.UploadBytes = 4096
	})
	wantCompat(t, scanAsSkillHub(s, s.Admin.Token, apptest.Clean().Zip()).WantText("out of memory"), false, "HIGH")
	for _, size := range []int{5000, 100_000} {
		wantCompat(t, scanAsSkillHub(s, s.Admin.Token, make([]byte, size)).WantText("archive_too_large"), false, "HIGH")
	}
}

func TestACompatTokenDoesNothingElseAndIsNotLogged(t *testing.T) {
	t.Parallel()
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = log.Close() })
	s := apptest.Start(t, func(o *apptest.Options) {
		o.Logger = slog.New(slog.NewTextHandler(log, &slog.HandlerOptions{Level: slog.LevelDebug}))
	})
	bearer, uploader := s.RegistryToken(account.Compat), s.RegistryToken(account.Read, account.Upload)
	result := wantCompat(t, scanAsSkillHub(s, bearer.Token, apptest.Clean().Zip()), true, "SAFE")
	bearer.Get(apptest.API(vetting.UnnamedPublisher + "/" + result.ScanID + "@1")).Want(http.StatusForbidden)
	bearer.Put(apptest.API("acme/notes@1"), "text").Want(http.StatusForbidden)
	bearer.Get("/api/v1/events").Want(http.StatusForbidden)

	scanAsSkillHub(s, uploader.Token, apptest.Clean().Zip()).Want(http.StatusForbidden).WantText(`"detail":`)
	s.Admin.Get("/compat/wrong/health").Want(http.StatusUnauthorized).WantText(`"detail":`)
	s.Anonymous.Post("/compat/"+bearer.Token+"/scan", `{"skill_directory": "/srv"}`).Want(http.StatusNotFound).WantText(`"detail":`)

	logged, err := os.ReadFile(log.Name())
	if text := string(logged); err != nil || !strings.Contains(text, "/scan-upload") || strings.Contains(text, bearer.Token) || strings.Contains(text, uploader.Token) {
		t.Errorf("the log (%v) is:\n%s", err, text)
	}
}
