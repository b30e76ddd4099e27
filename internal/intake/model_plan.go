package intake

import (
	"context"
	"slices"

	"github.com/riverqueue/river"

	"github.com/skillvet/skillvet/internal/llmreview"
	"github.com/skillvet/skillvet/internal/queue"
	"github.com/skillvet/skillvet/internal/store"
	"github.com/skillvet/skillvet/internal/vetting"
	"github.com/skillvet/skillvet/internal/vetting/lifecycle"
	"github.com/skillvet/skillvet/scanner/policy"
	"github.com/skillvet/skillvet/scanner/report"
)

func modelFindings(findings []report.Finding) []report.Finding {
	return slices.DeleteFunc(slices.Clone(findings), func(f report.Finding) bool { return f.Model == "" })
}

// planModelReview adds to a scan what a model has said of the same files, and
// marks it pending if a review is owed. A model does not answer the same way
// twice, so asking again must not be a way to lose its findings.
func (s *Service) planModelReview(ctx context.Context, c *vetting.Change, rep report.Report, p policy.Policy) (report.Report, error) {
	reviewer := s.config.Model
	if rep.Failure != "" {
		return rep, nil
	}
	if c.Version.ScanID != nil {
		before, err := vetting.LoadScan(ctx, c.Queries, *c.Version.ScanID)
		if err != nil {
			return rep, err
		}
		rep.Findings = llmreview.AddFindings(rep.Findings, modelFindings(before.Findings))
		if old := before.ModelReview; old != nil && (old.Pending || old.Failure == "" && (reviewer == nil || reviewer.Made(old))) {
			rep.ModelReview = old
			return rep, nil
		}
	}
	if reviewer == nil {
		return rep, nil
	}
	inherited, doubted, err := s.inheritModelFindings(ctx, c, rep)
	if err != nil {
		return rep, err
	}
	rep.Findings = llmreview.AddFindings(rep.Findings, inherited)
	owed := doubted || p.ModelReview != policy.ModelWhenRisky
	if !owed {
		owed, err = s.risky(ctx, c, rep, p)
	}
	if owed {
		rep.ModelReview = reviewer.Pending()
	}
	return rep, err
}

// inheritModelFindings returns a model's findings in the files that the
// previous upload shares with rep. That upload is doubted if a model found
// anything in it, or has yet to read it all.
func (s *Service) inheritModelFindings(ctx context.Context, c *vetting.Change, rep report.Report) (inherited []report.Finding, doubted bool, err error) {
	earlier, err := c.Queries.ListVersions(ctx, c.Version.SkillID, c.Version.ID, 1)
	if err != nil || len(earlier) == 0 || earlier[0].ScanID == nil {
		return nil, len(earlier) > 0, err
	}
	before, err := vetting.LoadScan(ctx, c.Queries, *earlier[0].ScanID)
	digestOf := func(files []report.Coverage, path string) string {
		if i := slices.IndexFunc(files, func(file report.Coverage) bool { return file.Path == path }); i >= 0 {
			return files[i].SHA256
		}
		return ""
	}
	found := modelFindings(before.Findings)
	doubted = len(found) > 0 || before.ModelReview != nil && (before.ModelReview.Pending || before.ModelReview.Failure != "")
	return slices.DeleteFunc(found, func(f report.Finding) bool {
		return digestOf(before.Coverage, f.Path) != digestOf(rep.Coverage, f.Path)
	}), doubted, err
}

// risky reports whether the version is held, or can do more than the last approved one.
func (s *Service) risky(ctx context.Context, c *vetting.Change, rep report.Report, p policy.Policy) (bool, error) {
	if p.Apply(rep, nil).Verdict != report.Pass {
		return true, nil
	}
	if holds, err := vetting.FindHolds(ctx, c.Queries, c.Version); err != nil || len(holds) > 0 {
		return true, err
	}
	var trusted vetting.Scan
	approved, err := c.Queries.LastApproved(ctx, c.Version.SkillID, c.Version.ID)
	if err == nil {
		trusted, err = vetting.LoadScan(ctx, c.Queries, *approved.ScanID)
	} else if store.Missing(err) {
		err = nil
	}
	return len(vetting.MissingFrom(trusted.Capabilities, rep.Capabilities)) > 0, err
}

// openModelReview queues the review that a stored scan is marked for. It reports
// whether the version stays pending, as it does when nothing else would stop it.
func (s *Service) openModelReview(ctx context.Context, c *vetting.Change, scanID int64, scan vetting.Scan, p policy.Policy) (stays bool, err error) {
	if err := c.Queries.OpenModelReview(ctx, c.Version.ID, scanID); err != nil {
		return false, err
	}
	// A new upload goes before a rescan, of which there may be one for every version.
	priority := 4
	if c.Version.Status == lifecycle.Pending {
		if priority, err = scanPriority(ctx, c.Queries, c.Version); err != nil {
			return false, err
		}
	}
	_, err = s.core.Jobs.InsertTx(ctx, c.Tx, queue.ModelReview{VersionID: c.Version.ID, ScanID: scanID}, &river.InsertOpts{Priority: priority})
	if err != nil || c.Version.Status != lifecycle.Pending {
		return false, err
	}
	trial := c.Version
	_, err = vetting.Assess(ctx, c.Queries, &trial, scan, p)
	return trial.Verdict == report.Pass && len(trial.Holds) == 0, err
}
