package reporting

import (
	"context"
	"iter"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/internal/store"
)

// Labels yields, oldest first, the versions that a moderator decided or waived
// a finding on. They come with their archives, so the export is audited.
func (s *Service) Labels(ctx context.Context, who account.Principal) (iter.Seq2[api.Labelled, error], error) {
	err := s.q.Audit(ctx, who.Actor, "labels.downloaded", "labels", "Downloaded moderators' decisions and waivers, with the archives.")
	return func(yield func(api.Labelled, error) bool) {
		for after := int64(0); ; {
			versions, err := s.q.ListModerated(ctx, after)
			if err != nil {
				yield(api.Labelled{}, err)
			}
			if err != nil || len(versions) == 0 {
				return
			}
			for _, v := range versions {
				if after = v.ID; who.Sees(v.Publisher) && !s.yieldLabelled(ctx, v, yield) {
					return
				}
			}
		}
	}, err
}

// yieldLabelled keeps room for the archive until the caller has written it.
func (s *Service) yieldLabelled(ctx context.Context, v store.Version, yield func(api.Labelled, error) bool) bool {
	release, err := s.core.Reserve(ctx, v.Size)
	if err != nil {
		return yield(api.Labelled{}, err)
	}
	defer release()
	return yield(s.labelled(ctx, v))
}

func (s *Service) labelled(ctx context.Context, v store.Version) (api.Labelled, error) {
	analysis, _, err := s.analysis(ctx, v)
	if err != nil {
		return api.Labelled{}, err
	}
	labelled := api.Labelled{Summary: s.core.Summarise(v), Findings: analysis.Findings}
	if v.ByModerator {
		decision, err := s.q.LastDecision(ctx, v.ID)
		if err != nil {
			return labelled, err
		}
		labelled.Reason = decision.Reason
	}
	if labelled.Archive, err = s.q.GetArchive(ctx, v.Digest); store.Missing(err) {
		err = nil
	}
	return labelled, err
}
