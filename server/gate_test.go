package server_test

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"testing"

	"github.com/skillvet/skillvet/internal/app/apptest"
	"github.com/skillvet/skillvet/internal/vetting/lifecycle"
	"github.com/skillvet/skillvet/scanner/report"
)

func TestAnUploadEndsInAStatusAndASignedWebhook(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	s.Anonymous.Get("/readyz").Want(http.StatusOK)
	for ref, tc := range map[string]struct {
		files   apptest.Files
		verdict report.Verdict
		status  lifecycle.Status
	}{
		"acme/clean@1":   {apptest.Clean(), report.Pass, lifecycle.Approved},
		"acme/held@1":    {apptest.Held(), report.Review, lifecycle.Held},
		"acme/binary@1":  {apptest.Clean().With("tool", "\x7fELF\x02\x01\x01\x00\x00\x00\x00\x00\x00\x00\x00\x00\x02\x00>\x00"), report.Review, lifecycle.Held},
		"acme/blocked@1": {apptest.Blocked(), report.Block, lifecycle.Rejected},
	} {
		got := s.Admin.Publish(ref, tc.files)
		digest := fmt.Sprintf("sha256:%x", sha256.Sum256(tc.files.Zip()))
		if got.Status != tc.status || got.Verdict != tc.verdict || got.Digest != digest {
			t.Fatalf("%s is %s (%s) with digest %s, want %s (%s) with %s", ref, got.Status, got.Verdict, got.Digest, tc.status, tc.verdict, digest)
		}
		sent := s.Registry.Want(ref, "version."+string(tc.status))[0].Data
		if sent.Digest != digest || sent.ReportURL != got.ReportURL || sent.Sequence != 1 || sent.Status != tc.status {
			t.Errorf("%s: the webhook says %+v, but the API %+v", ref, sent, got.Summary)
		}
	}
}
