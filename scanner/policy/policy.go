// Package policy turns findings into a verdict. Whatever a policy says, a
// failed scan and a gap in coverage need review, and a language model's
// finding never blocks.
package policy

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/skillvet/skillvet/scanner/report"
	"github.com/skillvet/skillvet/scanner/rules"
)

// Never is the BlockAt of a policy that leaves every rejection to a moderator.
const Never report.Severity = "never"

const severities = "info, low, medium, high or critical"

// Policy holds the thresholds. An empty field takes its default.
type Policy struct {
	// ReviewAt is the mildest severity that needs review.
	ReviewAt report.Severity `json:"review_at" yaml:"review_at"`
	// BlockAt is the mildest severity that blocks, or Never.
	BlockAt report.Severity `json:"block_at" yaml:"block_at" jsonschema:"enum=never"`
	// BlockConfidence is the least confidence that blocks. A finding below it
	// needs review instead.
	BlockConfidence report.Confidence `json:"block_confidence" yaml:"block_confidence"`
	// Rules maps a rule's ID to the severity at which its findings are judged.
	Rules map[string]report.Severity `json:"rules,omitempty" yaml:"rules,omitempty"`
	// CustomRules are the operator's own. Apply adds their findings.
	CustomRules []CustomRule `json:"custom_rules,omitempty" yaml:"custom_rules,omitempty"`
	// ModelReview and ModelFailure matter only where a language model is set up.
	ModelReview  ModelScope    `json:"model_review,omitempty" yaml:"model_review,omitempty"`
	ModelFailure ModelFallback `json:"model_failure,omitempty" yaml:"model_failure,omitempty"`
}

// Default blocks on critical findings, unless their confidence is low, and
// asks for review of high ones.
func Default() Policy {
	return Policy{ReviewAt: report.High, BlockAt: report.Critical, BlockConfidence: report.MediumConfidence}
}

func (p Policy) withDefaults() Policy {
	d := Default()
	p.ReviewAt = cmp.Or(p.ReviewAt, d.ReviewAt)
	p.BlockAt = cmp.Or(p.BlockAt, d.BlockAt)
	p.BlockConfidence = cmp.Or(p.BlockConfidence, d.BlockConfidence)
	return p
}

// Parse reads and validates a policy in YAML or JSON. An unknown key is an
// error, so that a misspelt threshold is not ignored.
func Parse(data []byte) (Policy, error) {
	var p Policy
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	decoder.KnownFields(true)
	if err := decoder.Decode(&p); err != nil && !errors.Is(err, io.EOF) {
		return Policy{}, fmt.Errorf("a policy is YAML or JSON with the keys review_at, block_at, block_confidence, rules, custom_rules, model_review and model_failure: %w", err)
	}
	if err := decoder.Decode(new(Policy)); !errors.Is(err, io.EOF) {
		return Policy{}, errors.New("a policy is one document, but more follows the first")
	}
	for i := range p.CustomRules {
		// A block scalar ends in a line break, which is no part of the rule.
		r := &p.CustomRules[i]
		r.When, r.Message = strings.TrimSpace(r.When), strings.TrimSpace(r.Message)
	}
	if err := p.Validate(); err != nil {
		return Policy{}, err
	}
	return p.withDefaults(), nil
}

// Validate reports every mistake in the policy.
func (p Policy) Validate() error {
	p = p.withDefaults()
	problems := append(p.modelProblems(), p.customProblems()...)
	if p.ReviewAt.Rank() < 0 {
		problems = append(problems, fmt.Errorf("review_at is %q; use %s", p.ReviewAt, severities))
	}
	switch {
	case p.BlockAt == Never:
	case p.BlockAt.Rank() < 0:
		problems = append(problems, fmt.Errorf("block_at is %q; use never, %s", p.BlockAt, severities))
	case p.BlockAt.Rank() < p.ReviewAt.Rank():
		problems = append(problems, fmt.Errorf("block_at (%s) is milder than review_at (%s); lower review_at too", p.BlockAt, p.ReviewAt))
	}
	if p.BlockConfidence.Rank() < 0 {
		problems = append(problems, fmt.Errorf("block_confidence is %q; use low, medium or high", p.BlockConfidence))
	}
	for _, id := range slices.Sorted(maps.Keys(p.Rules)) {
		severity := p.Rules[id]
		switch doc, known := rules.Lookup(id); {
		case !known:
			problems = append(problems, fmt.Errorf("there is no rule %q; `skillvet rules` lists them", id))
		case severity.Rank() < 0:
			problems = append(problems, fmt.Errorf("rule %s has the severity %q; use %s", id, severity, severities))
		case doc.Coverage && severity.Rank() < doc.Severity.Rank():
			problems = append(problems, fmt.Errorf("rule %s reports what was not analysed, so it cannot be lowered from %s", id, doc.Severity))
		}
	}
	return errors.Join(problems...)
}
