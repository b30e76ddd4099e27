package vetting

import (
	"time"

	"github.com/skillvet/skillvet/internal/history"
	"github.com/skillvet/skillvet/internal/lifecycle"
	"github.com/skillvet/skillvet/internal/store"
	"github.com/skillvet/skillvet/scanner/policy"
	"github.com/skillvet/skillvet/scanner/report"
)

// The types in this file are the API's JSON and the pages' data alike, so the two cannot disagree.

// Summary is a version as lists show it.
type Summary struct {
	Ref
	Digest string           `json:"digest"`
	Status lifecycle.Status `json:"status"`
	// Verdict is absent while the version is pending.
	Verdict   report.Verdict `json:"verdict,omitempty"`
	ReportURL string         `json:"report_url"`
	// Sequence is that of the latest webhook.
	Sequence int `json:"sequence"`
	// Revision can be sent with a decision, which is refused if the version has changed since.
	Revision    int       `json:"revision"`
	ByModerator bool      `json:"decided_by_moderator"`
	Size        int64     `json:"size"`
	UploadedAt  time.Time `json:"uploaded_at"`
	// Holds are the reasons that need a moderator whatever the findings are.
	Holds []string `json:"holds"`
	// Headline, Severity and Counts describe the findings that are not waived.
	Headline string          `json:"headline,omitempty"`
	Severity report.Severity `json:"severity,omitempty"`
	Counts   Counts          `json:"counts"`
	// Flagged is an approved version with a finding that a moderator has yet to see.
	Flagged    bool       `json:"flagged"`
	Disputed   bool       `json:"disputed"`
	Rescanning bool       `json:"rescanning"`
	QueuedAt   *time.Time `json:"queued_at,omitempty"`
}

// Counts are findings by level.
type Counts struct {
	Errors   int `json:"errors"`
	Warnings int `json:"warnings"`
	Notes    int `json:"notes"`
}

// Summarise describes a version.
func (s *Service) Summarise(v store.Version) Summary {
	return Summary{
		Ref: refOf(v), Digest: v.Digest, Status: v.Status, Verdict: v.Verdict, ReportURL: s.reportURL(v),
		Sequence: int(v.Sequence), Revision: int(v.Revision), ByModerator: v.ByModerator, Size: v.Size, UploadedAt: v.CreatedAt,
		Holds: v.Holds, Headline: v.Headline, Severity: v.Severity,
		Counts:  Counts{Errors: int(v.Errors), Warnings: int(v.Warnings), Notes: int(v.Notes)},
		Flagged: v.Flagged, Disputed: v.Disputed, Rescanning: v.Rescanning, QueuedAt: v.QueuedAt,
	}
}

func (s *Service) pageOf(paging store.Paging, rows []store.Version) store.Page[Summary] {
	return store.NewPage(paging, rows, s.Summarise, func(v store.Version) string { return store.IDCursor(v.ID) })
}

// Analysis is what one scan found.
type Analysis struct {
	Reasons          []string            `json:"reasons"`
	Failure          string              `json:"failure,omitempty"`
	RuleSet          string              `json:"rule_set,omitempty"`
	SkillName        string              `json:"skill_name,omitempty"`
	SkillDescription string              `json:"skill_description,omitempty"`
	Findings         []Finding           `json:"findings"`
	Capabilities     []report.Capability `json:"capabilities"`
	Coverage         []report.Coverage   `json:"coverage"`
	ModelReview      *report.ModelReview `json:"model_review,omitempty"`
}

func analysisOf(scan scanned, p policy.Policy, reasons []string) Analysis {
	analysis := Analysis{
		Reasons: orNone(reasons), Failure: scan.Failure, RuleSet: scan.RuleSet, SkillName: scan.Name, SkillDescription: scan.Description,
		Findings: make([]Finding, len(scan.Findings)), Capabilities: orNone(scan.Capabilities), Coverage: orNone(scan.Coverage),
		ModelReview: scan.ModelReview,
	}
	for i, f := range scan.Findings {
		f.Indicators = indicatorsOf(f, scan.Coverage)
		analysis.Findings[i] = findingOf(scan.ids[i], f, p)
	}
	return analysis
}

// Finding is a scanner's finding, graded by the policy, with its history.
type Finding struct {
	ID string `json:"id"`
	report.Finding
	// ScannerSeverity is set when the policy changed Severity.
	ScannerSeverity report.Severity `json:"scanner_severity,omitempty"`
	// Effect is the verdict that this finding would cause alone, if not waived.
	Effect  report.Verdict `json:"effect"`
	History history.State  `json:"history,omitempty"`
	// EvidenceChanged marks a finding that is not new, but whose surroundings were edited.
	EvidenceChanged bool    `json:"evidence_changed,omitempty"`
	Waived          bool    `json:"waived"`
	Waiver          *Waiver `json:"waiver,omitempty"`
	// LastSeen is the version that a fixed or unverified finding was last in.
	LastSeen string `json:"last_seen,omitempty"`
}

// Stops reports whether the finding stands in the way of a pass.
func (f Finding) Stops() bool { return f.Effect != report.Pass && !f.Waived }

func findingOf(id string, f report.Finding, p policy.Policy) Finding {
	finding := Finding{ID: id, Finding: f, Effect: p.Judge(f)}
	finding.Related, finding.Safeguards, finding.Remediation = orNone(f.Related), orNone(f.Safeguards), orNone(f.Remediation)
	if severity := p.Severity(f); severity != f.Severity {
		finding.Severity, finding.ScannerSeverity = severity, f.Severity
	}
	return finding
}

// Waiver is a moderator's clearance of a finding.
type Waiver struct {
	Reason    string     `json:"reason"`
	By        string     `json:"by"`
	CreatedAt time.Time  `json:"created_at"`
	ExpiresAt *time.Time `json:"expires_at,omitempty"`
}

// Report is all that is known of one version.
type Report struct {
	Summary
	Analysis
	// Previous is the upload that History and Fixed refer to.
	Previous string `json:"previous_version,omitempty"`
	// Provisional means that an earlier upload is still pending, so the history may change.
	Provisional bool      `json:"history_provisional,omitempty"`
	Fixed       []Finding `json:"fixed"`
	// Unverified findings are gone, but their file was not fully analysed this time.
	Unverified []Finding `json:"unverified"`
	// Release lists what would get a version that is not approved published.
	Release   []string   `json:"release"`
	Decisions []Decision `json:"decisions"`
	Scans     []ScanRun  `json:"scans"`
	Threads   []Thread   `json:"threads"`
}

// Decision is a change of status, or a moderator's confirmation of one.
type Decision struct {
	From   lifecycle.Status `json:"from"`
	To     lifecycle.Status `json:"to"`
	Cause  lifecycle.Cause  `json:"cause"`
	By     string           `json:"by"`
	Reason string           `json:"reason"`
	At     time.Time        `json:"at"`
}

// ScanRun is one of a version's scans. Its verdict ignores waivers.
type ScanRun struct {
	ID         int64          `json:"id"`
	RuleSet    string         `json:"rule_set"`
	Verdict    report.Verdict `json:"verdict"`
	Failure    string         `json:"failure,omitempty"`
	Findings   int            `json:"findings"`
	DurationMs int            `json:"duration_ms"`
	Current    bool           `json:"current"`
	At         time.Time      `json:"at"`
}

// Thread is the dispute over a finding, or without one, the appeal.
type Thread struct {
	FindingID string `json:"finding_id,omitempty"`
	// Open is true while it waits for a moderator.
	Open     bool      `json:"open"`
	Comments []Comment `json:"comments"`
}

// Comment is one message in a thread.
type Comment struct {
	Author      string    `json:"author"`
	ByModerator bool      `json:"by_moderator"`
	Body        string    `json:"body"`
	At          time.Time `json:"at"`
}

// orNone makes a nil slice empty, so that JSON has [] and never null.
func orNone[T any](items []T) []T {
	if items == nil {
		return []T{}
	}
	return items
}
