package vetting_test

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"testing"

	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/internal/app/apptest"
	"github.com/skillvet/skillvet/internal/vetting/lifecycle"
	"github.com/skillvet/skillvet/scanner/report"
)

func (s *service) preview(document string) api.PolicyPreview {
	s.t.Helper()
	return apptest.JSON[api.PolicyPreview](s.Admin.Post("/api/v1/policy/preview?limit=1", document).Want(http.StatusOK))
}

func TestSettingAPolicyBackRevokesWhatOnlyItReleased(t *testing.T) {
	s := start(t)
	lenient := apptest.Encode(t, apptest.Regrading(s.publish("acme/released@1", apptest.Blocked(), lifecycle.Rejected), report.Low))
	s.publish("acme/upheld@1", apptest.Blocked(), lifecycle.Rejected)
	s.publish("acme/waived@1", apptest.Blocked(), lifecycle.Rejected)
	s.waiveAll("acme/waived@1")
	s.publish("acme/rescanned@1", apptest.Clean(), lifecycle.Approved)
	if got := s.preview(lenient); *got.Totals != (api.PolicyTotals{Affected: 2, ReleasedRejected: 2, Complete: true}) || len(got.Items) != 1 || got.Next == "" {
		t.Errorf("the preview has %d items and the totals %+v", len(got.Items), *got.Totals)
	}
	s.setPolicy(lenient)
	s.publish("acme/meanwhile@1", apptest.Blocked(), lifecycle.Approved)
	s.decide("acme/upheld@1", api.Uphold)
	blocked := s.Admin.Report("acme/released@1").Findings
	s.rescan("acme/rescanned@1", func(r *report.Report) {
		for _, f := range blocked {
			f.Severity = cmp.Or(f.ScannerSeverity, f.Severity)
			r.Findings = append(r.Findings, f.Finding)
		}
	}, lifecycle.Approved)

	if got := *s.preview("{}").Totals; got.Revoked != 3 {
		t.Errorf("the preview has the totals %+v", got)
	}
	s.setPolicy("{}")
	s.Registry.Want("acme/released@1", "version.rejected", "version.approved", "version.revoked")
	s.Registry.Want("acme/meanwhile@1", "version.approved", "version.revoked")
	s.Registry.Want("acme/rescanned@1", "version.approved", "version.revoked")
	s.Admin.Get(apptest.Page("acme/released@1")).WantText("Revoked by a policy change")
	s.want("acme/upheld@1", lifecycle.Approved)
	s.want("acme/waived@1", lifecycle.Approved)

	// Only a moderator lifts a revocation.
	s.setPolicy(lenient)
	s.want("acme/released@1", lifecycle.Revoked)
}

func TestSettingAPolicyBackRejectsWhatItHadOnlyHeld(t *testing.T) {
	s := start(t)
	s.publish("acme/notes@1", apptest.Blocked(), lifecycle.Rejected)
	s.setPolicy("block_at: never")
	s.setPolicy("{}")
	s.Registry.Want("acme/notes@1", "version.rejected", "version.held", "version.rejected")
}

func TestAStricterPolicyRevokesOnlyWhatAPolicyReleased(t *testing.T) {
	s := start(t)
	const strict = "review_at: medium\nblock_at: medium"
	s.rules(alsoFind(report.Medium))
	s.publish("acme/older@1", apptest.Clean(), lifecycle.Approved)
	s.rules(nil)
	s.publish("acme/held@1", apptest.Held(), lifecycle.Held)
	s.publish("acme/flagged@1", apptest.Clean(), lifecycle.Approved)
	s.rescan("acme/flagged@1", alsoFind(report.High), lifecycle.Approved)
	if got := *s.preview(strict).Totals; got != (api.PolicyTotals{Affected: 3, Queued: 1, RejectedByRescan: 1, RevokedByRescan: 1, Complete: true}) {
		t.Errorf("the preview has the totals %+v", got)
	}
	s.Admin.Form("/policy/preview", url.Values{"document": {strict}}).WantText("would also reject 1 held version and revoke 1 approved version")
	s.setPolicy(strict)
	if got := s.rescan("acme/older@1", alsoFind(report.Medium), lifecycle.Approved); got.FlagReason != "Policy changed since approval" {
		t.Errorf("the older version is flagged for %q", got.FlagReason)
	}
	s.want("acme/held@1", lifecycle.Held)
	s.want("acme/flagged@1", lifecycle.Approved)
	s.rescan("acme/held@1", nil, lifecycle.Rejected)
	s.rescan("acme/flagged@1", alsoFind(report.High), lifecycle.Revoked)

	s.rules(alsoFind(report.Medium))
	s.publish("acme/newer@1", apptest.Clean(), lifecycle.Rejected)
	s.setPolicy("{}")
	s.setPolicy(strict)
	s.Registry.Want("acme/newer@1", "version.rejected", "version.approved", "version.revoked")
}

func TestThePolicyHasAHistory(t *testing.T) {
	s := start(t)
	s.Admin.Put("/api/v1/policy?reason=Too+noisy", severityPolicy("remote-execution", report.Low)).Want(http.StatusAccepted)
	s.setPolicy("block_at: never")
	revisions := list[api.PolicyRevision](s.Admin, "/api/v1/policy/history?limit=1")
	var got []string
	for _, r := range revisions {
		got = append(got, fmt.Sprint(r.Revision, " ", r.By, " ", r.Reason, " ", r.Changes))
	}
	want := []string{
		"3 admin token  [block_at: critical → never rules.remote-execution: low → default]",
		"2 admin token Too noisy [rules.remote-execution: default → low]",
		"1   []",
	}
	if !slices.Equal(got, want) {
		t.Fatalf("the history is %q, want %q", got, want)
	}

	earlier := apptest.Encode(t, revisions[1].Policy)
	if preview := s.preview(earlier); preview.Revision != 3 || len(preview.Changes) != 2 {
		t.Errorf("the preview is against revision %d, with the changes %v", preview.Revision, preview.Changes)
	}
	s.Admin.Put("/api/v1/policy?revision=3", earlier).Want(http.StatusAccepted)
	s.Admin.Get("/api/v1/policy").WantText(`"remote-execution":"low"`, `"block_at":"critical"`)
}

func TestARuleThatWasFoldedIntoAFindingIsPreviewedShownAndLogged(t *testing.T) {
	s := start(t)
	const folded = "unbounded-schedule"
	s.rules(func(r *report.Report) {
		alsoFind(report.Medium)(r)
		r.Findings[len(r.Findings)-1].Also = []report.Match{{Rule: folded, Severity: report.Low, Confidence: report.HighConfidence}}
	})
	s.publish("acme/notes@1", apptest.Clean(), lifecycle.Approved)
	if got := *s.preview(severityPolicy(folded, report.High)).Totals; got.Queued != 1 {
		t.Errorf("the preview has the totals %+v", got)
	}
	s.Admin.Get(apptest.Page("acme/notes@1")).WantText(`href="/rules/` + folded + `"`)
	s.Admin.Get("/api/v1/audit?q=" + folded).WantText("version.approved")
}
