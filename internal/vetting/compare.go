package vetting

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/skillvet/skillvet/internal/filediff"
	"github.com/skillvet/skillvet/internal/store"
	"github.com/skillvet/skillvet/scanner/archive"
	"github.com/skillvet/skillvet/scanner/report"
)

// Comparison is what changed from one version of a skill to another.
type Comparison struct {
	// From is absent when there is nothing to compare with.
	From *Summary `json:"from,omitempty"`
	To   Summary  `json:"to"`
	// Findings are those of To, each new or unchanged against From.
	Findings   []Finding           `json:"findings"`
	Fixed      []Finding           `json:"fixed"`
	Unverified []Finding           `json:"unverified"`
	Gained     []report.Capability `json:"capabilities_gained"`
	Lost       []report.Capability `json:"capabilities_lost"`
	Files      []filediff.File     `json:"files"`
	// FilesGone means that an archive is no longer stored, so Files is empty.
	FilesGone bool `json:"files_unavailable,omitempty"`
}

// Compare compares a version with the one called from or, if that is empty, with the upload before it.
func (s *Service) Compare(ctx context.Context, to store.Version, from string) (Comparison, error) {
	if from != "" {
		base, err := s.q.GetVersion(ctx, to.Publisher, to.Name, store.Text(from))
		if err != nil {
			return Comparison{}, store.OrMissing(err, "version to compare with")
		}
		return s.compare(ctx, &base, to)
	}
	earlier, err := s.q.ListVersions(ctx, to.SkillID, to.ID, 1)
	if err != nil {
		return Comparison{}, err
	}
	if len(earlier) == 0 {
		return s.compare(ctx, nil, to)
	}
	return s.compare(ctx, &earlier[0], to)
}

// Review is what a moderator decides on: the report, and what changed since the last approved upload.
type Review struct {
	Report  Report     `json:"report"`
	Changes Comparison `json:"changes"`
}

// Review assembles a version's review.
func (s *Service) Review(ctx context.Context, v store.Version) (review Review, err error) {
	var base *store.Version
	if approved, err := s.q.LastApproved(ctx, v.SkillID, v.ID); err == nil {
		base = &approved
	} else if !store.Missing(err) {
		return review, err
	}
	if review.Changes, err = s.compare(ctx, base, v); err != nil {
		return review, err
	}
	review.Report, err = s.Report(ctx, v)
	return review, err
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

func (s *Service) compare(ctx context.Context, from *store.Version, to store.Version) (Comparison, error) {
	after, p, err := s.analysis(ctx, to)
	if err != nil {
		return Comparison{}, err
	}
	result := Comparison{To: s.Summarise(to), Findings: after.Findings, Files: []filediff.File{}}
	versions := []store.Version{to}
	var before Analysis
	if from != nil {
		result.From, versions = new(s.Summarise(*from)), []store.Version{*from, to}
		if before, _, err = s.analysis(ctx, *from); err != nil {
			return result, err
		}
		err = s.diffFiles(ctx, *from, to, &result)
		if result.FilesGone = errors.Is(err, errArchiveGone); err != nil && !result.FilesGone {
			return result, err
		}
	}
	result.Gained, result.Lost = missingFrom(before.Capabilities, after.Capabilities), missingFrom(after.Capabilities, before.Capabilities)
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

func (s *Service) diffFiles(ctx context.Context, from, to store.Version, result *Comparison) error {
	// One reservation for both: two requests that each held one would wait for ever.
	release, err := s.reserve(ctx, from.Size, to.Size)
	if err != nil {
		return err
	}
	defer release()
	var bundles [2]*archive.Bundle
	for i, v := range []store.Version{from, to} {
		if bundles[i], err = s.openStored(ctx, v); err != nil {
			return err
		}
	}
	result.Files = filediff.Bundles(bundles[0], bundles[1])
	return nil
}

// missingFrom lists the capabilities in others that base lacks.
func missingFrom(base, others []report.Capability) []report.Capability {
	known := map[report.Capability]bool{}
	for _, c := range base {
		known[report.Capability{Kind: c.Kind, Value: c.Value}] = true
	}
	return orNone(slices.DeleteFunc(slices.Clone(others), func(c report.Capability) bool {
		return known[report.Capability{Kind: c.Kind, Value: c.Value}]
	}))
}
