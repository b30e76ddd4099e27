package api

import (
	"slices"

	"github.com/skillvet/skillvet/internal/api/fault"
	"github.com/skillvet/skillvet/internal/vetting/lifecycle"
	"github.com/skillvet/skillvet/scanner/report"
)

// Export is the report as the scanner's formats take it, with the reason for
// each waived finding by its index. Those formats have no status, so the
// verdict follows it: a revoked version reads as blocked, and one that a moderator accepted as a pass.
func (r Report) Export() (rep report.Report, waivers map[int]string, err error) {
	rep = report.Report{
		Verdict: r.Verdict, Reasons: slices.Concat(r.Reasons, r.Holds), Failure: r.Failure, Name: r.SkillName, Description: r.SkillDescription,
		RuleSet: r.RuleSet, Capabilities: r.Capabilities, Coverage: r.Coverage, Packages: r.Packages, ModelReview: r.ModelReview,
	}
	switch {
	case r.Status == lifecycle.Pending:
		return report.Report{}, nil, ErrPending
	case r.Status == lifecycle.Rejected, r.Status == lifecycle.Revoked:
		rep.Verdict = report.Block
		if r.ByModerator {
			rep.Reasons = append(rep.Reasons, "A moderator "+string(r.Status)+" this version.")
		}
	case r.Accepted():
		rep.Verdict, rep.Reasons = report.Pass, nil
	case r.Status != lifecycle.Approved && r.Verdict == report.Pass:
		rep.Verdict = report.Review
	}
	waivers = map[int]string{}
	for i, f := range r.Findings {
		rep.Findings = append(rep.Findings, f.Finding)
		if f.Waiver != nil {
			waivers[i] = f.Waiver.Reason
		} else if f.Waived {
			waivers[i] = "Waived by a moderator."
		} else if f.Stops() && r.Accepted() {
			decision, _ := r.StandingDecision()
			waivers[i] = "A moderator approved this version: " + decision.Reason
		}
	}
	return rep, waivers, nil
}

// ErrPending refuses what needs the result of a scan.
var ErrPending = fault.New(fault.Conflict, "still_pending", "This version's first scan has not finished. Try again when it has.")
