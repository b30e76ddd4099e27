// Package clones compares a version with the rest of the marketplace: it finds
// near copies, what a copy adds, and bursts of skills that share a download.
package clones

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/skillvet/skillvet/internal/store"
	"github.com/skillvet/skillvet/internal/vetting/lifecycle"
	"github.com/skillvet/skillvet/internal/vetting/sketch"
)

// Copy is a version whose SKILL.md is near another's.
type Copy struct {
	Version    store.Version
	Similarity float64
	// altered is true if it adds something to a skill before it.
	altered bool
}

// Earlier reports whether the copy was uploaded before v.
func (c Copy) Earlier(v store.Version) bool {
	return cmp.Or(c.Version.CreatedAt.Compare(v.CreatedAt), cmp.Compare(c.Version.ID, v.ID)) < 0
}

// near lists the near copies that were uploaded before a time, oldest first. At that time itself, v's ID is the bound.
func near(ctx context.Context, q *store.Queries, v store.Version, packed []byte, before time.Time, perBand int32) (copies []Copy, err error) {
	if len(packed) == 0 {
		return nil, nil
	}
	rows, err := q.ListCloneCandidates(ctx, store.ListCloneCandidatesParams{Bands: sketch.Bands(packed), PerBand: perBand, SkillID: v.SkillID, BeforeAt: before, BeforeID: v.ID})
	for _, row := range rows {
		if similarity := sketch.Similarity(packed, row.Sketch); similarity >= sketch.Near {
			copies = append(copies, Copy{Version: row.Version, Similarity: similarity, altered: row.Altered})
		}
	}
	return copies, err
}

func storedSketch(ctx context.Context, q *store.Queries, v store.Version) ([]byte, error) {
	packed, err := q.GetSketch(ctx, v.ID)
	if store.Missing(err) {
		return nil, nil
	}
	return packed, err
}

// nearestFirst puts the later of two equally near versions of a skill first.
func nearestFirst(a, b Copy) int {
	return cmp.Or(cmp.Compare(b.Similarity, a.Similarity), cmp.Compare(a.Version.SkillID, b.Version.SkillID), cmp.Compare(b.Version.ID, a.Version.ID))
}

var endOfTime = time.Date(9999, time.January, 1, 0, 0, 0, 0, time.UTC)

// Find lists other publishers' skills that are near a version, whether earlier
// or later, nearest first. Each is represented by its nearest version.
func Find(ctx context.Context, q *store.Queries, v store.Version) ([]Copy, error) {
	const perBand = 50
	packed, err := storedSketch(ctx, q, v)
	if err != nil {
		return nil, err
	}
	copies, err := near(ctx, q, v, packed, endOfTime, perBand)
	slices.SortFunc(copies, nearestFirst)
	seen := map[int64]bool{}
	return slices.DeleteFunc(copies, func(c Copy) bool {
		listed := seen[c.Version.SkillID]
		seen[c.Version.SkillID] = true
		return listed || c.Version.Publisher == v.Publisher
	}), err
}

// sources lists the earlier versions that v may have been copied from, nearest
// first. It is empty unless another publisher had the text first. A copy that was
// stopped, or adds something that no moderator has accepted, vouches for nothing.
func sources(ctx context.Context, q *store.Queries, v store.Version, packed []byte) ([]Copy, error) {
	const perBand = 8
	copies, err := near(ctx, q, v, packed, v.CreatedAt, perBand)
	if err != nil || len(copies) == 0 || copies[0].Version.Publisher == v.Publisher {
		return nil, err
	}
	first := copies[0].Version.ID
	copies = slices.DeleteFunc(copies, func(c Copy) bool {
		accepted := c.Version.Status == lifecycle.Approved && !c.Version.Flagged
		return c.Version.ID != first && !accepted && (c.Version.Status != lifecycle.Held || c.altered)
	})
	slices.SortFunc(copies, nearestFirst)
	return copies, nil
}

// Original returns the earlier skill of another publisher's that a version is nearest to, if there is one.
func Original(ctx context.Context, q *store.Queries, v store.Version) (*Copy, error) {
	packed, err := storedSketch(ctx, q, v)
	if err != nil {
		return nil, err
	}
	copies, err := sources(ctx, q, v, packed)
	if i := slices.IndexFunc(copies, func(c Copy) bool { return c.Version.Publisher != v.Publisher }); i >= 0 {
		return &copies[i], nil
	}
	return nil, err
}
