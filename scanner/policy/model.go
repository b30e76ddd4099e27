package policy

import (
	"fmt"

	"github.com/skillvet/skillvet/scanner/report"
)

// ModelScope says which versions a service with a language model shows to it.
type ModelScope string

// The scopes. The default is ModelAlways.
const (
	ModelAlways ModelScope = "always"
	// ModelWhenRisky is for versions that are held or gain a capability.
	ModelWhenRisky ModelScope = "risky"
)

// ModelFallback says what happens when the model's review cannot be finished.
type ModelFallback string

// The fallbacks. The default is HoldWithoutModel.
const (
	HoldWithoutModel ModelFallback = "hold"
	// ContinueWithoutModel goes on with the verdict of the findings in hand.
	ContinueWithoutModel ModelFallback = "continue"
)

func (p Policy) modelProblems() (problems []error) {
	if s := p.ModelReview; s != "" && s != ModelAlways && s != ModelWhenRisky {
		problems = append(problems, fmt.Errorf("model_review is %q; use always or risky", s))
	}
	if f := p.ModelFailure; f != "" && f != HoldWithoutModel && f != ContinueWithoutModel {
		problems = append(problems, fmt.Errorf("model_failure is %q; use hold or continue", f))
	}
	return problems
}

// HoldsForModel reports whether the review, which may be nil, failed and so needs a moderator.
func (p Policy) HoldsForModel(review *report.ModelReview) bool {
	return review != nil && review.Failure != "" && p.ModelFailure != ContinueWithoutModel
}

func (p Policy) modelReasons(review *report.ModelReview) []string {
	if !p.HoldsForModel(review) {
		return nil
	}
	return []string{"The model's review did not finish: " + review.Failure}
}
