package vetting

import (
	"context"

	"github.com/skillvet/skillvet/internal/api/fault"
	"github.com/skillvet/skillvet/internal/store"
	"github.com/skillvet/skillvet/scanner/archive"
)

const (
	// memoryBudget bounds the archives that this process holds open at once.
	memoryBudget = 1 << 30
	// deflateRatio is the most that one packed byte can become.
	deflateRatio = 1032
)

// Reserve waits until there is room to hold and unpack archives of these sizes.
func (s *Service) Reserve(ctx context.Context, sizes ...int64) (release func(), err error) {
	var weight int64
	for _, size := range sizes {
		// The database driver makes two copies on the way.
		weight = min(weight+3*size+min(size*deflateRatio, s.config.Limits.UnpackedBytes), memoryBudget*3/4)
	}
	// The semaphore is first come, first served. Only one large archive may wait
	// on it at a time, or a small upload would queue behind all of them.
	large := min(weight/(memoryBudget/4), 1)
	if large > 0 {
		if err := s.bulky.Acquire(ctx, large); err != nil {
			return nil, err
		}
	}
	if err := s.memory.Acquire(ctx, weight); err != nil {
		s.bulky.Release(large)
		return nil, err
	}
	return func() { s.memory.Release(weight); s.bulky.Release(large) }, nil
}

// ErrArchiveGone refuses what needs an archive that was pruned.
var ErrArchiveGone = fault.New(fault.Gone, "archive_deleted", "This version's archive is no longer stored. Its report stays.")

// OpenStored unpacks a version's archive. The caller has reserved the memory.
func (s *Service) OpenStored(ctx context.Context, v store.Version) (*archive.Bundle, error) {
	data, err := s.q.GetArchive(ctx, v.Digest)
	if store.Missing(err) {
		return nil, ErrArchiveGone
	} else if err != nil {
		return nil, err
	}
	return archive.Reopen(data, s.config.Limits)
}
