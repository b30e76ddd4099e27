package intake

import (
	"context"
	"errors"
	"log/slog"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/riverqueue/river"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/internal/osv"
	"github.com/skillvet/skillvet/internal/queue"
	"github.com/skillvet/skillvet/internal/store"
	"github.com/skillvet/skillvet/internal/vetting"
	"github.com/skillvet/skillvet/internal/vetting/lifecycle"
	"github.com/skillvet/skillvet/scanner/report"
)

const (
	// OSVTurn bounds the requests of one job. What they fetched stays cached for the next.
	OSVTurn = 40 * time.Second
	// recheckAfter is also the oldest answer that stands in for a new one during an outage.
	recheckAfter = 24 * time.Hour
	// After an outage, a version that it holds is tried again sooner than one that was checked before.
	retryHeld, retryOthers = time.Minute, 30 * time.Minute
	recheckBatch           = 100
)

// planPackageCheck uses the cache if that has fresh answers about all of a scan's packages. Otherwise a job is owed.
func (s *Service) planPackageCheck(ctx context.Context, c *vetting.Change, rep report.Report) (owed bool, err error) {
	first := c.Version.Status == lifecycle.Pending
	if rep.Failure != "" || first && (s.config.OSV == nil || !osv.Covers(rep.Packages)) {
		return false, nil
	}
	if s.config.OSV == nil {
		// What OSV has said stands, but no version waits for it any more.
		if _, err := c.Queries.GetDependencyCheck(ctx, c.Version.ID); store.Missing(err) {
			return false, nil
		} else if err != nil {
			return false, err
		}
	}
	answers, err := osv.Cached(ctx, c.Queries, rep.Packages)
	switch {
	case err != nil:
		return false, err
	case s.config.OSV == nil:
		return false, c.SetFindings(ctx, osv.Step, answers.Findings())
	case len(answers.Unanswered(time.Now().Add(-osv.Fresh))) > 0:
		return true, nil
	}
	return false, s.recordPackageCheck(ctx, c, answers, "")
}

// queuePackageCheck puts an upload before the rescans, of which there may be one for every version.
func (s *Service) queuePackageCheck(ctx context.Context, c *vetting.Change, scanID int64) (err error) {
	job, priority := queue.CheckPackages{VersionID: c.Version.ID}, 4
	if c.Version.Status == lifecycle.Pending {
		job.ScanID = scanID
		if priority, err = scanPriority(ctx, c.Queries, c.Version); err != nil {
			return err
		}
	}
	_, err = s.core.Jobs.InsertTx(ctx, c.Tx, job, &river.InsertOpts{Priority: priority})
	return err
}

// CheckPackages asks OSV about one version. If mayRetry is set, an outage is
// returned; otherwise it is recorded. Running it twice is harmless.
func (s *Service) CheckPackages(ctx context.Context, job queue.CheckPackages, mayRetry bool) error {
	v, err := s.q.GetVersionByID(ctx, job.VersionID)
	if err != nil {
		return err
	}
	packages, err := vetting.LoadPackages(ctx, s.q, v.ID)
	if err != nil {
		return err
	}
	since := time.Now().Add(-osv.Fresh)
	outage, err := s.askOSV(ctx, packages, since)
	if err != nil {
		return err
	}
	if outage != nil && mayRetry {
		return outage
	}
	return s.applyAnswers(ctx, v, job.ScanID, since, outage)
}

// RecheckPackages asks, in one batch, about some of the versions that are due. It reports whether none is left.
func (s *Service) RecheckPackages(ctx context.Context) (done bool, err error) {
	if s.config.OSV == nil {
		return true, nil
	}
	due, err := s.q.ListDueForOSV(ctx, string(osv.Step), recheckBatch)
	if err != nil {
		return false, err
	}
	var all []report.Package
	for _, v := range due {
		packages, err := vetting.LoadPackages(ctx, s.q, v.ID)
		if err != nil {
			return false, err
		}
		all = append(all, packages...)
	}
	since := time.Now().Add(-osv.Fresh)
	outage, err := s.askOSV(ctx, all, since)
	if err != nil {
		return false, err
	}
	for _, v := range due {
		err = errors.Join(err, s.applyAnswers(ctx, v, 0, since, outage))
	}
	return len(due) < recheckBatch, err
}

// askOSV fills the cache. An error is the service's own.
func (s *Service) askOSV(ctx context.Context, packages []report.Package, since time.Time) (*osv.Outage, error) {
	if s.config.OSV == nil {
		return &osv.Outage{Reason: "the worker was not told where OSV is"}, nil
	}
	err := s.config.OSV.Refresh(ctx, packages, since, OSVTurn)
	if outage, ok := errors.AsType[*osv.Outage](err); ok && ctx.Err() == nil {
		slog.WarnContext(ctx, "packages were not checked", "error", outage)
		return outage, nil
	}
	return nil, err
}

// applyAnswers judges a version by the cache. firstScanID is the scan that a pending one waits with.
func (s *Service) applyAnswers(ctx context.Context, v store.Version, firstScanID int64, since time.Time, outage *osv.Outage) error {
	_, err := s.core.Update(ctx, v, func(c *vetting.Change) error {
		packages, err := vetting.LoadPackages(ctx, c.Queries, v.ID)
		if err != nil {
			return err
		}
		answers, err := osv.Cached(ctx, c.Queries, packages)
		if err != nil {
			return err
		}
		first, failure := c.Version.Status == lifecycle.Pending, ""
		if first {
			since = time.Now().Add(-recheckAfter)
		}
		if len(answers.Unanswered(since)) > 0 {
			if outage == nil {
				return errors.New("a rescan changed the packages while OSV was being asked")
			}
			failure = outage.Reason
		}
		if err := s.recordPackageCheck(ctx, c, answers, failure); err != nil {
			return err
		}
		if !first {
			return c.Amend(ctx, lifecycle.Advisory, account.System())
		}
		p, _, err := s.core.CurrentPolicy(ctx, c.Queries)
		if err != nil {
			return err
		}
		scanID, scan, err := c.AmendFirstScan(ctx, firstScanID, p, lifecycle.Advisory)
		if err != nil {
			return err
		}
		return s.judgeScan(ctx, c, scanID, scan, p, lifecycle.FirstScan)
	})
	return err
}

// recordPackageCheck sets the step's findings and the time of the next check. An
// outage stops only a version that has never been checked, and takes no finding away.
func (s *Service) recordPackageCheck(ctx context.Context, c *vetting.Change, answers osv.Answers, failure string) error {
	before, err := c.StepFindings(ctx, osv.Step)
	if err != nil {
		return err
	}
	findings, row := answers.Findings(), store.SaveDependencyCheckParams{VersionID: c.Version.ID, Failure: failure}
	waiting := c.Version.Status == lifecycle.Pending || slices.ContainsFunc(before, func(f report.Finding) bool { return f.Rule == osv.UncheckedRule })
	switch oldest, covered := answers.Oldest(); {
	case failure != "" && waiting:
		findings, row.DueAt = append(findings, osv.Unchecked(answers.Unanswered(time.Now().Add(-osv.Fresh)))), new(time.Now().Add(retryHeld))
	case failure != "":
		row.DueAt = new(time.Now().Add(retryOthers))
	case covered:
		row.CheckedAt, row.DueAt = &oldest, new(oldest.Add(recheckAfter))
	}
	if err := c.Queries.SaveDependencyCheck(ctx, row); err != nil {
		return err
	}
	if slices.EqualFunc(before, findings, func(a, b report.Finding) bool { return reflect.DeepEqual(a, b) }) {
		return nil
	}
	if err := c.SetFindings(ctx, osv.Step, findings); err != nil {
		return err
	}
	if failure != "" {
		return c.Audit(ctx, account.System(), "packages.not_checked", failure+".")
	}
	return c.Audit(ctx, account.System(), "packages.checked", describeFindings(findings))
}

func describeFindings(findings []report.Finding) string {
	const mostListed = 20
	lines := []string{"OSV gives " + api.Count(len(findings), "finding") + "."}
	for _, f := range findings[:min(len(findings), mostListed)] {
		lines = append(lines, f.Title+".")
	}
	return strings.Join(lines, "\n")
}
