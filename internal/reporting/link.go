package reporting

import (
	"cmp"
	"context"
	"slices"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/internal/store"
	"github.com/skillvet/skillvet/scanner/report"
	"github.com/skillvet/skillvet/scanner/rules"
)

// ReportFor is Report for a caller who may hold only the version's link. A link
// opens one version, so it names the rules that earlier ones matched and quotes nothing of them.
func (s *Service) ReportFor(ctx context.Context, who account.Principal, v store.Version) (api.Report, error) {
	r, err := s.Report(ctx, v)
	if who.Known() {
		return r, err
	}
	for _, gone := range [][]api.Finding{r.Fixed, r.Unverified} {
		for i, f := range gone {
			gone[i] = withoutUpload(f, r.Coverage)
		}
	}
	return r, err
}

// withoutUpload lists the fields to keep, so that a field added later stays out.
func withoutUpload(f api.Finding, files []report.Coverage) api.Finding {
	doc, _ := rules.Lookup(f.Rule)
	bare := api.Finding{
		ID: f.ID, Effect: f.Effect, History: f.History, LastSeen: f.LastSeen, ScannerSeverity: f.ScannerSeverity,
		Finding: report.Finding{
			Rule: f.Rule, Revision: f.Revision, Category: f.Category, Severity: f.Severity, Confidence: f.Confidence, Model: f.Model,
			Title:   cmp.Or(doc.Title, f.Category.Name()),
			Related: []report.Location{}, Safeguards: []report.Safeguard{}, Remediation: []string{},
		},
	}
	if slices.ContainsFunc(files, func(file report.Coverage) bool { return file.Path == f.Path }) {
		bare.Path = f.Path
	}
	return bare
}
