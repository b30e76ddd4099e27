package vetting

import (
	"context"
	"encoding/json"

	"github.com/skillvet/skillvet/internal/store"
	"github.com/skillvet/skillvet/scanner/policy"
)

// PolicyByID returns a stored policy, or the default for zero.
func (s *Service) PolicyByID(ctx context.Context, q *store.Queries, id int64) (policy.Policy, error) {
	if id == 0 {
		return policy.Default(), nil
	}
	if cached, ok := s.policies.Load(id); ok {
		return cached.(policy.Policy), nil
	}
	body, err := q.GetPolicy(ctx, id)
	if err != nil {
		return policy.Policy{}, err
	}
	// Not policy.Parse: a stored policy may name a rule that has since been retired.
	var p policy.Policy
	if err := json.Unmarshal(body, &p); err != nil {
		return policy.Policy{}, err
	}
	s.policies.Store(id, p)
	return p, nil
}

// CurrentPolicy returns the policy in force and its ID.
func (s *Service) CurrentPolicy(ctx context.Context, q *store.Queries) (policy.Policy, int64, error) {
	id, err := q.CurrentPolicyID(ctx)
	if err != nil {
		return policy.Policy{}, 0, err
	}
	p, err := s.PolicyByID(ctx, q, id)
	return p, id, err
}
