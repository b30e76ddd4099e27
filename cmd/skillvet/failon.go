package main

import (
	"slices"

	"github.com/skillvet/skillvet/internal/format"
	"github.com/skillvet/skillvet/scanner/policy"
	"github.com/skillvet/skillvet/scanner/report"
)

// failOn is the mildest verdict or severity that makes a command exit 1.
type failOn string

func (f failOn) status(r format.Result, judge policy.Policy) exitStatus {
	switch {
	case r.Report == nil:
		return exitTrouble
	case f.fails(r.Report, judge):
		return exitFindings
	default:
		return exitPass
	}
}

func (f failOn) fails(rep *report.Report, judge policy.Policy) bool {
	threshold := report.Severity(f).Rank()
	switch {
	case f == "never":
		return false
	case rep.Failure != "", judge.HoldsForModel(rep.ModelReview):
		// A scan that did not finish could have found anything.
		return true
	case threshold >= 0:
		return slices.ContainsFunc(rep.Findings, func(finding report.Finding) bool { return judge.Severity(finding).Rank() >= threshold })
	default:
		return rep.Verdict.Rank() >= report.Verdict(f).Rank()
	}
}
