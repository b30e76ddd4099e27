package main

import (
	"fmt"
	"os"

	"github.com/skillvet/skillvet/scanner/policy"
)

type policyFlag struct {
	Policy string `placeholder:"FILE" help:"Judge by this policy, in YAML or JSON."`
}

func (f policyFlag) loadPolicy() (policy.Policy, error) {
	if f.Policy == "" {
		return policy.Default(), nil
	}
	data, err := os.ReadFile(f.Policy)
	if err != nil {
		return policy.Policy{}, fmt.Errorf("read the policy: %w", err)
	}
	p, err := policy.Parse(data)
	if err != nil {
		return policy.Policy{}, fmt.Errorf("%s: %w", f.Policy, err)
	}
	return p, nil
}
