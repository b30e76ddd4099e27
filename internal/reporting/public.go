package reporting

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/internal/api/fault"
	"github.com/skillvet/skillvet/internal/store"
	"github.com/skillvet/skillvet/internal/vetting/lifecycle"
	"github.com/skillvet/skillvet/scanner/policy"
	"github.com/skillvet/skillvet/scanner/report"
	"github.com/skillvet/skillvet/scanner/rules"
)

// ErrNoSummary is the one answer for a version that is unknown or was never approved.
var ErrNoSummary = fault.New(fault.NotFound, "not_found", "There is no public summary at this address.")

const revokedWarning = "This version's approval was withdrawn. If you installed it, stop using it and remove it. " +
	"Check for tasks that it scheduled, and replace any password or token that it could read."

// PublicSummary describes a version to anyone. The reason for a revocation is for the publisher, and stays out.
func (s *Service) PublicSummary(ctx context.Context, ref api.Ref) (api.PublicSummary, error) {
	v, err := s.q.GetVersion(ctx, store.Text(ref.Publisher), store.Text(ref.Name), store.Text(ref.Version))
	if err != nil && !store.Missing(err) {
		return api.PublicSummary{}, err
	}
	if v.ApprovedScanID == nil {
		return api.PublicSummary{}, ErrNoSummary
	}
	summary := api.PublicSummary{Ref: ref, Digest: v.Digest, Status: v.Status, Since: v.StatusAt.UTC()}
	if v.Status != lifecycle.Approved {
		// A revoked version can be held and then rejected. Those who installed it need the warning all the same.
		summary.Status, summary.Warning = lifecycle.Revoked, revokedWarning
		summary.Since, err = s.revokedAt(ctx, v)
		return summary, err
	}
	analysis, _, err := s.analysis(ctx, v)
	if err != nil {
		return summary, err
	}
	scannedAt, err := s.q.GetScanTime(ctx, *v.ScanID)
	if err != nil {
		return summary, err
	}
	summary.Scan = new(publicScan(analysis))
	summary.Scan.At = scannedAt.UTC()
	summary.Changes, err = s.publicChanges(ctx, v, analysis)
	return summary, err
}

func (s *Service) revokedAt(ctx context.Context, v store.Version) (at time.Time, err error) {
	decisions, err := s.q.ListDecisions(ctx, v.ID)
	for _, d := range decisions {
		if d.FromStatus == lifecycle.Approved && d.ToStatus == lifecycle.Revoked {
			at = d.CreatedAt.UTC()
		}
	}
	return at, err
}

func publicScan(a api.Analysis) api.PublicScan {
	scan := api.PublicScan{
		RuleSet: a.RuleSet, Finished: a.Failure == "", Files: len(a.Coverage),
		Capabilities: []api.PublicCapability{}, Warnings: []api.PublicWarning{},
	}
	for _, file := range a.Coverage {
		if file.State == report.Analysed {
			scan.Analysed++
		}
	}
	for _, c := range a.Capabilities {
		if c.Kind == report.AddsHook {
			c.Value, _, _ = strings.Cut(c.Value, ": ") // The rest is a line of source.
		}
		if public := (api.PublicCapability{Kind: c.Kind, Value: c.Value}); !slices.Contains(scan.Capabilities, public) {
			scan.Capabilities = append(scan.Capabilities, public)
		}
	}
	for _, f := range a.Findings {
		if f.Waived {
			scan.Waived++
		} else if f.Severity.Level() != report.Note {
			scan.Warnings = withWarning(scan.Warnings, f)
		}
	}
	slices.SortStableFunc(scan.Warnings, func(a, b api.PublicWarning) int { return b.Severity.Rank() - a.Severity.Rank() })
	return scan
}

// withWarning takes its words from the catalogue, because a finding's own quote the upload.
func withWarning(warnings []api.PublicWarning, f api.Finding) []api.PublicWarning {
	i := slices.IndexFunc(warnings, func(w api.PublicWarning) bool { return w.Rule == f.Rule })
	if i < 0 {
		doc, _ := rules.Lookup(f.Rule)
		if f.Step == policy.CustomStep {
			doc.Title = "It matches one of this marketplace's own rules"
		}
		i, warnings = len(warnings), append(warnings, api.PublicWarning{Rule: f.Rule, Title: cmp.Or(doc.Title, f.Category.Name()), Impact: doc.Impact})
	}
	warnings[i].Count++
	if f.Severity.Rank() > warnings[i].Severity.Rank() {
		warnings[i].Severity = f.Severity
	}
	return warnings
}

// publicChanges skips the uploads that are not approved, since even their names are private.
func (s *Service) publicChanges(ctx context.Context, v store.Version, analysis api.Analysis) (*api.PublicChanges, error) {
	previous, err := s.q.LastApproved(ctx, v.SkillID, v.ID)
	if store.Missing(err) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	earlier, _, err := s.analysis(ctx, previous)
	if err != nil || earlier.Failure != "" || analysis.Failure != "" {
		return nil, err // A failed scan would read as a skill that does nothing.
	}
	was, now := publicScan(earlier), publicScan(analysis)
	changes := &api.PublicChanges{
		Previous: previous.Version, Gained: without(now.Capabilities, was.Capabilities), Lost: without(was.Capabilities, now.Capabilities),
		NewWarnings: surplus(now.Warnings, was.Warnings), GoneWarnings: surplus(was.Warnings, now.Warnings),
	}
	digests := map[string]string{}
	for _, file := range earlier.Coverage {
		digests[file.Path] = file.SHA256
	}
	for _, file := range analysis.Coverage {
		if digest, known := digests[file.Path]; !known {
			changes.FilesAdded++
		} else if digest != file.SHA256 {
			changes.FilesChanged++
		}
		delete(digests, file.Path)
	}
	changes.FilesRemoved = len(digests)
	return changes, nil
}

func without(all, others []api.PublicCapability) []api.PublicCapability {
	return slices.DeleteFunc(slices.Clone(all), func(c api.PublicCapability) bool { return slices.Contains(others, c) })
}

// surplus lists the rules that have more findings in all than in others, with the difference as their count.
func surplus(all, others []api.PublicWarning) []api.PublicWarning {
	more := []api.PublicWarning{}
	for _, w := range all {
		if i := slices.IndexFunc(others, func(other api.PublicWarning) bool { return other.Rule == w.Rule }); i >= 0 {
			w.Count -= others[i].Count
		}
		if w.Count > 0 {
			more = append(more, w)
		}
	}
	return more
}
