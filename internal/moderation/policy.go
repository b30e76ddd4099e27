package moderation

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/internal/api/fault"
	"github.com/skillvet/skillvet/internal/api/input"
	"github.com/skillvet/skillvet/internal/api/precondition"
	"github.com/skillvet/skillvet/internal/store"
	"github.com/skillvet/skillvet/scanner/policy"
)

// A policy's revision is one above its ID, since the default has no row and a revision is never zero.
func policyRevision(id int64) int { return int(id) + 1 }

// Policy returns the policy in force, and its revision.
func (s *Service) Policy(ctx context.Context) (policy.Policy, int, error) {
	p, id, err := s.core.CurrentPolicy(ctx, s.q)
	return p, policyRevision(id), err
}

// unchangedPolicy is Policy for a write.
func (s *Service) unchangedPolicy(ctx context.Context, q *store.Queries) (policy.Policy, int, error) {
	p, id, err := s.core.CurrentPolicy(ctx, q)
	if err == nil {
		err = precondition.Unchanged(ctx, policyRevision(id), "The policy changed after you opened it.")
	}
	return p, policyRevision(id), err
}

// ParsePolicy reads what `skillvet scan --policy` reads.
func ParsePolicy(text []byte) (policy.Policy, error) {
	p, err := policy.Parse(text)
	if err != nil {
		return p, fault.New(fault.Invalid, "bad_policy", "The policy is not valid: %s.", err)
	}
	return p, nil
}

// SetPolicy puts a policy in force, and starts a sweep that applies it to the stored versions. The reason is optional.
func (s *Service) SetPolicy(ctx context.Context, who account.Principal, p policy.Policy, reason string) (sweep api.Sweep, err error) {
	if strings.TrimSpace(reason) == "" {
		reason = ""
	} else if reason, err = input.Text("reason", reason); err != nil {
		return sweep, err
	}
	if err := s.confirmPolicy(ctx, p); err != nil {
		return sweep, err
	}
	body, err := json.Marshal(p)
	if err != nil {
		return sweep, err
	}
	err = s.core.InTx(ctx, func(tx pgx.Tx, q *store.Queries) error {
		if err := q.LockPolicies(ctx); err != nil {
			return err
		}
		old, _, err := s.unchangedPolicy(ctx, q)
		if err != nil {
			return err
		}
		id, err := q.InsertPolicy(ctx, body, who.Actor, reason)
		if err != nil {
			return err
		}
		if err := q.Audit(ctx, who.Actor, "policy.changed", fmt.Sprint("policy revision ", policyRevision(id)), describeChange(old, p, reason)); err != nil {
			return err
		}
		if _, err := q.CancelSweep(ctx, string(api.PolicySweep)); err != nil && !store.Missing(err) {
			return err
		}
		sweep, err = s.startSweep(ctx, tx, who, api.PolicySweep)
		return err
	})
	return sweep, err
}

// confirmPolicy asks before a policy lifts a rejection or revokes an approval.
func (s *Service) confirmPolicy(ctx context.Context, p policy.Policy) error {
	if !precondition.Asks(ctx) {
		return nil
	}
	preview, err := s.PreviewPolicy(ctx, p, api.Paging{})
	if err != nil {
		return err
	}
	var effects []string
	if n := preview.Totals.ReleasedRejected; n > 0 {
		effects = append(effects, "approves "+api.Count(n, "rejected version"))
	}
	if n := preview.Totals.Revoked; n > 0 {
		effects = append(effects, "revokes "+api.Count(n, "approved version"))
	}
	if !preview.Totals.Complete {
		effects = append(effects, "may approve or revoke versions that the preview did not reach")
	}
	if len(effects) == 0 {
		return nil
	}
	return precondition.Confirm(ctx, "This policy %s. Put it in force?", strings.Join(effects, ", and "))
}

func describeChange(old, next policy.Policy, reason string) string {
	lines := []string{reason}
	for _, change := range settingChanges(old, next) {
		lines = append(lines, change.String())
	}
	if len(lines) == 1 {
		lines = append(lines, "No setting changed.")
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}
