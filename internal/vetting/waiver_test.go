package vetting_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/skillvet/skillvet/internal/app/apptest"
	"github.com/skillvet/skillvet/internal/vetting/history"
	"github.com/skillvet/skillvet/internal/vetting/lifecycle"
	"github.com/skillvet/skillvet/scanner/report"
)

func installing(preface, command string) apptest.Files {
	return apptest.Skill(preface + "\n\n## Install\n\n" + apptest.Fence(command))
}

func TestAWaiverFollowsItsFindingUntilTheEvidenceChanges(t *testing.T) {
	s := start(t)
	s.publish("acme/notes@1", installing("Short.", apptest.Installer), lifecycle.Held)
	s.publish("acme/notes@2", installing("A little\n\nlonger.", apptest.Installer), lifecycle.Held)
	s.waiveAll("acme/notes@2")
	s.want("acme/notes@1", lifecycle.Approved)
	s.rescan("acme/notes@2", nil, lifecycle.Approved)

	moved := s.publish("acme/notes@3", installing(strings.Repeat("More.\n\n", 9), apptest.Installer), lifecycle.Approved).Findings[0]
	if !moved.Waived || moved.History != history.Unchanged || moved.EvidenceChanged || moved.Waiver.Reason != "Checked." {
		t.Errorf("the moved finding is %s, waived %t by %+v", moved.History, moved.Waived, moved.Waiver)
	}
	if edited := s.publish("acme/notes@4", installing("Short.", "cd /tmp\n"+apptest.Installer), lifecycle.Held).Findings[0]; edited.History != history.Unchanged || !edited.EvidenceChanged {
		t.Errorf("with a line added beside it, the finding is %s and evidence_changed %t", edited.History, edited.EvidenceChanged)
	}
	rehosted := s.publish("acme/notes@5", installing("Short.", strings.Replace(apptest.Installer, "get.", "elsewhere.", 1)), lifecycle.Held)
	if got := rehosted.Findings[0].History; got != history.New {
		t.Errorf("with another host, the finding is %s", got)
	}
	s.publish("acme/other@1", installing("Short.", apptest.Installer), lifecycle.Held)
	s.Admin.Get("/api/v1/overview").WantText(`"most_waived":[{"label":"` + moved.Rule + `","count":1}]`)
}

func TestWhenAWaiverEndsTheVersionStaysApprovedAndJoinsTheQueue(t *testing.T) {
	s := start(t)
	withdrawn := s.publish("acme/withdrawn@1", apptest.Held(), lifecycle.Held)
	expired := s.publish("acme/expired@1", apptest.Held(), lifecycle.Held)
	s.publish("acme/raised@1", apptest.Held(), lifecycle.Held)
	s.Admin.Post(findingPath(expired, 0)+"/waiver", `{"reason": "For now.", "expires_in_days": -1}`).Want(http.StatusUnprocessableEntity)
	s.Admin.Post(findingPath(expired, 0)+"/waiver", `{"reason": "For now.", "expires_in_days": 30}`).Want(http.StatusOK)
	s.Admin.Post(findingPath(expired, 0)+"/waiver", `{"reason": "Again."}`).Want(http.StatusConflict)
	s.waiveAll("acme/withdrawn@1")
	s.waiveAll("acme/raised@1")
	s.wantQueue()

	s.Admin.Delete(findingPath(withdrawn, 0) + "/waiver").Want(http.StatusOK)
	if _, err := s.Pool.Exec(t.Context(), "UPDATE waivers SET expires_at = now() WHERE expires_at IS NOT NULL"); err != nil {
		t.Fatal(err)
	}
	if err := s.Moderation.ExpireWaivers(t.Context()); err != nil {
		t.Fatal(err)
	}
	s.wantQueue("acme/withdrawn@1", "acme/expired@1")
	s.wantList("/api/v1/queue?q=waiver+ended", "acme/withdrawn@1", "acme/expired@1")
	if page := s.Admin.Get(apptest.Page("acme/withdrawn@1") + "/review").WantText("Waiver ended").Body; strings.Contains(page, "New finding") {
		t.Error("the finding is called new")
	}
	s.publish("acme/expired@2", apptest.Held(), lifecycle.Held)

	s.setPolicy(severityPolicy(withdrawn.Findings[0].Rule, report.Critical))
	if got := s.want("acme/raised@1", lifecycle.Approved); !got.Flagged || got.Findings[0].Waived {
		t.Errorf("the waiver outlived a rise in severity: %+v", got.Summary)
	}
}
