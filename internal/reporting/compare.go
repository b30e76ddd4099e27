package reporting

import (
	"context"
	"errors"
	"math"

	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/internal/store"
	"github.com/skillvet/skillvet/internal/vetting"
	"github.com/skillvet/skillvet/internal/vetting/filediff"
	"github.com/skillvet/skillvet/scanner/archive"
)

// Compare compares a version with the one called from or, if that is empty, with the upload before it.
func (s *Service) Compare(ctx context.Context, to store.Version, from string) (api.Comparison, error) {
	if from != "" {
		base, err := s.q.GetVersion(ctx, to.Publisher, to.Name, store.Text(from))
		if err != nil {
			return api.Comparison{}, store.OrMissing(err, "version to compare with")
		}
		return s.compare(ctx, &base, to)
	}
	earlier, err := s.q.ListVersions(ctx, to.SkillID, to.ID, 1)
	if err != nil {
		return api.Comparison{}, err
	}
	if len(earlier) == 0 {
		return s.compare(ctx, nil, to)
	}
	return s.compare(ctx, &earlier[0], to)
}

// Review assembles a version's review.
func (s *Service) Review(ctx context.Context, v store.Version) (review api.Review, err error) {
	var base *store.Version
	if approved, err := s.q.LastApproved(ctx, v.SkillID, v.ID); err == nil {
		base = &approved
	} else if !store.Missing(err) {
		return review, err
	}
	if review.Changes, err = s.compare(ctx, base, v); err != nil {
		return review, err
	}
	if review.Record, err = s.record(ctx, v); err != nil {
		return review, err
	}
	review.Report, err = s.Report(ctx, v)
	return review, err
}

func (s *Service) record(ctx context.Context, v store.Version) (api.Record, error) {
	publisher, err := s.q.GetPublisher(ctx, v.Publisher)
	if err != nil {
		return api.Record{}, err
	}
	copies, err := s.q.ListBarredCopies(ctx, v.ContentDigest, v.ID)
	if err != nil {
		return api.Record{}, err
	}
	versions, err := s.q.ListBarredOfSkill(ctx, v.SkillID, v.ID)
	return api.Record{
		SuspendedAt: publisher.SuspendedAt, SuspendedReason: publisher.SuspendedReason,
		Copies: s.core.PageOf(api.Paging{}, copies).Items, Versions: s.core.PageOf(api.Paging{}, versions).Items,
	}, err
}

// Siblings names the latest 200 versions of the same skill, newest first.
func (s *Service) Siblings(ctx context.Context, v store.Version) ([]string, error) {
	rows, err := s.q.ListVersions(ctx, v.SkillID, math.MaxInt64, 200)
	names := make([]string, len(rows))
	for i, row := range rows {
		names[i] = row.Version
	}
	return names, err
}

func (s *Service) compare(ctx context.Context, from *store.Version, to store.Version) (api.Comparison, error) {
	after, p, err := s.analysis(ctx, to)
	if err != nil {
		return api.Comparison{}, err
	}
	result := api.Comparison{To: s.core.Summarise(to), Findings: after.Findings, Files: []filediff.File{}}
	versions := []store.Version{to}
	var before api.Analysis
	if from != nil {
		result.From, versions = new(s.core.Summarise(*from)), []store.Version{*from, to}
		if before, _, err = s.analysis(ctx, *from); err != nil {
			return result, err
		}
		err = s.diffFiles(ctx, *from, to, &result)
		if result.FilesGone = errors.Is(err, vetting.ErrArchiveGone); err != nil && !result.FilesGone {
			return result, err
		}
	}
	result.Gained, result.Lost = vetting.MissingFrom(before.Capabilities, after.Capabilities), vetting.MissingFrom(after.Capabilities, before.Capabilities)
	if to.ScanID == nil || after.Failure != "" {
		result.Lost = result.Lost[:0]
	}
	line, err := s.trace(ctx, versions)
	if err != nil {
		return result, err
	}
	result.Fixed, result.Unverified, err = s.applyLastStep(ctx, line, result.Findings, p)
	return result, err
}

func (s *Service) diffFiles(ctx context.Context, from, to store.Version, result *api.Comparison) error {
	// One reservation for both: two requests that each held one would wait for ever.
	release, err := s.core.Reserve(ctx, from.Size, to.Size)
	if err != nil {
		return err
	}
	defer release()
	var bundles [2]*archive.Bundle
	for i, v := range []store.Version{from, to} {
		if bundles[i], err = s.core.OpenStored(ctx, v); err != nil {
			return err
		}
	}
	result.Files = filediff.Bundles(bundles[0], bundles[1])
	return nil
}
