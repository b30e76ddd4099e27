package vetting

import (
	"slices"

	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/internal/store"
	"github.com/skillvet/skillvet/scanner/policy"
	"github.com/skillvet/skillvet/scanner/report"
)

// MissingFrom lists the capabilities in others that base lacks.
func MissingFrom(base, others []report.Capability) []report.Capability {
	known := map[report.Capability]bool{}
	for _, c := range base {
		known[report.Capability{Kind: c.Kind, Value: c.Value}] = true
	}
	return api.OrEmpty(slices.DeleteFunc(slices.Clone(others), func(c report.Capability) bool {
		return known[report.Capability{Kind: c.Kind, Value: c.Value}]
	}))
}

// Summarise describes a version.
func (s *Service) Summarise(v store.Version) api.Summary {
	return api.Summary{
		Ref: RefOf(v), Digest: v.Digest, Status: v.Status, Verdict: v.Verdict, ReportURL: s.reportURL(v),
		Sequence: int(v.Sequence), Revision: int(v.Revision), ByModerator: v.ByModerator, Size: v.Size, UploadedAt: v.CreatedAt, ImportedAt: v.ImportedAt,
		Holds: v.Holds, Headline: v.Headline, Severity: v.Severity,
		Counts:  api.Counts{Errors: int(v.Errors), Warnings: int(v.Warnings), Notes: int(v.Notes)},
		Flagged: v.Flagged, FlagReason: v.FlagReason, Disputed: v.Disputed, Rescanning: v.Rescanning, QueuedAt: v.QueuedAt,
	}
}

// PageOf describes versions that were read by falling ID.
func (s *Service) PageOf(paging api.Paging, rows []store.Version) api.Page[api.Summary] {
	return api.NewPage(paging, rows, s.Summarise, func(v store.Version) string { return api.IDCursor(v.ID) })
}

// AnalysisOf describes a scan as the policy grades it.
func AnalysisOf(scan Scan, p policy.Policy, reasons []string) api.Analysis {
	analysis := api.Analysis{
		Reasons: api.OrEmpty(reasons), Failure: scan.Failure, RuleSet: scan.RuleSet, SkillName: scan.Name, SkillDescription: scan.Description,
		Findings: make([]api.Finding, len(scan.Findings)), Capabilities: api.OrEmpty(scan.Capabilities), Coverage: api.OrEmpty(scan.Coverage),
		Packages: scan.Packages, ModelReview: scan.ModelReview,
	}
	for i, f := range scan.Findings {
		f.Indicators = indicatorsOf(f, scan.Coverage)
		analysis.Findings[i] = FindingOf(scan.IDs[i], f, p)
	}
	return analysis
}

// FindingOf grades one finding by the policy.
func FindingOf(id string, f report.Finding, p policy.Policy) api.Finding {
	finding := api.Finding{ID: id, Finding: f, Effect: p.Judge(f)}
	finding.Related, finding.Safeguards, finding.Remediation = api.OrEmpty(f.Related), api.OrEmpty(f.Safeguards), api.OrEmpty(f.Remediation)
	if severity := p.Severity(f); severity != f.Severity {
		finding.Severity, finding.ScannerSeverity = severity, f.Severity
	}
	return finding
}
