package jobs_test

import (
	"bytes"
	"context"
	"crypto/rand"
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/app/apptest"
	"github.com/skillvet/skillvet/internal/intake"
	"github.com/skillvet/skillvet/internal/vetting/lifecycle"
	"github.com/skillvet/skillvet/scanner/report"
)

// stuckScanner does not finish an archive that has the file slow.txt, until it is freed.
type stuckScanner struct {
	intake.Scanner
	stuck atomic.Int64
	freed chan struct{}
}

func (s *stuckScanner) Scan(ctx context.Context, data []byte) (report.Report, error) {
	if bytes.Contains(data, []byte("slow.txt")) {
		s.stuck.Add(1)
		select {
		case <-s.freed:
		case <-ctx.Done():
		}
	}
	return s.Scanner.Scan(ctx, data)
}

func startStuck(t *testing.T) (*apptest.Service, *stuckScanner) {
	scanner := &stuckScanner{freed: make(chan struct{})}
	return apptest.Start(t, func(o *apptest.Options) {
		o.WrapScanner = func(real intake.Scanner) intake.Scanner { scanner.Scanner = real; return scanner }
	}), scanner
}

func TestSlowUploadsLeaveRoomForAnotherPublisher(t *testing.T) {
	t.Parallel()
	s, scanner := startStuck(t)
	const slow = 12
	for n := range slow {
		s.Admin.Upload(fmt.Sprintf("slow/skill%d@1", n), apptest.Clean().With("slow.txt", fmt.Sprint(n)))
	}
	apptest.Eventually(t, "the slow scans to start", func() bool { return scanner.stuck.Load() == 2 })
	for n := range 5 {
		s.Admin.Upload(fmt.Sprintf("other/skill%d@1", n), apptest.Clean())
	}
	for n := range 5 {
		wantStatus(t, s.Admin.Report(fmt.Sprintf("other/skill%d@1", n)), lifecycle.Approved)
	}
	if stuck := scanner.stuck.Load(); stuck != 2 {
		t.Errorf("one publisher got %d scans at once", stuck)
	}
	close(scanner.freed)
	for n := range slow {
		wantStatus(t, s.Admin.Report(fmt.Sprintf("slow/skill%d@1", n)), lifecycle.Approved)
	}
}

func TestSlowChecksLeaveRoomForAnotherPublisher(t *testing.T) {
	t.Parallel()
	s, scanner := startStuck(t)
	// An archive of this size could unpack to the limit, so a few would fill the memory budget.
	noise := make([]byte, 3<<20)
	_, _ = rand.Read(noise)
	picture := "\x89PNG\r\n\x1a\n" + string(noise)
	slow := apptest.Clean().With("slow.txt", "").With("a.png", picture).Zip()
	ctx, abandon := context.WithCancel(t.Context())
	var checks sync.WaitGroup
	defer checks.Wait()
	defer abandon()
	for range 12 {
		checks.Go(func() { _, _ = s.Intake.Check(ctx, account.Principal{TokenID: -1}, bytes.NewReader(slow)) })
	}
	apptest.Eventually(t, "the slow checks to start", func() bool { return scanner.stuck.Load() == 2 })
	s.Admin.Post("/api/v1/checks", string(apptest.Clean().Zip())).Want(http.StatusOK)
	wantStatus(t, s.Admin.Publish("other/small@1", apptest.Clean()), lifecycle.Approved)
	wantStatus(t, s.Admin.Publish("other/large@1", apptest.Clean().With("a.png", picture)), lifecycle.Approved)
}

func TestTwoSlowPublishersLeaveRoomForAThird(t *testing.T) {
	t.Parallel()
	s, scanner := startStuck(t)
	var slow []string
	for n := range 12 {
		slow = append(slow, fmt.Sprintf("slow%d/skill%d@1", n%2, n))
		s.Admin.Upload(slow[n], apptest.Clean().With("slow.txt", fmt.Sprint(n)))
	}
	apptest.Eventually(t, "every process to be taken", func() bool { return scanner.stuck.Load() == 3 })
	for n := range 3 {
		wantStatus(t, s.Admin.Publish(fmt.Sprintf("other/skill%d@1", n), apptest.Clean()), lifecycle.Approved)
	}
	close(scanner.freed)
	for _, ref := range slow {
		r := s.Admin.Report(ref)
		if wantStatus(t, r, lifecycle.Approved); len(r.Scans) != 1 {
			t.Errorf("%s has %d scans; a preempted one must leave no record", ref, len(r.Scans))
		}
	}
}

func TestTwoSlowCallersLeaveRoomForAThirdsCheck(t *testing.T) {
	t.Parallel()
	s, scanner := startStuck(t)
	slow := apptest.Held().With("slow.txt", "").Zip()
	var checks sync.WaitGroup
	for n := range int64(8) {
		checks.Go(func() {
			checked, err := s.Intake.Check(t.Context(), account.Principal{TokenID: -1 - n%2}, bytes.NewReader(slow))
			if err != nil || checked.Verdict != report.Review || checked.Failure != "" {
				t.Errorf("a slow check gave %q, %q, %v", checked.Verdict, checked.Failure, err)
			}
		})
	}
	defer checks.Wait()
	defer close(scanner.freed)
	apptest.Eventually(t, "every process to be taken", func() bool { return scanner.stuck.Load() == 3 })
	s.Admin.Post("/api/v1/checks", string(apptest.Clean().Zip())).Want(http.StatusOK)
}
