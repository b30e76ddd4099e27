package jobs_test

import (
	"net/http"
	"path"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/internal/app/apptest"
	"github.com/skillvet/skillvet/internal/llmreview/llmtest"
	"github.com/skillvet/skillvet/internal/osv/osvtest"
	"github.com/skillvet/skillvet/internal/postgres/pgtest"
	"github.com/skillvet/skillvet/internal/queue"
	"github.com/skillvet/skillvet/internal/store"
	"github.com/skillvet/skillvet/internal/vetting/lifecycle"
)

var (
	stealer = osvtest.Advisory{ID: "MAL-2026-1", Summary: "Malicious code in <stealer>", Ecosystem: "PyPI", Name: "stealer"}
	flaw    = osvtest.Advisory{ID: "GHSA-aaaa", Ecosystem: "PyPI", Name: "parser", Versions: []string{"2.0"}, Events: `{"introduced": "0"}, {"fixed": "2.1"}`}
)

type osvService struct {
	*apptest.Service
	t   *testing.T
	osv *osvtest.Server
}

func startWithOSV(t *testing.T, advisories ...osvtest.Advisory) osvService {
	t.Parallel()
	server := osvtest.Start(t, advisories...)
	return osvService{apptest.Start(t, func(o *apptest.Options) { o.OSVURL = server.URL }), t, server}
}

func requiring(requirements string) apptest.Files {
	return apptest.Clean().With("requirements.txt", requirements)
}

// want checks a version's status and the rules of its findings from OSV.
func (s osvService) want(ref string, status lifecycle.Status, rules ...string) api.Report {
	s.t.Helper()
	r := s.Admin.Report(ref)
	var got []string
	for _, f := range r.Findings {
		if f.Step == "osv" {
			got = append(got, f.Rule)
		}
	}
	if r.Status != status || !slices.Equal(got, rules) {
		s.t.Fatalf("%s is %s with %v, want %s with %v", ref, r.Status, got, status, rules)
	}
	return r
}

// later moves the stored times back, and runs the periodic job until no version is due.
func (s osvService) later(interval string) {
	s.t.Helper()
	const ages = `WITH answers AS (UPDATE osv_answers SET checked_at = checked_at - $1::interval)
		UPDATE dependency_checks SET due_at = due_at - $1::interval, checked_at = checked_at - $1::interval`
	if _, err := s.Pool.Exec(s.t.Context(), ages, interval); err != nil {
		s.t.Fatal(err)
	}
	apptest.Eventually(s.t, "the checks that are due", func() bool {
		due, err := store.New(s.Pool).ListDueForOSV(s.t.Context(), "osv", 1)
		if err == nil && len(due) > 0 {
			_, err = s.Vetting.Jobs.Insert(s.t.Context(), queue.RecheckPackages{}, nil)
		}
		if err != nil {
			s.t.Fatal(err)
		}
		return len(due) == 0
	})
}

func TestAMaliciousPackageIsNeverApprovedAndAVulnerableOneIsAWarning(t *testing.T) {
	s := startWithOSV(t, stealer, flaw)
	s.Admin.Upload("acme/bad@1", requiring("stealer"))
	s.want("acme/bad@1", lifecycle.Rejected, "malicious-package")
	s.Registry.Want("acme/bad@1", "version.rejected")

	s.Admin.Upload("acme/old@1", requiring("parser==2.0"))
	r := s.want("acme/old@1", lifecycle.Approved, "vulnerable-package")
	if f := r.Findings[0]; r.Counts.Warnings != 1 || !strings.Contains(f.Analysis, "GHSA-aaaa") || !strings.Contains(f.Remediation[0], "2.1") ||
		r.DependencyCheck.State != api.CheckDone || len(r.Scans) != 1 {
		t.Errorf("got %+v", r)
	}
	s.Admin.Get("/api/v1/audit?q=packages.checked").WantText("stealer is known to be malicious", "parser 2.0 has a known vulnerability")
	s.Admin.Get(apptest.API("acme/old@1")+"/dependencies").WantText(`"purl":"pkg:pypi/parser@2.0"`, `"fixed_version":"2.1"`)
	s.Anonymous.Get("/api/v1/r/"+path.Base(r.ReportURL)+"/report.cdx.json").WantText(`"purl":"pkg:pypi/parser@2.0"`, `"id":"GHSA-aaaa"`)

	s.osv.Requests()
	s.Admin.Upload("acme/old@2", requiring("parser==2.0\nstealer"))
	s.want("acme/old@2", lifecycle.Rejected, "malicious-package", "vulnerable-package")
	s.Admin.Post(apptest.API("acme/old@2")+"/rescans", "").Want(http.StatusAccepted)
	s.want("acme/old@2", lifecycle.Rejected, "malicious-package", "vulnerable-package")
	s.Admin.Publish("acme/none@1", apptest.Clean())
	if requests := s.osv.Requests(); len(requests) != 0 {
		t.Errorf("cached packages were asked about again: %q", requests)
	}

	s.Admin.Upload("acme/old@3", requiring("parser==2.1"))
	if fixed := s.want("acme/old@3", lifecycle.Approved).Fixed; !slices.ContainsFunc(fixed, func(f api.Finding) bool { return f.Rule == "vulnerable-package" }) {
		t.Errorf("the upgrade fixed %+v", fixed)
	}
}

func TestApprovedVersionsAreCheckedAgainDaily(t *testing.T) {
	s := startWithOSV(t)
	s.Admin.Publish("acme/bad@1", requiring("stealer==1.0"))
	s.Admin.Publish("acme/old@1", requiring("parser==2.0"))
	s.osv.Publish(stealer, flaw)
	s.later("23 hours")
	s.want("acme/bad@1", lifecycle.Approved)
	s.osv.Requests()

	s.later("61 minutes")
	s.want("acme/bad@1", lifecycle.Revoked, "malicious-package")
	if r, requests := s.want("acme/old@1", lifecycle.Approved, "vulnerable-package"), s.osv.Requests(); r.Flagged || len(requests) != 3 {
		t.Errorf("flagged: %v; want one batch and two advisories, got %q", r.Flagged, requests)
	}
	s.later("25 hours")
	if r := s.want("acme/old@1", lifecycle.Approved, "vulnerable-package"); len(r.Amendments) != 1 {
		t.Errorf("the same answer made %d amendments", len(r.Amendments))
	}

	withdrawn := stealer
	withdrawn.Withdrawn = true
	s.osv.Publish(withdrawn)
	s.later("25 hours")
	s.Registry.Want("acme/bad@1", "version.approved", "version.revoked", "version.approved")
}

func TestAnOutageIsNotChecked(t *testing.T) {
	s := startWithOSV(t, stealer, flaw)
	s.Admin.Publish("acme/old@1", requiring("parser==2.0"))
	s.osv.Intercept(osvtest.Down)
	s.later("25 hours")
	r := s.want("acme/old@1", lifecycle.Approved, "vulnerable-package")
	if check := r.DependencyCheck; r.Flagged || check.State != api.CheckFailed || check.CheckedAt == nil {
		t.Errorf("got %+v", check)
	}

	s.Admin.Upload("acme/bad@1", requiring("stealer"))
	s.Admin.Upload("acme/fine@1", requiring("parser==2.1"))
	s.want("acme/bad@1", lifecycle.Held, "unchecked-packages")
	s.want("acme/fine@1", lifecycle.Held, "unchecked-packages")
	s.Admin.Get(apptest.Page("acme/fine@1")).WantText("Not checked", "status 503")
	s.Admin.Get(apptest.API("acme/fine@1") + "/dependencies").WantText(`"state":"not_checked"`)
	s.Admin.Get("/api/v1/audit?q=packages.not_checked").WantText("acme/fine@1", "status 503")
	s.later("2 minutes")
	if r := s.want("acme/fine@1", lifecycle.Held, "unchecked-packages"); len(r.Amendments) != 1 {
		t.Errorf("a further failure made %d amendments", len(r.Amendments))
	}

	s.osv.Intercept(nil)
	s.later("31 minutes")
	s.Registry.Want("acme/bad@1", "version.held", "version.rejected")
	s.Registry.Want("acme/fine@1", "version.held", "version.approved")
	if check := s.want("acme/old@1", lifecycle.Approved, "vulnerable-package").DependencyCheck; check.State != api.CheckDone {
		t.Errorf("got %+v", check)
	}
}

func TestAPolicyMayPublishDuringAnOutage(t *testing.T) {
	s := startWithOSV(t, stealer)
	s.Admin.Put("/api/v1/policy", "rules: {unchecked-packages: medium}").Want(http.StatusAccepted)
	s.osv.Intercept(osvtest.Down)
	s.Admin.Upload("acme/bad@1", requiring("stealer"))
	s.want("acme/bad@1", lifecycle.Approved, "unchecked-packages")
	s.osv.Intercept(nil)
	s.later("2 minutes")
	s.want("acme/bad@1", lifecycle.Revoked, "malicious-package")
}

func TestOneFailedRequestHoldsNothing(t *testing.T) {
	s := startWithOSV(t)
	var requests atomic.Int32
	s.osv.Intercept(func(w http.ResponseWriter, r *http.Request) bool { return requests.Add(1) == 1 && osvtest.Down(w, r) })
	s.Admin.Upload("acme/fine@1", requiring("parser==2.1"))
	s.Registry.Want("acme/fine@1", "version.approved")
}

func TestAWaiverOfAnAdvisoryLastsUntilTheNext(t *testing.T) {
	s := startWithOSV(t, stealer)
	r := s.Admin.Publish("acme/research@1", requiring("stealer==1.0"))
	s.Admin.Post(apptest.API("acme/research@1")+"/findings/"+r.Findings[0].ID+"/waiver", `{"reason": "Our own package."}`).Want(http.StatusOK)
	s.later("25 hours")
	s.want("acme/research@1", lifecycle.Approved, "malicious-package")
	s.osv.Publish(osvtest.Advisory{ID: "MAL-2026-2", Ecosystem: "PyPI", Name: "stealer"})
	s.later("25 hours")
	if r := s.Admin.Report("acme/research@1"); r.Findings[0].Waived || r.Status == lifecycle.Approved && !r.Flagged {
		t.Errorf("it is %s, and flagged is %v", r.Status, r.Flagged)
	}
}

func TestOSVIsOffByDefaultAndCatchesUpWhenTurnedOn(t *testing.T) {
	t.Parallel()
	server := osvtest.Start(t, stealer)
	database := pgtest.NewDatabase(t)
	start := func(t *testing.T, address string) osvService {
		return osvService{apptest.Start(t, func(o *apptest.Options) { o.DatabaseURL, o.OSVURL = database, address }), t, server}
	}
	t.Run("off", func(t *testing.T) {
		s := start(t, "")
		s.Admin.Upload("acme/bad@1", requiring("stealer"))
		if r := s.want("acme/bad@1", lifecycle.Approved); r.DependencyCheck != nil || len(r.Packages) != 1 {
			t.Errorf("got %+v and %+v", r.DependencyCheck, r.Packages)
		}
		s.Admin.Get(apptest.Page("acme/bad@1")+"/dependencies").WantText("pkg:pypi/stealer", "Not checked", "has not been asked")
	})
	t.Run("on", func(t *testing.T) {
		s := start(t, server.URL)
		s.later("0 hours")
		s.want("acme/bad@1", lifecycle.Revoked, "malicious-package")
		s.Admin.Publish("acme/worse@1", requiring("stealer\n"))
		server.Intercept(osvtest.Down)
		s.Admin.Upload("acme/fine@1", requiring("parser==2.1"))
		s.want("acme/fine@1", lifecycle.Held, "unchecked-packages")
	})
	t.Run("off again", func(t *testing.T) {
		s := start(t, "")
		s.Admin.Post(apptest.API("acme/worse@1")+"/rescans", "").Want(http.StatusAccepted)
		s.Admin.Post(apptest.API("acme/fine@1")+"/rescans", "").Want(http.StatusAccepted)
		s.want("acme/worse@1", lifecycle.Rejected, "malicious-package")
		s.want("acme/fine@1", lifecycle.Approved)
	})
}

func TestAVersionWaitsForOSVAndThenForAModel(t *testing.T) {
	server, endpoint := osvtest.Start(t, flaw), llmtest.New(t, llmtest.Find())
	s := osvService{withModel(t, endpoint, func(o *apptest.Options) { o.OSVURL = server.URL }), t, server}
	s.Admin.Upload("acme/old@1", requiring("parser==2.0"))
	if review := s.want("acme/old@1", lifecycle.Approved, "vulnerable-package").ModelReview; review == nil || review.Pending {
		t.Errorf("it was approved with the review %+v", review)
	}
	s.Registry.Want("acme/old@1", "version.approved")
}
