package jobs_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/skillvet/skillvet/internal/app/apptest"
	"github.com/skillvet/skillvet/internal/intake"
	"github.com/skillvet/skillvet/internal/vetting/lifecycle"
	"github.com/skillvet/skillvet/scanner/report"
)

type brokenScanner struct{}

func (brokenScanner) Scan(context.Context, []byte) (report.Report, error) {
	return report.Report{}, errors.New("no process could be started")
}

func TestNothingStaysPendingForEver(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t, func(o *apptest.Options) {
		o.NoWorkers, o.WrapScanner = true, func(intake.Scanner) intake.Scanner { return brokenScanner{} }
	})
	s.Admin.Upload("acme/lost@1", apptest.Clean())
	execute(t, s, "UPDATE river_job SET state = 'discarded', finalized_at = now()")
	s.Admin.Upload("acme/failing@1", apptest.Clean())
	execute(t, s, "UPDATE river_job SET max_attempts = 2")
	s.StartWorkers()
	for ref, reason := range map[string]string{"acme/lost@1": "its job was lost", "acme/failing@1": "failed on every attempt"} {
		got := s.Admin.Report(ref)
		if wantStatus(t, got, lifecycle.Held); !strings.Contains(got.Failure, reason) {
			t.Errorf("%s failed with %q, want %q", ref, got.Failure, reason)
		}
		s.Registry.Want(ref, "version.held")
	}
	apptest.Eventually(t, "the cause on the Jobs page", func() bool {
		return strings.Contains(s.Admin.Get("/jobs").Body, "no process could be started")
	})
}

func TestAScanThatRunsTwiceDecidesOnce(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t, func(o *apptest.Options) { o.NoWorkers = true })
	s.Admin.Upload("acme/notes@1", apptest.Held())
	results := make(chan error)
	for range 4 {
		go func() {
			err := intake.ErrNoTurn
			for errors.Is(err, intake.ErrNoTurn) {
				err = s.Intake.Scan(t.Context(), 1)
			}
			results <- err
		}()
	}
	if err := errors.Join(<-results, <-results, <-results, <-results); err != nil {
		t.Fatal(err)
	}
	if got := s.Admin.Report("acme/notes@1"); len(got.Scans) != 1 || len(got.Decisions) != 1 || got.Sequence != 1 {
		t.Errorf("scans %+v, decisions %+v, sequence %d", got.Scans, got.Decisions, got.Sequence)
	}
}
