package server_test

import (
	"archive/zip"
	"context"
	"encoding/csv"
	"fmt"
	"io/fs"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/internal/app/apptest"
	"github.com/skillvet/skillvet/internal/format/sheet"
	"github.com/skillvet/skillvet/internal/intake"
	"github.com/skillvet/skillvet/scanner/report"
)

func findings(c *apptest.Client, query string) api.Findings {
	return apptest.JSON[api.Findings](c.Get("/api/v1/findings?" + query).Want(http.StatusOK))
}

func findingsTable(t *testing.T, c *apptest.Client, query string) [][]string {
	t.Helper()
	rows, err := csv.NewReader(strings.NewReader(c.Get("/api/v1/findings.csv?" + query).Want(http.StatusOK).Body)).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	return rows
}

// checkFindings holds each filter's pages, counts and CSV to the versions' own reports. Refs are newest first.
func checkFindings(t *testing.T, s *apptest.Service, refs ...string) {
	t.Helper()
	matches := map[string][]string{"rule=absent": nil, "capability=hook": nil, "publisher=nobody": nil, "waiver=waived": nil, "status=pending": nil}
	for _, ref := range refs {
		r := s.Admin.Report(ref)
		for _, f := range r.Findings {
			queries := []string{
				"", "rule=" + f.Rule, "category=" + string(f.Category), "severity=" + string(f.Severity), "publisher=" + r.Publisher, "status=" + string(r.Status),
				map[bool]string{true: "waiver=waived", false: "waiver=open"}[f.Waived], fmt.Sprintf("rule=%s&publisher=%s&status=%s", f.Rule, r.Publisher, r.Status),
			}
			for _, c := range r.Capabilities {
				queries = append(queries, "capability="+string(c.Kind))
			}
			for _, query := range slices.Compact(queries) {
				matches[query] = append(matches[query], fmt.Sprintln(ref, f.ID, f.Severity, f.Title, f.Line))
			}
		}
	}
	for query, want := range matches {
		var got []string
		for page := findings(s.Admin, query+"&limit=2"); ; page = findings(s.Admin, query+"&limit=2&cursor="+page.Next) {
			for _, f := range page.Items {
				got = append(got, fmt.Sprintln(f.Ref, f.ID, f.Severity, f.Title, f.Line))
			}
			if page.Total != len(want) {
				t.Errorf("%q counts %d, want %d", query, page.Total, len(want))
			}
			if page.Next == "" {
				break
			}
		}
		if rows := findingsTable(t, s.Admin, query); !slices.Equal(got, want) || len(rows) != 1+len(want) {
			t.Errorf("%q lists %q and has %d rows of CSV, want %q", query, got, len(rows), want)
		}
	}
	counts := findings(s.Admin, "").Counts
	for name, tallies := range map[string][]api.Tally{
		"rule": counts.Rule, "category": counts.Category, "severity": counts.Severity, "capability": counts.Capability, "status": counts.Status, "publisher": counts.Publisher,
	} {
		if len(tallies) == 0 || slices.ContainsFunc(tallies, func(c api.Tally) bool { return c.Count != len(matches[name+"="+c.Label]) }) {
			t.Errorf("the counts by %s are %v", name, tallies)
		}
	}
}

func applyPolicy(t *testing.T, s *apptest.Service, document string) {
	t.Helper()
	s.Admin.Put("/api/v1/policy", document).Want(http.StatusAccepted)
	apptest.Eventually(t, "the policy to be applied", func() bool {
		return apptest.JSON[api.Page[api.Sweep]](s.Admin.Get("/api/v1/rescans")).Items[0].FinishedAt != nil
	})
}

func waive(s *apptest.Service, r api.Report) {
	s.Admin.Post(apptest.API(r.String())+"/findings/"+r.Findings[0].ID+"/waiver", `{"reason": "A known installer."}`).Want(http.StatusOK)
}

func TestFindingsAgreeWithTheReportsAfterEveryKindOfChange(t *testing.T) {
	t.Parallel()
	scanner := &forgetfulScanner{}
	s := apptest.Start(t, func(o *apptest.Options) { o.WrapScanner = scanner.wrap })
	first := s.Admin.Publish("acme/notes@1", apptest.Held())
	s.Admin.Publish("acme/notes@2", apptest.Held().With("more.md", apptest.Fence(strings.Replace(apptest.Installer, "get", "more", 1))))
	s.Admin.Publish("other/dropper@1", apptest.Blocked())
	s.Admin.Publish("other/plain@1", apptest.Clean())
	rescan := func(ref string, keep int32) {
		scanner.keep.Store(&keep)
		s.Admin.Post(apptest.API(ref)+"/rescans", "").Want(http.StatusAccepted)
	}
	for _, change := range []func(){
		func() {},
		func() { waive(s, first) },
		func() { s.Admin.Decide("acme/notes@2", api.Reject).Want(http.StatusOK) },
		func() { applyPolicy(t, s, fmt.Sprintf("rules: {%s: medium}", first.Findings[0].Rule)) },
		func() { rescan("acme/notes@2", 1) },
		func() { rescan("other/dropper@1", 0) },
		func() {
			if err := s.Vetting.MergeTallies(t.Context()); err != nil {
				t.Fatal(err)
			}
		},
	} {
		change()
		checkFindings(t, s, "other/plain@1", "other/dropper@1", "acme/notes@2", "acme/notes@1")
	}
	var rows int
	if err := s.Pool.QueryRow(t.Context(), "SELECT count(*) FROM finding_tallies").Scan(&rows); err != nil || rows > findings(s.Admin, "").Total {
		t.Errorf("%d tallies are left after merging (%v)", rows, err)
	}
}

func TestFindingsShowNoOtherPublishersAndRefuseABadFilter(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	s.Admin.Publish("acme/secret-plan@1", apptest.Blocked())
	own := s.Admin.Publish("other/own-work@1", apptest.Held())
	confined := tokenOf(s, s.Admin, `{"name": "t", "publisher": "other", "scopes": ["read"], "registry": true}`)
	for _, caller := range []*apptest.Client{s.User(account.Publisher, "other"), confined} {
		if got := findings(caller, ""); got.Total != len(own.Findings) || len(got.Counts.Publisher) != 1 || findings(caller, "publisher=acme").Total != 0 {
			t.Errorf("a publisher sees %+v", got)
		}
		for _, address := range []string{"/findings", "/findings.csv"} {
			if body := caller.Get(address).WantText("own-work").Body; strings.Contains(body, "secret-plan") {
				t.Errorf("%s shows another publisher's skill", address)
			}
		}
	}
	if got := findings(s.User(account.Publisher), ""); got.Total != 0 || len(got.Items) != 0 {
		t.Errorf("an account without grants sees %+v", got)
	}
	for _, name := range []string{"category", "severity", "capability", "status", "waiver"} {
		for _, route := range []string{"findings", "findings.csv"} {
			s.Admin.Get("/api/v1/"+route+"?"+name+"=wrong").Want(http.StatusUnprocessableEntity).WantText("bad_filter", name)
		}
	}
	s.Admin.Get("/api/v1/findings?cursor=x").Want(http.StatusUnprocessableEntity).WantText("bad_cursor")
	s.Admin.Get("/api/v1/findings?rule=%00%ff'&publisher=%00").Want(http.StatusOK).WantText(`"total":0`)
}

func TestTheCSVHasNoFormula(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	const path = "=SUM(1,2);+3.md"
	const version = "/api/v1/skills/@acme/notes/versions/1"
	s.Admin.Put(version, string(apptest.Clean().With(path, apptest.Fence(apptest.Installer)).Zip())).Want(http.StatusAccepted)
	s.Admin.Get(version + "?wait=1m")
	rows := findingsTable(t, s.Admin, "")
	if got := rows[1][slices.Index(rows[0], "path")]; got != "'=SUM(1,2);'+3.md" || rows[0][0] != "publisher" || rows[1][0] != "'@acme" {
		t.Errorf("the rows are %q", rows)
	}
	if reply := s.Admin.Get("/findings.csv"); !strings.HasPrefix(reply.Body, sheet.BOM+"publisher,") || !strings.HasPrefix(reply.Header.Get("Content-Disposition"), "attachment") {
		t.Errorf("the page's download is %v %q", reply.Header, reply.Body)
	}
}

func TestManyFindingsAreCountedAndExportedWhole(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	few := len(s.Admin.Publish("acme/notes@1", apptest.Held()).Findings)
	const copies = 21_000
	for _, statement := range []string{
		`INSERT INTO findings (scan_id, ordinal, public_id, rule, category, severity, confidence, model, path, subject, text_hash, evidence, body)
		 SELECT scan_id, 100 + n, n::text, 'common', category, severity, confidence, model, path, subject, text_hash, evidence, json_build_object('confidence', confidence)
		 FROM findings, generate_series(1, $1) n WHERE ordinal = 0`,
		`INSERT INTO current_findings SELECT version_id, 100 + n, publisher, status, capabilities, 'common', category, severity, waived
		 FROM current_findings, generate_series(1, $1) n WHERE ordinal = 0`,
	} {
		if _, err := s.Pool.Exec(t.Context(), statement, copies); err != nil {
			t.Fatal(err)
		}
	}
	if got := findings(s.Admin, ""); got.Total != few+copies || got.Counts.Publisher != nil || got.Counts.Rule[0] != (api.Tally{Label: "common", Count: copies}) {
		t.Errorf("the counts are %d and %+v", got.Total, got.Counts)
	}
	rows := findingsTable(t, s.Admin, "rule=common")
	if last := rows[len(rows)-1][slices.Index(rows[0], "id")]; len(rows) != 1+copies || last != fmt.Sprint(copies) {
		t.Errorf("the CSV has %d rows, and ends with %s", len(rows), last)
	}
}

// heldFor gives each skill a host of its own, so that several make no burst.
func heldFor(name string) apptest.Files {
	return apptest.Files{"SKILL.md": strings.Replace(apptest.Held()["SKILL.md"], "get.example.invalid", name+".example.invalid", 1)}
}

// moderate leaves a version in each state that a rule's record and the labels tell apart.
func moderate(s *apptest.Service) (rule string) {
	reports := map[string]api.Report{}
	for _, name := range []string{"rejected", "approved", "waived", "waiting", "reversed"} {
		reports[name] = s.Admin.Publish("acme/"+name+"@1", heldFor(name))
	}
	s.Admin.Decide("acme/rejected@1", api.Reject).Want(http.StatusOK)
	s.Admin.Decide("acme/approved@1", api.Approve).Want(http.StatusOK)
	s.Admin.Decide("acme/reversed@1", api.Approve).Want(http.StatusOK)
	s.Admin.Decide("acme/reversed@1", api.Revoke).Want(http.StatusOK)
	waive(s, reports["waived"])
	// The waiver covers this one, so the rule never stops it.
	s.Admin.Publish("acme/waived@2", heldFor("waived").With("more.txt", "More."))
	return reports["waiting"].Findings[0].Rule
}

func TestARulesRecordCountsStopsAndWhatModeratorsDid(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	want := []api.RuleRecord{{Rule: moderate(s), Stopped: 5, Agreed: 2, Overruled: 2}}
	// A policy that releases a version is no moderator's word, and the past stays.
	for _, document := range []string{"{}", fmt.Sprintf("rules: {%s: %s}", want[0].Rule, report.Low)} {
		applyPolicy(t, s, document)
		if got := apptest.JSON[api.Overview](s.Admin.Get("/api/v1/overview")).Rules; !slices.Equal(got, want) {
			t.Errorf("under %s the records are %+v, want %+v", document, got, want)
		}
	}
	s.Admin.Get("/overview").WantText("50% of 4")
}

func TestLabelsHoldWhatModeratorsConcluded(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	rule := moderate(s)
	if _, err := s.Pool.Exec(t.Context(), "DELETE FROM archives WHERE digest = $1", s.Admin.Report("acme/reversed@1").Digest); err != nil {
		t.Fatal(err)
	}
	read := func(c *apptest.Client, name string) string {
		body := c.Get("/api/v1/labels.zip").Want(http.StatusOK).Body
		files, openErr := zip.NewReader(strings.NewReader(body), int64(len(body)))
		if openErr != nil {
			t.Fatal(openErr)
		}
		data, err := fs.ReadFile(files, name)
		if err != nil {
			t.Fatal(err)
		}
		return string(data)
	}
	moderator := s.User(account.Moderator)
	verdicts := read(moderator, "moderated-verdicts.tsv")
	for _, want := range []string{
		"acme/rejected@1\treview\tflagged-lines\tRead it.", "acme/reversed@1\treview", "acme/approved@1\tpass", "acme/waived@1\tpass\tflagged-lines\tA known installer.",
	} {
		if !strings.Contains(verdicts, want) || strings.Count(verdicts, "\n") != 5 {
			t.Errorf("the verdicts should be four, with %q:\n%s", want, verdicts)
		}
	}
	list, waivers, agreed := read(moderator, "moderated.tsv"), read(moderator, "moderated-waivers.tsv"), read(moderator, "moderated-findings.tsv")
	if strings.Count(list, "archives/") != 3 || strings.Count(waivers, rule) != 1 || strings.Count(agreed, rule) != 2 {
		t.Errorf("the tables are\n%s\n%s\n%s", list, waivers, agreed)
	}
	first := strings.Split(strings.Split(list, "\n")[1], "\t")
	if read(moderator, first[3]) != string(heldFor("rejected").Zip()) {
		t.Errorf("%s is not the upload", first[3])
	}
	s.User(account.Publisher, "acme").Get("/api/v1/labels.zip").Want(http.StatusForbidden)
	s.Admin.Get("/api/v1/audit?q=labels").WantText("labels.downloaded")
}

// forgetfulScanner keeps only the first findings, once it is told how many.
type forgetfulScanner struct {
	intake.Scanner
	keep atomic.Pointer[int32]
}

func (s *forgetfulScanner) wrap(inner intake.Scanner) intake.Scanner {
	s.Scanner = inner
	return s
}

func (s *forgetfulScanner) Scan(ctx context.Context, archive []byte) (report.Report, error) {
	r, err := s.Scanner.Scan(ctx, archive)
	if keep := s.keep.Load(); keep != nil {
		r.Findings = r.Findings[:*keep]
	}
	return r, err
}
