package server_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/internal/app/apptest"
	"github.com/skillvet/skillvet/internal/format/sariftest"
)

func TestSARIFAndMarkdownFromTheAPI(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t, func(o *apptest.Options) { o.NoWorkers = true })
	const ref = "acme/notes@1"
	link := s.Admin.Upload(ref, apptest.Held()).ReportURL
	s.Admin.Get(apptest.API(ref) + "/report.sarif").Want(http.StatusConflict).WantText("still_pending")
	s.StartWorkers()

	reply := s.Admin.Get(apptest.API(ref) + "/report.sarif?wait=60s&root=skills/notes/").Want(http.StatusOK).WantText(`"verdict":"suspicious"`)
	before := sariftest.Check(t, []byte(reply.Body)).Results[0]
	if uri := *before.Locations[0].PhysicalLocation.ArtifactLocation.URI; uri != "skills/notes/SKILL.md" || len(before.Suppressions) > 0 {
		t.Errorf("the result is at %s, with the suppressions %v", uri, before.Suppressions)
	}
	s.Anonymous.Get(link+"/report.md").Want(http.StatusOK).WantText("### Review: `acme/notes@1`", "`SKILL.md:", apptest.Installer)

	s.Admin.Post(apptest.API(ref)+"/findings/"+s.Admin.Report(ref).Findings[0].ID+"/waiver", `{"reason": "Our own host."}`)
	reply = s.Anonymous.Get(link + "/report.sarif?root=skills/notes").Want(http.StatusOK).WantText(`"verdict":"clean"`)
	after := sariftest.Check(t, []byte(reply.Body)).Results[0]
	if len(after.Suppressions) != 1 || *after.Suppressions[0].Justification != "Our own host." ||
		after.PartialFingerprints["skillvet/v1"] != before.PartialFingerprints["skillvet/v1"] {
		t.Errorf("the waived result is %s", reply.Body)
	}

	s.Admin.Decide(ref, api.Revoke).Want(http.StatusOK)
	s.Anonymous.Get(link + "/report.sarif").WantText(`"verdict":"malicious"`)
	s.Anonymous.Get(link+"/report.md").WantText("### Block", "A moderator revoked")
}

func TestAVersionThatAModeratorApprovedNoLongerNeedsReview(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	const ref = "acme/notes@1"
	link := s.Admin.Publish(ref, apptest.Held()).ReportURL
	s.Admin.Decide(ref, api.Approve).Want(http.StatusOK)
	reply := s.Anonymous.Get(link + "/report.sarif").WantText(`"verdict":"clean"`)
	if result := sariftest.Check(t, []byte(reply.Body)).Results[0]; len(result.Suppressions) != 1 || !strings.HasSuffix(*result.Suppressions[0].Justification, "Read it.") {
		t.Errorf("the finding is not marked as accepted: %s", reply.Body)
	}
	s.Anonymous.Get(link + "/report.md").WantText("### Pass")
	for _, page := range []string{link, apptest.Page(ref) + "/review", "/skills/acme/notes/compare?to=1"} {
		if strings.Contains(s.Admin.Get(page).WantText("Accepted by a moderator").Body, "Needs review") {
			t.Errorf("%s says that it needs review", page)
		}
	}
}
