package reporting

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/internal/api/fault"
	"github.com/skillvet/skillvet/internal/store"
	"github.com/skillvet/skillvet/internal/vetting/history"
	"github.com/skillvet/skillvet/internal/vetting/lifecycle"
)

// WithDigest lists the versions, of any publisher, that were uploaded as these bytes.
func (s *Service) WithDigest(ctx context.Context, digest string, paging api.Paging) (api.Page[api.Summary], error) {
	sum, err := hex.DecodeString(strings.TrimPrefix(digest, "sha256:"))
	if err != nil || len(sum) != sha256.Size {
		return api.Page[api.Summary]{}, fault.New(fault.Invalid, "bad_digest", `A digest is "sha256:" and 64 hex digits.`)
	}
	before, err := paging.Before()
	if err != nil {
		return api.Page[api.Summary]{}, err
	}
	rows, err := s.q.ListVersionsByDigest(ctx, fmt.Sprintf("sha256:%x", sum), before, paging.Fetch())
	return s.core.PageOf(paging, rows), err
}

// Publisher describes a publisher that the caller may see.
func (s *Service) Publisher(ctx context.Context, who account.Principal, name string, filter api.PublisherFilter) (api.Publisher, error) {
	if !who.Sees(name) {
		return api.Publisher{}, fault.Missing("publisher")
	}
	row, err := s.q.GetPublisher(ctx, store.Text(name))
	if err != nil {
		return api.Publisher{}, store.OrMissing(err, "publisher")
	}
	approved, err := s.q.CountApprovedOfPublisher(ctx, row.Name)
	if err != nil {
		return api.Publisher{}, err
	}
	skills, err := s.Skills(ctx, who, api.SkillFilter{Paging: filter.Paging, Publisher: name, Status: filter.Status, Versions: filter.Versions})
	return api.Publisher{
		Name: row.Name, SuspendedAt: row.SuspendedAt, SuspendedReason: row.SuspendedReason, Revision: int(row.Revision), Approved: int(approved), Page: skills,
	}, err
}

// Skills lists the skills that the caller may see, by their latest version or by all, newest first.
func (s *Service) Skills(ctx context.Context, who account.Principal, filter api.SkillFilter) (api.Page[api.Summary], error) {
	before, err := filter.Before()
	if err != nil {
		return api.Page[api.Summary]{}, err
	}
	everyone, publishers := visibleAmong(who, filter.Publisher)
	params := store.ListSkillsParams{
		Before: before, Everyone: everyone, Publishers: publishers, PageSize: filter.Fetch(),
		Patterns: store.Words(filter.Search), Status: store.Text(string(filter.Status)),
	}
	var rows []store.Version
	switch filter.Versions {
	case "", api.LatestVersions:
		rows, err = s.q.ListSkills(ctx, params)
	case api.AllVersions:
		rows, err = s.q.ListAllVersions(ctx, store.ListAllVersionsParams(params))
	default:
		err = fault.New(fault.Invalid, "bad_query", "versions is latest or all.")
	}
	return s.core.PageOf(filter.Paging, rows), err
}

// visibleAmong is who.Visible, narrowed to one publisher if a name is given.
func visibleAmong(who account.Principal, publisher string) (everyone bool, publishers []string) {
	switch {
	case publisher == "":
		return who.Visible()
	case who.Sees(publisher):
		return false, []string{store.Text(publisher)}
	default:
		return false, nil
	}
}

// Skill lists a skill's versions.
func (s *Service) Skill(ctx context.Context, who account.Principal, publisher, name string, paging api.Paging) (api.Skill, error) {
	if !who.Sees(publisher) {
		return api.Skill{}, fault.Missing("skill")
	}
	before, err := paging.Before()
	if err != nil {
		return api.Skill{}, err
	}
	skill, err := s.q.GetSkill(ctx, store.Text(publisher), store.Text(name))
	if err != nil {
		return api.Skill{}, store.OrMissing(err, "skill")
	}
	rows, err := s.q.ListVersions(ctx, skill.ID, before, paging.Fetch())
	if err != nil {
		return api.Skill{}, err
	}
	var line timeline
	if len(rows) > 0 {
		if line, err = s.traceUpTo(ctx, rows...); err != nil {
			return api.Skill{}, err
		}
	}
	counts := map[int64]map[history.State]int{}
	for i, step := range line.steps {
		count := map[history.State]int{history.New: 0, history.Unchanged: 0, history.Reintroduced: 0, history.Fixed: len(step.Fixed)}
		for _, state := range step.States {
			count[state]++
		}
		counts[line.versions[i].ID] = count
	}
	return api.Skill{Publisher: publisher, Name: name, Page: api.NewPage(paging, rows,
		func(v store.Version) api.Upload {
			return api.Upload{Summary: s.core.Summarise(v), History: counts[v.ID]}
		},
		func(v store.Version) string { return api.IDCursor(v.ID) })}, nil
}

// Approved reports whether a version exists and is approved. Anyone may ask,
// so it does not tell a version that was stopped from one that was never uploaded.
func (s *Service) Approved(ctx context.Context, ref api.Ref) (bool, error) {
	v, err := s.q.GetVersion(ctx, store.Text(ref.Publisher), store.Text(ref.Name), store.Text(ref.Version))
	if store.Missing(err) {
		return false, nil
	}
	return v.Status == lifecycle.Approved, err
}
