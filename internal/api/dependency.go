package api

import (
	"time"

	"github.com/skillvet/skillvet/scanner/report"
)

// Dependencies are a version's packages, and what OSV has said of them.
type Dependencies struct {
	Ref
	// Listed is false if the version has no finished scan that lists packages.
	Listed bool         `json:"listed"`
	Items  []Dependency `json:"items"`
	// Check is absent if OSV was never asked about this version.
	Check *DependencyCheck `json:"check,omitempty"`
}

// DependencyCheck is the outcome of the latest attempt to ask OSV about a version.
type DependencyCheck struct {
	State CheckState `json:"state"`
	// Failure says why the latest attempt failed.
	Failure string `json:"failure,omitempty"`
	// CheckedAt is the time of the oldest answer in the last attempt that did not fail.
	CheckedAt *time.Time `json:"checked_at,omitempty"`
}

// CheckState says whether OSV answered.
type CheckState string

// The states of a check.
const (
	CheckDone   CheckState = "checked"
	CheckFailed CheckState = "not_checked"
)

// Dependency is one package.
type Dependency struct {
	report.Package
	State DependencyState `json:"state"`
	// Note says why the package was not checked, or not in full.
	Note string `json:"note,omitempty"`
	// CheckedAt is the time of OSV's answer.
	CheckedAt  *time.Time `json:"checked_at,omitempty"`
	Advisories []Advisory `json:"advisories"`
}

// DependencyState is what is known against a package.
type DependencyState string

// The states of a package.
const (
	Malicious DependencyState = "malicious"
	// MaybeMalicious is for a package that is not pinned, and has malicious releases that the skill allows.
	MaybeMalicious DependencyState = "malicious_release"
	Vulnerable     DependencyState = "vulnerable"
	NotChecked     DependencyState = "not_checked"
	NoAdvisories   DependencyState = "no_advisories"
)

// DependencyStates lists the states, worst first.
var DependencyStates = []DependencyState{Malicious, MaybeMalicious, Vulnerable, NotChecked, NoAdvisories}

// Advisory is one of OSV's records about a package.
type Advisory struct {
	ID      string   `json:"id"`
	Aliases []string `json:"aliases,omitempty"`
	Summary string   `json:"summary,omitempty"`
	URL     string   `json:"url"`
	// Fixed is the first later version that has the fix, if there is one.
	Fixed string `json:"fixed_version,omitempty"`
}
