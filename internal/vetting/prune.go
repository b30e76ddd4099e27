package vetting

import (
	"context"
	"log/slog"
	"time"
)

const (
	keepModelAnswers = 90 * 24 * time.Hour
	keepOSVAnswers   = 90 * 24 * time.Hour
	// pruneBatch keeps each transaction short, though an archive may be 100 MiB.
	pruneBatch = 50
)

// Prune deletes old answers of the model and of OSV and, if keepArchives is above zero,
// the archives older than that which nothing needs. Reports are never deleted.
// It stops after about turn, and reports whether it got to the end.
func (s *Service) Prune(ctx context.Context, keepArchives, turn time.Duration) (done bool, err error) {
	start := time.Now()
	if err := s.q.DeleteOSVAnswers(ctx, start.Add(-keepOSVAnswers)); err != nil {
		return true, err
	}
	if err := s.q.DeleteModelAnswers(ctx, start.Add(-keepModelAnswers)); err != nil || keepArchives <= 0 {
		return true, err
	}
	for time.Since(start) < turn {
		deleted, err := s.q.DeleteOldArchives(ctx, start.Add(-keepArchives), pruneBatch)
		if deleted > 0 {
			slog.InfoContext(ctx, "deleted old archives", "archives", deleted)
		}
		if err != nil || deleted < pruneBatch {
			return true, err
		}
	}
	return false, nil
}
