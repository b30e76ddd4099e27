package vetting

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/internal/api/input"
	"github.com/skillvet/skillvet/internal/store"
	"github.com/skillvet/skillvet/internal/vetting/history"
	"github.com/skillvet/skillvet/scanner/report"
)

// Scan is a report with the ID of each finding.
type Scan struct {
	report.Report
	IDs []string
}

// find returns the index of a finding from another scan of the same bytes, or
// -1. The place counts as well as the ID, which a change to the rule can alter.
func (s Scan) find(id string, f report.Finding) int {
	if i := slices.Index(s.IDs, id); i >= 0 {
		return i
	}
	return slices.IndexFunc(s.Findings, func(g report.Finding) bool {
		if f.Step != "" {
			return g.Rule == f.Rule && g.Subject == f.Subject // Two entries can match on one line.
		}
		return g.Rule == f.Rule && g.Path == f.Path && g.Line == f.Line
	})
}

// storeScan fills the report into row, appends that to the version's scans, and returns its ID.
func storeScan(ctx context.Context, q *store.Queries, rep report.Report, row store.InsertScanParams) (int64, Scan, error) {
	// The fields that identify a finding must read the same from a column as from its body.
	rep.Findings = slices.Clone(rep.Findings)
	for i := range rep.Findings {
		f := &rep.Findings[i]
		f.Path, f.Subject = store.Text(f.Path), store.Text(f.Subject)
	}
	scan := Scan{Report: rep, IDs: history.IDs(rep.Findings)}

	rest := rep
	rest.Findings, rest.Coverage, rest.Verdict, rest.Reasons = nil, nil, "", nil
	summary, err := json.Marshal(rest)
	if err != nil {
		return 0, scan, err
	}
	coverage, err := json.Marshal(rep.Coverage)
	if err != nil {
		return 0, scan, err
	}
	row.RuleSet, row.Verdict, row.Failure = rep.RuleSet, rep.Verdict, store.Text(rep.Failure)
	row.Found, row.Summary, row.Coverage = int32(len(rep.Findings)), summary, coverage
	scanID, err := q.InsertScan(ctx, row)
	if err != nil {
		return 0, scan, err
	}
	if err := storeFindings(ctx, q, scanID, scan); err != nil {
		return 0, scan, err
	}
	return scanID, scan, storeIndicators(ctx, q, row.VersionID, rep)
}

func storeFindings(ctx context.Context, q *store.Queries, scanID int64, scan Scan) error {
	if len(scan.Findings) == 0 {
		return nil
	}
	rows := make([]store.InsertFindingsParams, len(scan.Findings))
	for i, f := range scan.Findings {
		body, err := json.Marshal(f)
		if err != nil {
			return err
		}
		rows[i] = store.InsertFindingsParams{
			ScanID: scanID, Ordinal: int32(i), PublicID: scan.IDs[i], Rule: f.Rule, Category: f.Category,
			Severity: f.Severity, Confidence: f.Confidence, Model: f.Model,
			Path: f.Path, Subject: f.Subject, TextHash: f.TextHash, OtherHashes: api.OrEmpty(f.OtherHashes), Evidence: f.Evidence, Body: body,
			AlsoRules: make([]string, len(f.Also)),
		}
		for n, match := range f.Also {
			rows[i].AlsoRules[n] = match.Rule
		}
	}
	_, err := q.InsertFindings(ctx, rows)
	return err
}

// indicatorsOf adds the digest of a finding's own file to what its rule named.
func indicatorsOf(f report.Finding, files []report.Coverage) []report.Indicator {
	indicators := slices.Clone(f.Indicators)
	if i := slices.IndexFunc(files, func(file report.Coverage) bool { return file.Path == f.Path }); i >= 0 && files[i].SHA256 != "" {
		if own := (report.Indicator{Kind: report.FileIndicator, Value: files[i].SHA256}); !slices.Contains(indicators, own) {
			indicators = append(indicators, own)
		}
	}
	return indicators
}

// IndicatorValue spells a host or a digest in one way, short enough for an index.
func IndicatorValue(value string) string {
	return input.Clip(strings.TrimPrefix(strings.ToLower(strings.TrimSpace(value)), "sha256:"), 300)
}

// storeIndicators makes each value that a scanner's finding links to searchable, as the finding spells it.
func storeIndicators(ctx context.Context, q *store.Queries, versionID int64, rep report.Report) error {
	var kinds, values []string
	for _, f := range rep.Findings {
		for _, indicator := range f.Indicators {
			if f.Step == "" && indicator.Kind != report.FileIndicator {
				kinds, values = append(kinds, string(indicator.Kind)), append(values, IndicatorValue(indicator.Value))
			}
		}
	}
	if len(kinds) == 0 {
		return nil
	}
	return q.InsertIndicators(ctx, kinds, values, versionID)
}

// LoadScan reads a stored scan.
func LoadScan(ctx context.Context, q *store.Queries, scanID int64) (Scan, error) {
	var scan Scan
	row, err := q.GetScan(ctx, scanID)
	if err != nil {
		return scan, err
	}
	if err := json.Unmarshal(row.Summary, &scan.Report); err != nil {
		return scan, err
	}
	if err := json.Unmarshal(row.Coverage, &scan.Coverage); err != nil || row.Found == 0 {
		return scan, err
	}
	rows, err := q.ListFindings(ctx, scanID)
	if err != nil {
		return scan, err
	}
	scan.Findings, scan.IDs = make([]report.Finding, len(rows)), make([]string, len(rows))
	for i, finding := range rows {
		scan.IDs[i] = finding.PublicID
		if err := json.Unmarshal(finding.Body, &scan.Findings[i]); err != nil {
			return scan, err
		}
	}
	return scan, nil
}
