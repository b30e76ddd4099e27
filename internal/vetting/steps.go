package vetting

import (
	"bytes"
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/store"
	"github.com/skillvet/skillvet/internal/threatlist"
	"github.com/skillvet/skillvet/internal/vetting/history"
	"github.com/skillvet/skillvet/internal/vetting/lifecycle"
	"github.com/skillvet/skillvet/scanner/policy"
	"github.com/skillvet/skillvet/scanner/report"
)

// SetFindings replaces what a step after the scan says of the version. Every
// scan that is stored from now on has these findings; Amend adds them to the current one.
func (c *Change) SetFindings(ctx context.Context, step report.Step, findings []report.Finding) error {
	if len(findings) == 0 {
		return c.Queries.DeleteStepFindings(ctx, c.Version.ID, string(step))
	}
	findings = slices.Clone(findings)
	for i := range findings {
		findings[i].Step = step
	}
	body, err := json.Marshal(findings)
	if err != nil {
		return err
	}
	return c.Queries.PutStepFindings(ctx, c.Version.ID, string(step), body)
}

// StepFindings returns what SetFindings last stored for a step.
func (c *Change) StepFindings(ctx context.Context, step report.Step) (findings []report.Finding, err error) {
	body, err := c.Queries.GetStepFindings(ctx, c.Version.ID, string(step))
	if store.Missing(err) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	err = json.Unmarshal(body, &findings)
	return findings, err
}

// assemble gives a report the steps' findings as they are now, then applies the
// threat list and last the policy. A nil list means the one in force.
func (s *Service) assemble(ctx context.Context, q *store.Queries, versionID int64, rep report.Report, list *threatlist.List, p policy.Policy) (report.Report, error) {
	if rep.Inventory == nil {
		if err := LoadInventory(ctx, q, versionID, &rep); err != nil {
			return rep, err
		}
	}
	steps, err := q.GetSteps(ctx, versionID)
	if err != nil {
		return rep, err
	}
	rep.Findings = slices.DeleteFunc(slices.Clone(rep.Findings), func(f report.Finding) bool { return f.Step != "" })
	for _, body := range steps.Findings {
		var added []report.Finding
		if err := json.Unmarshal([]byte(body), &added); err != nil {
			return rep, err
		}
		rep.Findings = append(rep.Findings, added...)
	}
	if list == nil {
		current, err := s.threats.at(ctx, q, steps.ListRevision)
		if err != nil {
			return rep, err
		}
		list = &current
	}
	return p.Apply(list.Apply(rep), nil), nil
}

// StoreScan appends what the scanner or a model has found to the version's
// scans, with the findings of the steps. The caller makes it the current one.
func (c *Change) StoreScan(ctx context.Context, rep report.Report, p policy.Policy, took time.Duration) (int64, Scan, error) {
	rep, err := c.s.assemble(ctx, c.Queries, c.Version.ID, rep, nil, p)
	if err != nil {
		return 0, Scan{}, err
	}
	return storeScan(ctx, c.Queries, rep, store.InsertScanParams{VersionID: c.Version.ID, DurationMs: int32(took.Milliseconds())})
}

// Reassemble returns a version's current scan as the steps, a list and a policy
// would now have it, and whether that differs. A nil list means the one in force. It stores nothing.
func (s *Service) Reassemble(ctx context.Context, q *store.Queries, v store.Version, list *threatlist.List, p policy.Policy) (scan Scan, differs bool, err error) {
	before, err := LoadScan(ctx, q, *v.ScanID)
	if err != nil {
		return scan, false, err
	}
	rep, err := s.assemble(ctx, q, v.ID, before.Report, list, p)
	if err != nil {
		return scan, false, err
	}
	was, err := canonical(before.Findings)
	if err != nil {
		return scan, false, err
	}
	now, err := canonical(rep.Findings)
	return Scan{Report: rep, IDs: history.IDs(rep.Findings)}, !slices.EqualFunc(was, now, bytes.Equal), err
}

// canonical is the same for the same findings in any order.
func canonical(findings []report.Finding) (bodies [][]byte, err error) {
	bodies = make([][]byte, len(findings))
	for i, f := range findings {
		if bodies[i], err = json.Marshal(f); err != nil {
			return nil, err
		}
	}
	slices.SortFunc(bodies, bytes.Compare)
	return bodies, nil
}

// Amend brings the version's findings up to date with the steps, without a
// scan. If they change, it stores them as an amendment and judges the version by it.
func (c *Change) Amend(ctx context.Context, cause lifecycle.Cause, who account.Principal) error {
	if c.Version.ScanID == nil {
		return nil // Its first scan will have them.
	}
	p, _, err := c.s.CurrentPolicy(ctx, c.Queries)
	if err != nil {
		return err
	}
	scan, differs, err := c.s.Reassemble(ctx, c.Queries, c.Version, nil, p)
	if err != nil || !differs {
		return err
	}
	scanID, scan, err := c.storeAmendment(ctx, *c.Version.ScanID, scan.Report, cause)
	if err != nil {
		return err
	}
	c.Version.ScanID = &scanID
	if err := c.restore(ctx, scan, p, cause, who); err != nil {
		return err
	}
	return c.Judge(ctx, scan, cause, who)
}

// AmendFirstScan is Amend for a stored scan that a pending version has yet to
// be judged by. It returns the scan to judge it by, and leaves that to the caller.
func (c *Change) AmendFirstScan(ctx context.Context, scanID int64, p policy.Policy, cause lifecycle.Cause) (int64, Scan, error) {
	v := c.Version
	v.ScanID = &scanID
	scan, differs, err := c.s.Reassemble(ctx, c.Queries, v, nil, p)
	if err != nil || !differs {
		return scanID, scan, err
	}
	return c.storeAmendment(ctx, scanID, scan.Report, cause)
}

func (c *Change) storeAmendment(ctx context.Context, scanID int64, rep report.Report, cause lifecycle.Cause) (int64, Scan, error) {
	amended, err := c.Queries.GetScan(ctx, scanID)
	if err != nil {
		return 0, Scan{}, err
	}
	row := store.InsertScanParams{VersionID: c.Version.ID, Amends: amended.Amends, Cause: string(cause)}
	if row.Amends == nil {
		row.Amends = &amended.ID
	}
	return storeScan(ctx, c.Queries, rep, row)
}

// restore undoes a step's revocation once nothing blocks the version. The
// approval is again what it was, so that nothing counts as seen that was not.
func (c *Change) restore(ctx context.Context, scan Scan, p policy.Policy, cause lifecycle.Cause, who account.Principal) error {
	restored, err := Restored(ctx, c.Queries, c.Version, scan, p, cause)
	if err != nil || restored.Status == c.Version.Status {
		return err
	}
	c.Version.Verdict, c.Version.Holds = restored.Verdict, restored.Holds
	c.Version.Headline, c.Version.Severity, c.Version.Waived = restored.Headline, restored.Severity, restored.Waived
	if err := c.Move(ctx, restored.Status, cause, who, "The finding that revoked it is gone."); err != nil {
		return err
	}
	c.Version.ApprovedScanID, c.Version.ByModerator = restored.ApprovedScanID, restored.ByModerator
	return nil
}

// Restored returns a version that a step revoked as approved if the scan no
// longer blocks it, or as held if a hold has begun since. It returns any other unchanged.
func Restored(ctx context.Context, q *store.Queries, v store.Version, scan Scan, p policy.Policy, cause lifecycle.Cause) (store.Version, error) {
	if v.Status != lifecycle.Revoked || v.ByModerator || !cause.IsStep() {
		return v, nil
	}
	decisions, err := q.ListDecisions(ctx, v.ID)
	if err != nil || !decisions[len(decisions)-1].Cause.IsStep() {
		return v, err
	}
	restored := v
	restored.Status = lifecycle.Approved
	for _, d := range decisions {
		if !d.Cause.IsStep() || d.FromStatus != lifecycle.Revoked && d.ToStatus != lifecycle.Revoked {
			restored.ByModerator = d.Cause == lifecycle.Moderator
		}
	}
	judgement, err := Assess(ctx, q, &restored, scan, p)
	if err != nil || judgement.NewBlock || judgement.Reversal {
		return v, err
	}
	held := restored
	held.Status, held.ByModerator, held.Flagged = lifecycle.Held, false, false
	if held.Holds, err = FindHolds(ctx, q, held); err != nil || len(held.Holds) == 0 {
		return restored, err
	}
	return held, nil
}
