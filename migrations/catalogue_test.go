package migrations_test

import (
	"net/http"
	"slices"
	"testing"

	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/internal/app/apptest"
)

func TestTheReleasesFindingsAreListedAsItsReportsShowThem(t *testing.T) {
	s, _ := openRelease(t, "schema-00023")
	found := apptest.JSON[api.Findings](s.Admin.Get("/api/v1/findings").Want(http.StatusOK))
	stored := list(t, s.Pool, "SELECT public_id FROM findings JOIN versions USING (scan_id)")
	if len(stored) == 0 || found.Total != len(stored) || len(found.Items) != len(stored) {
		t.Fatalf("%d findings are counted and %d listed, want %d", found.Total, len(found.Items), len(stored))
	}
	for _, got := range found.Items {
		r := s.Admin.Report(got.String())
		var kinds []string
		for _, c := range r.Capabilities {
			kinds = append(kinds, string(c.Kind))
		}
		slices.Sort(kinds)
		want := r.Findings[slices.IndexFunc(r.Findings, func(f api.Finding) bool { return f.ID == got.ID })]
		if got.Severity != want.Severity || got.Waived != want.Waived || got.Title != want.Title || !slices.Equal(got.Capabilities, slices.Compact(kinds)) {
			t.Errorf("%+v is listed for %+v, with %v", got, want, kinds)
		}
	}
	records := apptest.JSON[api.Overview](s.Admin.Get("/api/v1/overview")).Rules
	for _, want := range []api.RuleRecord{{Rule: "remote-execution", Stopped: 2, Overruled: 1}, {Rule: "fake-prerequisite", Stopped: 1}} {
		if !slices.Contains(records, want) {
			t.Errorf("the records %+v lack %+v", records, want)
		}
	}
}
