package vetting_test

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/internal/app/apptest"
	"github.com/skillvet/skillvet/internal/intake"
	"github.com/skillvet/skillvet/internal/vetting/lifecycle"
	"github.com/skillvet/skillvet/scanner/policy"
	"github.com/skillvet/skillvet/scanner/report"
)

func TestRescanningEverything(t *testing.T) {
	s := start(t)
	first := s.publish("acme/approved@1", apptest.Clean(), lifecycle.Approved)
	s.publish("acme/held@1", apptest.Held(), lifecycle.Held)
	s.publish("acme/rejected@1", apptest.Blocked(), lifecycle.Rejected)
	s.rules(alsoFind(report.Critical))
	s.Admin.Post("/api/v1/rescans", "").Want(http.StatusAccepted)
	if sweep := s.finishSweep(); sweep.Total != 3 || sweep.Done != 3 || sweep.Changed != 2 || sweep.Failed != 0 {
		t.Errorf("the sweep ended as %+v", sweep)
	}
	s.Registry.Want("acme/approved@1", "version.approved", "version.revoked")
	s.Registry.Want("acme/held@1", "version.held", "version.rejected")
	s.Admin.Get(fmt.Sprintf("%s/scans/%d", apptest.API("acme/approved@1"), first.Scans[0].ID)).WantText(`"verdict":"pass"`, first.RuleSet)
	s.Admin.Get(fmt.Sprintf("%s/scans/%d", apptest.API("acme/held@1"), first.Scans[0].ID)).Want(http.StatusNotFound)
}

// stallOnce keeps one scan waiting, once it is armed, until resume is closed.
type stallOnce struct {
	intake.Scanner
	armed  atomic.Bool
	resume chan struct{}
}

func (s *stallOnce) Scan(ctx context.Context, archive []byte) (report.Report, error) {
	if s.armed.CompareAndSwap(true, false) {
		select {
		case <-s.resume:
		case <-ctx.Done():
		}
	}
	return s.Scanner.Scan(ctx, archive)
}

func TestARescanOfEverythingDelaysNoUploadAndCanBeStopped(t *testing.T) {
	s := start(t, func(o *apptest.Options) { o.Scan.Size = 1 })
	stall := &stallOnce{Scanner: s.scanner, resume: make(chan struct{})}
	s.scanner = stall
	s.publish("acme/first@1", apptest.Clean(), lifecycle.Approved)
	s.publish("acme/second@1", apptest.Clean(), lifecycle.Approved)

	stall.armed.Store(true)
	s.Admin.Post("/api/v1/rescans", "").Want(http.StatusAccepted)
	apptest.Eventually(t, "the sweep to start", func() bool { return !stall.armed.Load() })
	s.publish("acme/new@1", apptest.Clean(), lifecycle.Approved)
	s.Admin.Post("/api/v1/rescans", "").Want(http.StatusConflict)

	s.Admin.Delete("/api/v1/rescans").Want(http.StatusNoContent)
	close(stall.resume)
	if sweep := s.finishSweep(); !sweep.Cancelled || len(s.Admin.Report("acme/second@1").Scans) != 1 {
		t.Errorf("the sweep went on: %+v", sweep)
	}
}

func TestAPreviewShowsWhatAPolicyThenDoes(t *testing.T) {
	s := start(t)
	rule := s.publish("acme/held@1", apptest.Held(), lifecycle.Held).Findings[0].Rule
	s.publish("acme/refused@1", apptest.Held(), lifecycle.Held)
	s.decide("acme/refused@1", api.Reject)
	s.publish("acme/blocked@1", apptest.Blocked(), lifecycle.Rejected)
	s.publish("acme/clean@1", apptest.Clean(), lifecycle.Approved)
	s.rules(alsoFind(report.Medium))
	s.publish("acme/warned@1", apptest.Clean(), lifecycle.Approved)
	s.rules(nil)

	document := "review_at: medium\nblock_at: never\n" + severityPolicy(rule, report.Low)
	var effects []api.Effect
	for cursor := ""; ; {
		page := apptest.JSON[api.Page[api.Effect]](s.Admin.Post("/api/v1/policy/preview?limit=3&cursor="+cursor, document).Want(http.StatusOK))
		if effects, cursor = append(effects, page.Items...), page.Next; cursor == "" {
			break
		}
	}
	var previewed []string
	for _, e := range effects {
		previewed = append(previewed, fmt.Sprint(e.Name, " ", e.NewStatus, " ", e.NewQueued))
	}
	if want := []string{"warned approved true", "blocked held true", "refused rejected false", "held approved false"}; !slices.Equal(previewed, want) {
		t.Fatalf("the preview is %q, want %q", previewed, want)
	}
	s.want("acme/held@1", lifecycle.Held)

	s.setPolicy(document)
	for _, e := range effects {
		if got := s.want(e.String(), e.NewStatus); got.Verdict != e.NewVerdict || (got.QueuedAt != nil) != e.NewQueued {
			t.Errorf("%s became %+v, but the preview said %+v", e.Ref, got.Summary, e)
		}
	}
	if f := s.publish("acme/later@1", apptest.Held(), lifecycle.Approved).Findings[0]; f.Severity != report.Low || f.ScannerSeverity != report.High {
		t.Errorf("the finding is %s, and %s by the scanner", f.Severity, f.ScannerSeverity)
	}
	if p, err := policy.Parse([]byte(s.Admin.Get("/api/v1/policy").Body)); err != nil || p.Rules[rule] != report.Low {
		t.Errorf("the command line would read the service's policy as %+v, %v", p, err)
	}
	s.Admin.Put("/api/v1/policy", "review_from: low").Want(http.StatusUnprocessableEntity).WantText("review_from")
}
