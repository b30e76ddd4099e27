package api

import (
	"net/url"
	"time"

	"github.com/skillvet/skillvet/internal/vetting/lifecycle"
	"github.com/skillvet/skillvet/scanner/report"
)

// PublicSummary is what anyone may know of an approved or a revoked version.
// It has types of its own, so that a field added to a report never becomes public.
type PublicSummary struct {
	Ref
	Digest string           `json:"digest"`
	Status lifecycle.Status `json:"status"`
	// Since is when the version got its status.
	Since time.Time `json:"since"`
	// Warning is set for a revoked version, and Scan for an approved one.
	Warning string      `json:"warning,omitempty"`
	Scan    *PublicScan `json:"scan,omitempty"`
	// Changes is absent if there is no earlier approved version to compare with.
	Changes *PublicChanges `json:"changes,omitempty"`
}

// PublicScan is a version's current scan, without its evidence.
type PublicScan struct {
	At      time.Time `json:"at"`
	RuleSet string    `json:"rule_set"`
	// Finished is false if a moderator approved the version after its scan had failed.
	Finished     bool               `json:"finished"`
	Files        int                `json:"files"`
	Analysed     int                `json:"files_analysed"`
	Capabilities []PublicCapability `json:"capabilities"`
	Warnings     []PublicWarning    `json:"warnings"`
	// Waived counts the findings that a moderator has cleared.
	Waived int `json:"waived"`
}

// PublicCapability is one thing that a skill can do.
type PublicCapability struct {
	Kind  report.CapabilityKind `json:"kind"`
	Value string                `json:"value"`
}

// PublicWarning stands for a rule's open findings, in the rule's own words.
type PublicWarning struct {
	Rule     string          `json:"rule"`
	Severity report.Severity `json:"severity"`
	Title    string          `json:"title"`
	Impact   string          `json:"impact,omitempty"`
	Count    int             `json:"count"`
}

// PublicChanges compares a version with the approved one before it.
type PublicChanges struct {
	Previous     string             `json:"previous_version"`
	Gained       []PublicCapability `json:"capabilities_gained"`
	Lost         []PublicCapability `json:"capabilities_lost"`
	NewWarnings  []PublicWarning    `json:"warnings_new"`
	GoneWarnings []PublicWarning    `json:"warnings_gone"`
	FilesAdded   int                `json:"files_added"`
	FilesChanged int                `json:"files_changed"`
	FilesRemoved int                `json:"files_removed"`
}

// Path is the address of the version's report, for those with an account.
func (r Ref) Path() string { return "/skills" + r.segments() }

// PublicPath is the address of the version's public summary.
func (r Ref) PublicPath() string { return "/public" + r.segments() }

func (r Ref) segments() string {
	return "/" + url.PathEscape(r.Publisher) + "/" + url.PathEscape(r.Name) + "/versions/" + url.PathEscape(r.Version)
}
