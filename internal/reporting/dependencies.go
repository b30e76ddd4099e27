package reporting

import (
	"context"

	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/internal/osv"
	"github.com/skillvet/skillvet/internal/store"
	"github.com/skillvet/skillvet/internal/vetting"
	"github.com/skillvet/skillvet/scanner/report"
)

// Dependencies lists a version's packages, with the latest that OSV has said of each. It asks OSV nothing.
func (s *Service) Dependencies(ctx context.Context, v store.Version) (api.Dependencies, error) {
	all := api.Dependencies{Ref: vetting.RefOf(v), Items: []api.Dependency{}}
	if v.ScanID == nil {
		return all, nil
	}
	scan, err := s.q.GetScan(ctx, *v.ScanID)
	if err != nil {
		return all, err
	}
	var rep report.Report
	if err := vetting.LoadInventory(ctx, s.q, v.ID, &rep); err != nil {
		return all, err
	}
	answers, err := osv.Cached(ctx, s.q, rep.Packages)
	if err != nil {
		return all, err
	}
	all.Listed, all.Items = rep.Inventory != nil && scan.Failure == "", answers.Dependencies()
	all.Check, err = s.dependencyCheck(ctx, v)
	return all, err
}

func (s *Service) dependencyCheck(ctx context.Context, v store.Version) (*api.DependencyCheck, error) {
	row, err := s.q.GetDependencyCheck(ctx, v.ID)
	switch {
	case store.Missing(err), err == nil && row.DueAt == nil:
		return nil, nil
	case row.Failure != "":
		return &api.DependencyCheck{State: api.CheckFailed, Failure: row.Failure, CheckedAt: row.CheckedAt}, nil
	}
	return &api.DependencyCheck{State: api.CheckDone, CheckedAt: row.CheckedAt}, err
}
