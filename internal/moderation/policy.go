package moderation

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/internal/api/fault"
	"github.com/skillvet/skillvet/internal/store"
	"github.com/skillvet/skillvet/internal/vetting"
	"github.com/skillvet/skillvet/internal/vetting/lifecycle"
	"github.com/skillvet/skillvet/scanner/policy"
	"github.com/skillvet/skillvet/scanner/report"
)

// Policy returns the policy in force.
func (s *Service) Policy(ctx context.Context) (policy.Policy, error) {
	p, _, err := s.core.CurrentPolicy(ctx, s.q)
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
func (s *Service) SetPolicy(ctx context.Context, who account.Principal, p policy.Policy) (api.Sweep, error) {
	body, err := json.Marshal(p)
	if err != nil {
		return api.Sweep{}, err
	}
	var sweep api.Sweep
	err = s.core.InTx(ctx, func(tx pgx.Tx, q *store.Queries) error {
		id, err := q.InsertPolicy(ctx, body, who.Actor)
		if err != nil {
			return err
		}
		if err := q.Audit(ctx, who.Actor, "policy.changed", fmt.Sprint("policy #", id), string(body)); err != nil {
			return err
		}
		if _, err := q.CancelSweep(ctx, string(api.PolicySweep)); err != nil {
			return err
		}
		sweep, err = s.startSweep(ctx, tx, who, api.PolicySweep)
		return err
	})
	return sweep, err
}

// PreviewPolicy lists the versions whose verdict, status or place in the queue
// a policy would change. A page looks at a bounded number of candidates, so it
// may be short, or even empty, and still have a next one.
func (s *Service) PreviewPolicy(ctx context.Context, proposed policy.Policy, paging api.Paging) (api.Page[api.Effect], error) {
	const candidatesPerPage = 1000
	page := api.Page[api.Effect]{Items: []api.Effect{}}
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
			page.Next = api.IDCursor(candidates[i-1].ID)
			break
		}
		scan, err := vetting.LoadScan(ctx, s.q, *v.ScanID)
		if err != nil {
			return page, err
		}
		after := v
		judgement, err := vetting.Assess(ctx, s.q, &after, scan, proposed)
		if err != nil {
			return page, err
		}
		after.Status = lifecycle.Next(vetting.StateOf(v), judgement, lifecycle.PolicyChange)
		if after.Verdict != v.Verdict || after.Status != v.Status || after.Flagged != v.Flagged {
			page.Items = append(page.Items, api.Effect{Summary: s.core.Summarise(v), NewVerdict: after.Verdict, NewStatus: after.Status, NewQueued: vetting.NeedsModerator(after)})
		}
	}
	return page, nil
}

// regraded lists the combinations of rule, severity and confidence that the proposal treats differently.
func (s *Service) regraded(ctx context.Context, proposed policy.Policy) ([]string, error) {
	current, _, err := s.core.CurrentPolicy(ctx, s.q)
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
