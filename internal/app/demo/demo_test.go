package demo_test

import (
	"fmt"
	"os"
	"slices"
	"testing"

	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/internal/app/apptest"
	"github.com/skillvet/skillvet/internal/app/demo"
)

func TestMain(m *testing.M) { os.Exit(apptest.Main(m)) }

// The examples are scanned for real, so a change to a rule can spoil their story.
func TestTheExamplesTellTheirStory(t *testing.T) {
	s := apptest.Start(t, func(o *apptest.Options) { o.NoWorkers = true })
	for _, want := range []bool{true, false} {
		if loaded, err := demo.Load(t.Context(), s.App); loaded != want || err != nil {
			t.Fatalf("loaded is %t (%v), want %t", loaded, err, want)
		}
	}
	for ref, want := range map[string]string{
		"demo-acme/invoice-chaser@1.0.0":  "approved",
		"demo-acme/invoice-chaser@1.1.0":  "held, T06 new, 2 comments",
		"demo-acme/invoice-chaser@1.2.0":  "approved, T06 fixed",
		"demo-acme/invoice-chaser@1.3.0":  "held, T06 reintroduced",
		"demo-acme/cloud-janitor@0.1.0":   "approved",
		"demo-acme/cloud-janitor@0.2.0":   "held, T09 new, 1 comments",
		"demo-papers/pdf-toolkit@2.0.0":   "approved, T03 new, 1 comments",
		"demo-papers/pdf-toolkit@2.1.0":   "approved, T03 unchanged",
		"demo-coins/wallet-tracker@1.0.0": "approved",
		"demo-coins/wallet-tracker@1.0.1": "rejected, T03 new",
	} {
		r := s.Admin.Report(ref)
		got := string(r.Status)
		for _, f := range slices.Concat(r.Findings, r.Fixed) {
			if f.Effect != "pass" {
				got += fmt.Sprintf(", %s %s", f.Category, f.History)
			}
		}
		for _, thread := range r.Threads {
			got += fmt.Sprintf(", %d comments", len(thread.Comments))
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", ref, got, want)
		}
	}
	s.Admin.Get("/api/v1/queue?waiting=" + string(api.WaitingDisputed)).WantText("cloud-janitor")
}
