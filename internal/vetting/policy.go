package vetting

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/fault"
	"github.com/skillvet/skillvet/internal/lifecycle"
	"github.com/skillvet/skillvet/internal/store"
	"github.com/skillvet/skillvet/scanner/policy"
	"github.com/skillvet/skillvet/scanner/report"
)

// Policy returns the policy in force.
func (s *Service) Policy(ctx context.Context) (policy.Policy, error) {
	p, _, err := s.currentPolicy(ctx, s.q)
	return p, err
}

// ParsePolicy reads what `skillvet scan --policy` reads.
func ParsePolicy(text []byte) (policy.Policy, error) {
	p, err := policy.Parse(text)
	if err != nil {
		return p, fault.New(fault.Invalid, "bad_policy", "The policy is not valid: %s.", err)
	}
	return p, nil
}

// SetPolicy puts a policy in force, and starts a sweep that applies it to the stored versions.
func (s *Service) SetPolicy(ctx context.Context, who account.Principal, p policy.Policy) (Sweep, error) {
	body, err := json.Marshal(p)
	if err != nil {
		return Sweep{}, err
	}
	var sweep Sweep
	err = s.inTx(ctx, func(tx pgx.Tx, q *store.Queries) error {
		id, err := q.InsertPolicy(ctx, body, who.Actor)
		if err != nil {
			return err
		}
		if err := q.Audit(ctx, who.Actor, "policy.changed", fmt.Sprint("policy #", id), string(body)); err != nil {
			return err
		}
		if _, err := q.CancelSweep(ctx, string(PolicySweep)); err != nil {
			return err
		}
		sweep, err = s.startSweep(ctx, tx, who, PolicySweep)
		return err
	})
	return sweep, err
}

// Effect is what a policy would do to one version.
type Effect struct {
	Summary
	NewVerdict report.Verdict   `json:"new_verdict"`
	NewStatus  lifecycle.Status `json:"new_status"`
	// NewQueued says whether it would need a moderator afterwards.
	NewQueued bool `json:"new_queued"`
}

// PreviewPolicy lists the versions whose verdict, status or place in the queue
// a policy would change. A page looks at a bounded number of candidates, so it
// may be short, or even empty, and still have a next one.
func (s *Service) PreviewPolicy(ctx context.Context, proposed policy.Policy, paging store.Paging) (store.Page[Effect], error) {
	const candidatesPerPage = 1000
	page := store.Page[Effect]{Items: []Effect{}}
	before, err := paging.Before()
	if err != nil {
		return page, err
	}
	grades, err := s.regraded(ctx, proposed)
	if err != nil || len(grades) == 0 {
		return page, err
	}
	candidates, err := s.q.ListVersionsWithGrades(ctx, before, grades, candidatesPerPage+1)
	if err != nil {
		return page, err
	}
	for i, v := range candidates {
		if i == candidatesPerPage || len(page.Items) == paging.Size() {
			page.Next = store.IDCursor(candidates[i-1].ID)
			break
		}
		scan, err := loadScan(ctx, s.q, *v.ScanID)
		if err != nil {
			return page, err
		}
		after := v
		judgement, err := assess(ctx, s.q, &after, scan, proposed)
		if err != nil {
			return page, err
		}
		after.Status = lifecycle.Next(stateOf(v), judgement, lifecycle.PolicyChange)
		if after.Verdict != v.Verdict || after.Status != v.Status || after.Flagged != v.Flagged {
			page.Items = append(page.Items, Effect{Summary: s.Summarise(v), NewVerdict: after.Verdict, NewStatus: after.Status, NewQueued: needsModerator(after)})
		}
	}
	return page, nil
}

// regraded lists the combinations of rule, severity and confidence that the proposal treats differently.
func (s *Service) regraded(ctx context.Context, proposed policy.Policy) ([]string, error) {
	current, _, err := s.currentPolicy(ctx, s.q)
	if err != nil {
		return nil, err
	}
	rows, err := s.q.ListFindingGrades(ctx)
	var grades []string
	for _, row := range rows {
		f := report.Finding{Rule: row.Rule, Category: row.Category, Severity: row.Severity, Confidence: row.Confidence, Model: row.Model}
		if current.Judge(f) != proposed.Judge(f) || current.Severity(f) != proposed.Severity(f) {
			grades = append(grades, fmt.Sprintf("%s %s %s", f.Rule, f.Severity, f.Confidence))
		}
	}
	return grades, err
}
