package api

import (
	"time"

	"github.com/skillvet/skillvet/internal/vetting/lifecycle"
	"github.com/skillvet/skillvet/scanner/report"
)

// FindingFilter narrows the findings of all skills. An empty field matches any.
type FindingFilter struct {
	Rule     string          `query:"rule"`
	Category report.Category `query:"category"`
	Severity report.Severity `query:"severity"`
	// Capability is a kind that the finding's version has.
	Capability report.CapabilityKind `query:"capability"`
	Publisher  string                `query:"publisher"`
	Status     lifecycle.Status      `query:"status"`
	Waiver     WaiverState           `query:"waiver"`
}

// WaiverState says whether a moderator has cleared a finding.
type WaiverState string

// The states.
const (
	Open   WaiverState = "open"
	Waived WaiverState = "waived"
)

// ListedFinding is a finding of a version's current scan, without its evidence.
type ListedFinding struct {
	Ref
	Status     lifecycle.Status  `json:"status"`
	UploadedAt time.Time         `json:"uploaded_at"`
	ID         string            `json:"id"`
	Rule       string            `json:"rule"`
	Category   report.Category   `json:"category"`
	Severity   report.Severity   `json:"severity"`
	Confidence report.Confidence `json:"confidence"`
	Title      string            `json:"title"`
	Path       string            `json:"path"`
	Line       int               `json:"line"`
	Waived     bool              `json:"waived"`
	// Capabilities are the kinds that the version has.
	Capabilities []string `json:"capabilities"`
}

// Findings is one page of the findings that match a filter, and the counts of them all.
type Findings struct {
	Page[ListedFinding]
	Total  int           `json:"total"`
	Counts FindingCounts `json:"counts"`
}

// FindingCounts divides the matching findings in several ways, largest first.
type FindingCounts struct {
	Rule       []Tally `json:"rule"`
	Category   []Tally `json:"category"`
	Severity   []Tally `json:"severity"`
	Capability []Tally `json:"capability"`
	Status     []Tally `json:"status"`
	// Publisher has the first twenty, and is absent if too many findings match.
	Publisher []Tally `json:"publisher,omitempty"`
}

// RuleRecord counts the versions that a rule stopped, and what moderators then did.
type RuleRecord struct {
	Rule    string `json:"rule"`
	Stopped int    `json:"stopped"`
	// Agreed were rejected or revoked. Overruled were approved, or the rule's findings waived.
	Agreed    int `json:"agreed"`
	Overruled int `json:"overruled"`
}

// Labelled is what moderators concluded of one version.
type Labelled struct {
	Summary
	// Reason is that of the moderator's decision, if the status is one.
	Reason   string
	Findings []Finding
	// Archive is nil if it is no longer stored.
	Archive []byte
}

// CapabilityKinds are those that findings can be filtered by.
var CapabilityKinds = []report.CapabilityKind{
	report.ContactsHost, report.ReadsCredential, report.AddsSchedule, report.AddsHook, report.RunsProgram, report.WritesPath,
}
