package reporting

import (
	"context"
	"errors"
	"slices"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/internal/clones"
	"github.com/skillvet/skillvet/internal/store"
	"github.com/skillvet/skillvet/internal/vetting"
	"github.com/skillvet/skillvet/internal/vetting/filediff"
)

func (s *Service) nearCopy(c clones.Copy, of store.Version) api.NearCopy {
	return api.NearCopy{Summary: s.core.Summarise(c.Version), Similarity: c.Similarity, Earlier: c.Earlier(of)}
}

// NearCopies lists the other publishers' skills with much the same SKILL.md, nearest first.
func (s *Service) NearCopies(ctx context.Context, who account.Principal, v store.Version) (api.Page[api.NearCopy], error) {
	copies, err := clones.Find(ctx, s.q, v)
	page := api.Page[api.NearCopy]{Items: []api.NearCopy{}}
	for _, c := range copies {
		if who.Sees(c.Version.Publisher) && len(page.Items) < api.MaxPageSize {
			page.Items = append(page.Items, s.nearCopy(c, v))
		}
	}
	return page, err
}

// Original compares a version with the skill that it is a near copy of. It is nil if there is none that the caller may see.
func (s *Service) Original(ctx context.Context, who account.Principal, v store.Version) (*api.Original, error) {
	earlier, err := clones.Original(ctx, s.q, v)
	if err != nil || earlier == nil || !who.Sees(earlier.Version.Publisher) {
		return nil, err
	}
	comparison := api.Comparison{Files: []filediff.File{}}
	err = s.diffFiles(ctx, earlier.Version, v, &comparison)
	original := &api.Original{NearCopy: s.nearCopy(*earlier, v), Files: comparison.Files, FilesGone: errors.Is(err, vetting.ErrArchiveGone)}
	if err != nil && !original.FilesGone {
		return nil, err
	}
	for _, file := range original.Files {
		for i, hunk := range file.Hunks {
			file.Hunks[i] = slices.DeleteFunc(hunk, func(line filediff.Line) bool { return line.Change == filediff.Kept })
		}
	}
	return original, nil
}
