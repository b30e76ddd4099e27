package intake

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/internal/api/fault"
	"github.com/skillvet/skillvet/internal/api/input"
	"github.com/skillvet/skillvet/internal/pack"
	"github.com/skillvet/skillvet/scanner/archive"
)

// maxParts bounds the work of one request.
const maxParts = 100

// Charge counts one more skill against the caller's rate limit.
type Charge func() error

// UploadForm is Upload for a person: an empty name or version is taken from the front
// matter, and an archive of several skills gives parts in place of one version.
func (s *Service) UploadForm(ctx context.Context, who account.Principal, ref api.Ref, body io.Reader, charge Charge) (one api.Summary, parts api.Parts[api.Summary], err error) {
	if err := cmp.Or(input.Name("publisher", ref.Publisher), mayUpload(who, ref.Publisher)); err != nil {
		return one, parts, err
	}
	err = s.receive(body, s.roomToStore(ctx, ref.Publisher), func(data []byte) (err error) {
		if one, err = s.admitAs(ctx, who, ref, pack.Skill{Folder: fileName(body), Data: data}); !mayHoldSeveral(err) {
			return err
		}
		skills, outside, err := s.split(data, err)
		if err != nil {
			return err
		}
		parts, err = eachPart(skills, outside, charge, func(skill pack.Skill) (api.Summary, error) {
			return s.admitAs(ctx, who, api.Ref{Publisher: ref.Publisher, Version: ref.Version}, skill)
		})
		return err
	})
	return one, parts, err
}

// admitAs fills in what ref lacks.
func (s *Service) admitAs(ctx context.Context, who account.Principal, ref api.Ref, skill pack.Skill) (api.Summary, error) {
	if ref.Name == "" || ref.Version == "" {
		bundle, err := pack.Open(skill.Data, s.core.Limits())
		if err != nil {
			return api.Summary{}, err
		}
		name, version := pack.Identify(bundle, "/"+skill.Folder, skill.Data)
		ref.Name, ref.Version = cmp.Or(ref.Name, name), cmp.Or(ref.Version, version)
	}
	if err := ref.Validate(); err != nil {
		return api.Summary{}, err
	}
	v, _, err := s.admit(ctx, who, ref, arrival{}, skill.Data)
	return s.core.Summarise(v), err
}

// CheckForm is Check for a person: an archive of several skills gives parts in place of one result.
func (s *Service) CheckForm(ctx context.Context, who account.Principal, body io.Reader, charge Charge) (one api.Checked, parts api.Parts[api.Checked], err error) {
	err = s.receive(body, s.roomToCheck(ctx, who), func(data []byte) (err error) {
		var refusal error
		if one, refusal = s.check(ctx, who, data); !mayHoldSeveral(refusal) {
			return refusal
		}
		release, err := s.core.Reserve(ctx, int64(len(data)))
		if err != nil {
			return err
		}
		skills, outside, err := s.split(data, refusal)
		if release(); err != nil {
			return err
		}
		parts, err = eachPart(skills, outside, charge, func(skill pack.Skill) (api.Checked, error) { return s.check(ctx, who, skill.Data) })
		return err
	})
	// Two skills can have the same finding, and a page shows them together.
	for i, part := range parts.Items {
		for j := range part.Result.Findings {
			part.Result.Findings[j].ID += fmt.Sprint("-", i)
		}
	}
	return one, parts, err
}

func mayHoldSeveral(err error) bool {
	refusal, ok := errors.AsType[*archive.Error](err)
	return ok && refusal.Code == archive.NoSkillFile
}

// split gives the refusal back if there is no skill further down either.
func (s *Service) split(data []byte, refusal error) (skills []pack.Skill, outside int, err error) {
	switch skills, outside, err = pack.Split(data, s.core.Limits()); {
	case err != nil:
	case len(skills) == 0:
		err = refusal
	case len(skills) > maxParts:
		err = fault.New(fault.Invalid, "too_many_skills", "The archive has %d skills, and this page takes %d. Use skillvet scan or skillvet submit, with --recursive.", len(skills), maxParts)
	}
	return skills, outside, err
}

// eachPart goes on after a refusal. The request itself has paid for the first skill.
func eachPart[T any](skills []pack.Skill, outside int, charge Charge, work func(pack.Skill) (T, error)) (api.Parts[T], error) {
	parts := api.Parts[T]{Outside: outside}
	for i, skill := range skills {
		part := api.Part[T]{Folder: skill.Folder}
		var err error
		if i > 0 {
			err = charge()
		}
		if err == nil {
			part.Result, err = work(skill)
		}
		_, isFault := errors.AsType[*fault.Error](err)
		if _, unread := errors.AsType[*archive.Error](err); unread || isFault {
			part.Refused = err.Error()
		} else if err != nil {
			return parts, err
		}
		parts.Items = append(parts.Items, part)
	}
	return parts, nil
}
