// Package skillhub writes results in the form of Cisco's skill-scanner API, which
// iflytek SkillHub calls.
package skillhub

import (
	"cmp"
	"crypto/rand"
	"slices"
	"strings"
	"time"

	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/internal/telemetry/buildinfo"
	"github.com/skillvet/skillvet/scanner/archive"
	"github.com/skillvet/skillvet/scanner/report"
)

const analyzer = "skillvet"

// Health is the reply to GET /health.
type Health struct {
	Status    string   `json:"status"`
	Version   string   `json:"version"`
	Analyzers []string `json:"analyzers_available"`
}

// Healthy is the only Health: a service that cannot scan answers with an error.
func Healthy() Health {
	return Health{Status: "healthy", Version: buildinfo.Version(), Analyzers: []string{analyzer}}
}

// Result is the reply to POST /scan-upload.
type Result struct {
	ScanID    string `json:"scan_id"`
	SkillName string `json:"skill_name"`
	Safe      bool   `json:"is_safe"`
	// MaxSeverity gives SkillHub's verdict on an unsafe skill: CRITICAL is blocked, and HIGH dangerous.
	MaxSeverity   string    `json:"max_severity"`
	FindingsCount int       `json:"findings_count"`
	Findings      []Finding `json:"findings"`
	Seconds       float64   `json:"scan_duration_seconds"`
	Timestamp     time.Time `json:"timestamp"`
	// ReportURL is not in Cisco's format. Its clients ignore it.
	ReportURL string `json:"report_url,omitempty"`
}

// Finding is a finding in Cisco's form.
type Finding struct {
	ID          string   `json:"id"`
	RuleID      string   `json:"rule_id"`
	Severity    string   `json:"severity"`
	Category    string   `json:"category"`
	Title       string   `json:"title"`
	Description string   `json:"description"`
	FilePath    string   `json:"file_path"`
	LineNumber  *int     `json:"line_number" jsonschema:"nullable"`
	Snippet     string   `json:"snippet"`
	Remediation string   `json:"remediation"`
	Analyzer    string   `json:"analyzer"`
	Metadata    Metadata `json:"metadata"`
}

// Metadata holds what Cisco's form has no field for.
type Metadata struct {
	Category   report.Category    `json:"category,omitempty"`
	Confidence report.Confidence  `json:"confidence,omitempty"`
	Safeguards []report.Safeguard `json:"safeguards,omitempty"`
	ReportURL  string             `json:"report_url,omitempty"`
}

const otherCategory = "policy_violation"

// categories gives the nearest of Cisco's names.
var categories = map[report.Category]string{
	"T01": "prompt_injection", "T02": "prompt_injection", "T03": "supply_chain_attack", "T04": "malware",
	"T06": "autonomy_abuse", "T08": "supply_chain_attack",
}

// FromReport describes a scanned version. It is safe only if it passed and is
// approved. Waived findings are left out, since the format cannot mark them.
func FromReport(stored api.Report, took time.Duration) (Result, error) {
	rep, _, err := stored.Export()
	if err != nil {
		return Result{}, err
	}
	if stored.Accepted() {
		// SkillHub's own reviewers read this as the scanner's opinion, so an approval does not hide the findings.
		rep.Verdict, rep.Reasons = stored.Verdict, stored.Reasons
	}
	result := Result{
		ScanID: stored.Name, SkillName: cmp.Or(rep.Name, stored.Name), Safe: rep.Verdict == report.Pass, MaxSeverity: "SAFE",
		Findings: []Finding{}, ReportURL: stored.ReportURL,
	}
	var worst report.Severity
	for _, f := range stored.Findings {
		if f.Waived {
			continue
		}
		result.Findings = append(result.Findings, findingOf(f, stored.ReportURL))
		if f.Severity.Rank() > worst.Rank() {
			worst, result.MaxSeverity = f.Severity, upper(f.Severity)
		}
	}
	if !result.Safe {
		level := report.High
		if rep.Verdict == report.Block {
			level = report.Critical
		}
		result.MaxSeverity = upper(level)
		// A failed scan, a hold or a moderator's decision has no finding to show for it.
		if worst.Rank() < level.Rank() {
			cause := notice("version-"+string(stored.Status), level, "skillvet does not pass this skill", strings.Join(rep.Reasons, "\n"))
			cause.Remediation, cause.Metadata.ReportURL = strings.Join(stored.Release, "\n"), stored.ReportURL
			result.Findings = slices.Insert(result.Findings, 0, cause)
		}
	}
	return result.finish(took), nil
}

// FromRefusal describes an archive that could not be read. It is a result and
// no error, because SkillHub retries an error and then shows no cause.
func FromRefusal(refusal *archive.Error, took time.Duration) Result {
	cause := notice(string(refusal.Code), report.High, "The archive could not be scanned", refusal.Message)
	return Result{ScanID: "refused-" + rand.Text(), SkillName: "unknown", MaxSeverity: cause.Severity, Findings: []Finding{cause}}.finish(took)
}

func (r Result) finish(took time.Duration) Result {
	r.FindingsCount, r.Seconds, r.Timestamp = len(r.Findings), took.Round(time.Millisecond).Seconds(), time.Now().UTC()
	return r
}

func notice(id string, severity report.Severity, title, description string) Finding {
	return Finding{ID: id, RuleID: id, Severity: upper(severity), Category: otherCategory, Title: title, Description: description, Analyzer: analyzer}
}

func findingOf(f api.Finding, reportURL string) Finding {
	finding := Finding{
		ID: f.ID, RuleID: f.Rule, Severity: upper(f.Severity), Category: cmp.Or(categories[f.Category], otherCategory),
		Title: f.Title, Description: strings.TrimSpace(f.Analysis + " " + f.Impact), FilePath: f.Path,
		Remediation: strings.Join(f.Remediation, "\n"), Analyzer: analyzer,
		Metadata: Metadata{Category: f.Category, Confidence: f.Confidence, Safeguards: f.Safeguards, ReportURL: reportURL},
	}
	if f.Line > 0 {
		finding.LineNumber = &f.Line
	}
	if f.Snippet != nil {
		// A client that keeps findings in Postgres could not store a NUL.
		finding.Snippet = strings.ReplaceAll(f.Snippet.Text, "\x00", "\uFFFD")
	}
	return finding
}

func upper(severity report.Severity) string { return strings.ToUpper(string(severity)) }
