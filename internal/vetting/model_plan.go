package vetting

import (
	"context"
	"slices"

	"github.com/riverqueue/river"

	"github.com/skillvet/skillvet/internal/fault"
	"github.com/skillvet/skillvet/internal/lifecycle"
	"github.com/skillvet/skillvet/internal/model"
	"github.com/skillvet/skillvet/internal/queue"
	"github.com/skillvet/skillvet/internal/store"
	"github.com/skillvet/skillvet/scanner/policy"
	"github.com/skillvet/skillvet/scanner/report"
)

func awaitsModel(rep report.Report) bool { return rep.ModelReview != nil && rep.ModelReview.Pending }

func modelFindings(findings []report.Finding) []report.Finding {
	return slices.DeleteFunc(slices.Clone(findings), func(f report.Finding) bool { return f.Model == "" })
}

// planModelReview adds to a scan what a model has said of the same files, and
// marks it pending if a review is owed. A model does not answer the same way
// twice, so asking again must not be a way to lose its findings.
func (c *change) planModelReview(ctx context.Context, rep report.Report, p policy.Policy) (report.Report, error) {
	reviewer := c.s.config.Model
	if rep.Failure != "" {
		return rep, nil
	}
	if c.v.ScanID != nil {
		before, err := loadScan(ctx, c.q, *c.v.ScanID)
		if err != nil {
			return rep, err
		}
		rep.Findings = model.AddFindings(rep.Findings, modelFindings(before.Findings))
		if old := before.ModelReview; old != nil && (old.Pending || old.Failure == "" && (reviewer == nil || reviewer.Made(old))) {
			rep.ModelReview = old
			return rep, nil
		}
	}
	if reviewer == nil {
		return rep, nil
	}
	inherited, doubted, err := c.inheritModelFindings(ctx, rep)
	if err != nil {
		return rep, err
	}
	rep.Findings = model.AddFindings(rep.Findings, inherited)
	owed := doubted || p.ModelReview != policy.ModelWhenRisky
	if !owed {
		owed, err = c.risky(ctx, rep, p)
	}
	if owed {
		rep.ModelReview = reviewer.Pending()
	}
	return rep, err
}

// inheritModelFindings returns a model's findings in the files that the
// previous upload shares with rep. That upload is doubted if a model found
// anything in it, or has yet to read it all.
func (c *change) inheritModelFindings(ctx context.Context, rep report.Report) (inherited []report.Finding, doubted bool, err error) {
	earlier, err := c.q.ListVersions(ctx, c.v.SkillID, c.v.ID, 1)
	if err != nil || len(earlier) == 0 || earlier[0].ScanID == nil {
		return nil, len(earlier) > 0, err
	}
	before, err := loadScan(ctx, c.q, *earlier[0].ScanID)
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
func (c *change) risky(ctx context.Context, rep report.Report, p policy.Policy) (bool, error) {
	if p.Apply(rep, nil).Verdict != report.Pass {
		return true, nil
	}
	if holds, err := findHolds(ctx, c.q, c.v); err != nil || len(holds) > 0 {
		return true, err
	}
	var trusted scanned
	approved, err := c.q.LastApproved(ctx, c.v.SkillID, c.v.ID)
	if err == nil {
		trusted, err = loadScan(ctx, c.q, *approved.ScanID)
	} else if store.Missing(err) {
		err = nil
	}
	return len(missingFrom(trusted.Capabilities, rep.Capabilities)) > 0, err
}

// openModelReview queues the review that a stored scan is marked for. It reports
// whether the version stays pending, as it does when nothing else would stop it.
func (c *change) openModelReview(ctx context.Context, scanID int64, scan scanned, p policy.Policy) (stays bool, err error) {
	if err := c.q.OpenModelReview(ctx, c.v.ID, scanID); err != nil {
		return false, err
	}
	// A new upload goes before a rescan, of which there may be one for every version.
	priority := 4
	if c.v.Status == lifecycle.Pending {
		if priority, err = scanPriority(ctx, c.q, c.v); err != nil {
			return false, err
		}
	}
	_, err = c.s.jobs.InsertTx(ctx, c.tx, queue.ModelReview{VersionID: c.v.ID, ScanID: scanID}, &river.InsertOpts{Priority: priority})
	if err != nil || c.v.Status != lifecycle.Pending {
		return false, err
	}
	trial := c.v
	_, err = assess(ctx, c.q, &trial, scan, p)
	return trial.Verdict == report.Pass && len(trial.Holds) == 0, err
}

// checkModelReviewed refuses a moderator's approval while a review is owed.
func (c *change) checkModelReviewed(ctx context.Context) error {
	_, err := c.q.GetPendingModelReview(ctx, c.v.ID)
	if store.Missing(err) {
		return nil
	} else if err != nil {
		return err
	}
	return fault.New(fault.Conflict, "model_review_pending", "The language model is still reading this version. Try again when it has finished.")
}
