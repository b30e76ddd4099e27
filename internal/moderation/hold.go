package moderation

import (
	"context"
	"slices"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/queue"
	"github.com/skillvet/skillvet/internal/store"
	"github.com/skillvet/skillvet/internal/vetting"
	"github.com/skillvet/skillvet/internal/vetting/lifecycle"
)

// RefreshHolds judges again the versions whose holds have started or ended. One
// that only a hold was stopping is approved.
func (s *Service) RefreshHolds(ctx context.Context, job queue.Release) error {
	if job.VersionID != 0 {
		decided, err := s.q.GetVersionByID(ctx, job.VersionID)
		if err != nil {
			return err
		}
		relatives, err := s.q.ListUndecidedRelatives(ctx, decided.SkillID, decided.ContentDigest)
		if err != nil {
			return err
		}
		return s.refreshHolds(ctx, relatives)
	}
	for after := int64(0); ; {
		versions, err := s.q.ListUndecided(ctx, after, job.Publisher)
		if err != nil || len(versions) == 0 {
			return err
		}
		if err := s.refreshHolds(ctx, versions); err != nil {
			return err
		}
		after = versions[len(versions)-1].ID
	}
}

func (s *Service) refreshHolds(ctx context.Context, versions []store.Version) error {
	for _, v := range versions {
		holds, err := vetting.FindHolds(ctx, s.q, v)
		if err == nil && !slices.Equal(holds, v.Holds) {
			_, err = s.core.Update(ctx, v, func(c *vetting.Change) error { return c.Rejudge(ctx, lifecycle.Reinstatement, account.System()) })
		}
		if err != nil {
			return err
		}
	}
	return nil
}
