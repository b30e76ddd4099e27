package vetting_test

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"slices"
	"sync"
	"testing"

	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/internal/app/apptest"
	"github.com/skillvet/skillvet/internal/intake"
	"github.com/skillvet/skillvet/internal/vetting/lifecycle"
	"github.com/skillvet/skillvet/scanner/report"
)

func TestMain(m *testing.M) { os.Exit(apptest.Main(m)) }

// service is the real one, but a test can alter what the scanner says, as an upgrade of the rules would.
type service struct {
	*apptest.Service
	t       *testing.T
	scanner intake.Scanner
	mu      sync.Mutex
	alter   func(*report.Report)
}

func start(t *testing.T, adjust ...func(*apptest.Options)) *service {
	t.Parallel()
	s := &service{t: t}
	s.Service = apptest.Start(t, append(adjust, func(o *apptest.Options) {
		o.WrapScanner = func(real intake.Scanner) intake.Scanner {
			s.scanner = real
			return s
		}
	})...)
	return s
}

func noWorkers(o *apptest.Options) { o.NoWorkers = true }

func (s *service) Scan(ctx context.Context, archive []byte) (report.Report, error) {
	result, err := s.scanner.Scan(ctx, archive)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.alter != nil {
		s.alter(&result)
	}
	return result, err
}

// rules sets how later scans differ from the real ones; nil for not at all.
func (s *service) rules(alter func(*report.Report)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.alter = alter
}

func alsoFind(severity report.Severity) func(*report.Report) {
	return func(r *report.Report) {
		r.RuleSet = "upgraded"
		r.Findings = append(r.Findings, report.Finding{
			Rule: "newer-rule", Category: report.MaliciousCode, Severity: severity, Confidence: report.HighConfidence,
			Title: "Found by a newer rule", Location: report.Location{Path: "SKILL.md", Line: 1, EndLine: 1},
		})
	}
}

func regrade(severity report.Severity) func(*report.Report) {
	return func(r *report.Report) {
		for i := range r.Findings {
			r.Findings[i].Severity = severity
		}
	}
}

func findNothing(r *report.Report) { r.Findings = nil }

func crash(r *report.Report) { *r = report.Report{Failure: "it ran out of memory"} }

func (s *service) want(ref string, status lifecycle.Status) api.Report {
	s.t.Helper()
	got := s.Admin.Report(ref)
	if got.Status != status {
		s.t.Fatalf("%s is %s (%v %v), want %s", ref, got.Status, got.Holds, got.Reasons, status)
	}
	return got
}

// publish gives each version a file of its own, so that none is a copy of another.
func (s *service) publish(ref string, files apptest.Files, status lifecycle.Status) api.Report {
	s.t.Helper()
	s.Admin.Upload(ref, files.With("version.txt", ref))
	return s.want(ref, status)
}

func (s *service) decide(ref string, action api.Action) {
	s.t.Helper()
	s.Admin.Decide(ref, action).Want(http.StatusOK)
}

func (s *service) rescan(ref string, alter func(*report.Report), status lifecycle.Status) api.Report {
	s.t.Helper()
	s.rules(alter)
	defer s.rules(nil)
	s.Admin.Post(apptest.API(ref)+"/rescans", "").Want(http.StatusAccepted)
	return s.want(ref, status)
}

func findingPath(r api.Report, i int) string {
	return apptest.API(r.String()) + "/findings/" + r.Findings[i].ID
}

// waiveAll waives each finding that stops the version.
func (s *service) waiveAll(ref string) {
	s.t.Helper()
	r := s.Admin.Report(ref)
	for i, f := range r.Findings {
		if f.Stops() {
			s.Admin.Post(findingPath(r, i)+"/waiver", `{"reason": "Checked."}`).Want(http.StatusOK)
		}
	}
}

// list follows a list's cursor to its end.
func list[T any](c *apptest.Client, path string) (items []T) {
	for cursor := ""; ; {
		page := apptest.JSON[api.Page[T]](c.Get(path + "&cursor=" + cursor).Want(http.StatusOK))
		if items, cursor = append(items, page.Items...), page.Next; cursor == "" {
			return items
		}
	}
}

func (s *service) wantList(path string, want ...string) {
	s.t.Helper()
	var got []string
	for _, v := range list[api.Summary](s.Admin, path) {
		got = append(got, v.String())
	}
	if !slices.Equal(got, want) {
		s.t.Fatalf("%s lists %v, want %v", path, got, want)
	}
}

func (s *service) wantQueue(want ...string) {
	s.t.Helper()
	s.wantList("/api/v1/queue?limit=2", want...)
}

func (s *service) finishSweep() (latest api.Sweep) {
	s.t.Helper()
	apptest.Eventually(s.t, "the sweep", func() bool {
		latest = apptest.JSON[api.Page[api.Sweep]](s.Admin.Get("/api/v1/rescans")).Items[0]
		return latest.FinishedAt != nil
	})
	return latest
}

func severityPolicy(rule string, severity report.Severity) string {
	return fmt.Sprintf("rules:\n  %s: %s\n", rule, severity)
}

func (s *service) setPolicy(document string) {
	s.t.Helper()
	s.Admin.Put("/api/v1/policy", document).Want(http.StatusAccepted)
	s.finishSweep()
}
