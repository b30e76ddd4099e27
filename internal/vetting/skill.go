package vetting

import (
	"context"
	"strings"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/fault"
	"github.com/skillvet/skillvet/internal/history"
	"github.com/skillvet/skillvet/internal/lifecycle"
	"github.com/skillvet/skillvet/internal/store"
)

// SkillFilter narrows the list of skills.
type SkillFilter struct {
	store.Paging
	// Search is a part of "publisher/name".
	Search    string `query:"q"`
	Publisher string `query:"publisher"`
	// Status is that of the latest version.
	Status lifecycle.Status `query:"status"`
}

// Skills lists the skills that the caller may see, by their latest version, newest first.
func (s *Service) Skills(ctx context.Context, who account.Principal, filter SkillFilter) (store.Page[Summary], error) {
	before, err := filter.Before()
	if err != nil {
		return store.Page[Summary]{}, err
	}
	everyone, publishers := who.Visible()
	if filter.Publisher != "" {
		everyone, publishers = false, nil
		if who.Sees(filter.Publisher) {
			publishers = []string{store.Text(filter.Publisher)}
		}
	}
	rows, err := s.q.ListSkills(ctx, store.ListSkillsParams{
		Before: before, Everyone: everyone, Publishers: publishers, PageSize: filter.Fetch(),
		Search: store.Text(strings.TrimSpace(filter.Search)), Status: store.Text(string(filter.Status)),
	})
	return s.pageOf(filter.Paging, rows), err
}

// Skill is one page of a skill's versions, newest first.
type Skill struct {
	Publisher string `json:"publisher"`
	Name      string `json:"name"`
	store.Page[Upload]
}

// Upload is a version with the number of findings in each state of history.
type Upload struct {
	Summary
	History map[history.State]int `json:"history"`
}

// Skill lists a skill's versions.
func (s *Service) Skill(ctx context.Context, who account.Principal, publisher, name string, paging store.Paging) (Skill, error) {
	if !who.Sees(publisher) {
		return Skill{}, fault.Missing("skill")
	}
	before, err := paging.Before()
	if err != nil {
		return Skill{}, err
	}
	skill, err := s.q.GetSkill(ctx, store.Text(publisher), store.Text(name))
	if err != nil {
		return Skill{}, store.OrMissing(err, "skill")
	}
	rows, err := s.q.ListVersions(ctx, skill.ID, before, paging.Fetch())
	if err != nil {
		return Skill{}, err
	}
	var line timeline
	if len(rows) > 0 {
		if line, err = s.traceUpTo(ctx, rows...); err != nil {
			return Skill{}, err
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
	return Skill{Publisher: publisher, Name: name, Page: store.NewPage(paging, rows,
		func(v store.Version) Upload { return Upload{Summary: s.Summarise(v), History: counts[v.ID]} },
		func(v store.Version) string { return store.IDCursor(v.ID) })}, nil
}

// Approved reports whether a version exists and is approved. Anyone may ask,
// so it does not tell a version that was stopped from one that was never uploaded.
func (s *Service) Approved(ctx context.Context, ref Ref) (bool, error) {
	v, err := s.q.GetVersion(ctx, store.Text(ref.Publisher), store.Text(ref.Name), store.Text(ref.Version))
	if store.Missing(err) {
		return false, nil
	}
	return v.Status == lifecycle.Approved, err
}
