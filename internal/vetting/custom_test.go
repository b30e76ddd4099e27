package vetting_test

import (
	"fmt"
	"net/http"
	"slices"
	"testing"

	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/internal/app/apptest"
	"github.com/skillvet/skillvet/internal/vetting/lifecycle"
	"github.com/skillvet/skillvet/scanner/report"
)

func hostRule(severity report.Severity) string {
	return fmt.Sprintf(`custom_rules:
  - name: outside-host
    severity: %s
    when: any(capabilities, .kind == "host") && front_matter.description != ""
    message: Use <our> gateway.
`, severity)
}

func contacting(hosts ...string) apptest.Files {
	var script string
	for _, host := range hosts {
		script += "curl https://" + host + ".example.invalid/notes\n"
	}
	return apptest.Skill("Run `sh get.sh`.").With("get.sh", script)
}

func TestACustomRuleIsAPolicyChangeLikeAnyOther(t *testing.T) {
	s := start(t)
	s.publish("acme/plain@1", apptest.Clean(), lifecycle.Approved)
	s.publish("acme/old@1", contacting("a"), lifecycle.Approved)
	s.Admin.Put("/api/v1/policy", "custom_rules: [{name: a, severity: high, message: m, when: hosts}]").Want(http.StatusUnprocessableEntity).WantText("unknown name hosts")

	preview := apptest.JSON[api.PolicyPreview](s.Admin.Post("/api/v1/policy/preview", hostRule(report.Critical)).Want(http.StatusOK))
	if len(preview.Items) != 1 || preview.Items[0].NewVerdict != report.Block || preview.Items[0].NewStatus != lifecycle.Approved || !preview.Items[0].NewQueued ||
		!slices.Equal(preview.CustomRules, []api.CustomRuleTotal{{Name: "outside-host", Matched: 1}}) || len(s.Admin.Report("acme/old@1").Findings) != 0 {
		t.Fatalf("got %+v and %+v", preview.Items, preview.Totals)
	}

	// Neither a new rule nor a graver one revokes, and neither needs a scan.
	s.rules(crash)
	for _, severity := range []report.Severity{report.Medium, report.Critical} {
		s.setPolicy(hostRule(severity))
		if r := s.want("acme/old@1", lifecycle.Approved); r.Findings[0].Severity != severity || r.Flagged != (severity == report.Critical) || len(r.Scans) != 1 {
			t.Fatalf("at %s: %+v", severity, r)
		}
	}
	s.rules(nil)
	s.rescan("acme/old@1", nil, lifecycle.Approved)
	s.Admin.Get("/api/v1/audit?q=outside-host").WantText("policy.changed", "custom_rules.outside-host.severity: medium → critical", "version.flagged")
	s.publish("acme/new@1", contacting("b"), lifecycle.Rejected)
	s.Admin.Post("/api/v1/checks", string(contacting("b").Zip())).WantText(`"verdict":"block"`, "outside-host")

	s.setPolicy("{}")
	s.wantQueue()
	if r := s.want("acme/new@1", lifecycle.Approved); len(r.Findings) != 0 {
		t.Errorf("the removed rule left %+v", r.Findings)
	}
	s.setPolicy(hostRule(report.Critical))
	s.Registry.Want("acme/new@1", "version.rejected", "version.approved", "version.revoked")
	s.Registry.Want("acme/old@1", "version.approved")
}

func TestAWaiverOfACustomRuleCoversOnlyWhatItMatched(t *testing.T) {
	s := start(t)
	s.setPolicy(hostRule(report.High))
	s.publish("acme/notes@1", contacting("a"), lifecycle.Held)
	s.Admin.Get(apptest.Page("acme/notes@1")).WantText("Use &lt;our&gt; gateway", "Custom rule outside-host")
	s.waiveAll("acme/notes@1")
	s.want("acme/notes@1", lifecycle.Approved)
	s.publish("acme/notes@2", contacting("a"), lifecycle.Approved)
	s.publish("acme/notes@3", contacting("a", "b"), lifecycle.Held)
}

func TestAModeratorsApprovalOutlastsAnUnrelatedPolicyChange(t *testing.T) {
	s := start(t)
	s.publish("acme/notes@1", contacting("a"), lifecycle.Approved)
	s.setPolicy(hostRule(report.High))
	s.wantQueue("acme/notes@1")
	s.decide("acme/notes@1", api.Uphold)
	s.setPolicy("block_at: never\n" + hostRule(report.High))
	s.wantQueue()
}
