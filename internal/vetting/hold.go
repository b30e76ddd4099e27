package vetting

import (
	"context"

	"github.com/skillvet/skillvet/internal/store"
	"github.com/skillvet/skillvet/internal/vetting/lifecycle"
)

// The holds name no other version, which may be another publisher's.
const (
	holdSuspended = "The publisher is suspended."
	holdCopy      = "Its files are the same as those of a version that a moderator rejected or revoked."
	holdSuccessor = "A moderator rejected or revoked an earlier version of this skill."
)

// FindHolds lists the reasons that the version needs a moderator, whatever its
// findings are. One that is approved, revoked or decided by a moderator has none.
func FindHolds(ctx context.Context, q *store.Queries, v store.Version) ([]string, error) {
	holds := []string{}
	if v.ByModerator || v.Status == lifecycle.Approved || v.Status == lifecycle.Revoked {
		return holds, nil
	}
	found, err := q.FindHolds(ctx, store.FindHoldsParams{Publisher: v.Publisher, ContentDigest: v.ContentDigest, ID: v.ID, SkillID: v.SkillID})
	if found.Suspended {
		holds = append(holds, holdSuspended)
	}
	if found.CopiesBarred {
		holds = append(holds, holdCopy)
	}
	if found.FollowsBarred {
		holds = append(holds, holdSuccessor)
	}
	return holds, err
}
