package moderation

import (
	"cmp"
	"context"
	"math"

	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/internal/indicator"
	"github.com/skillvet/skillvet/internal/store"
	"github.com/skillvet/skillvet/internal/vetting"
	"github.com/skillvet/skillvet/scanner/report"
)

// Copies lists the versions, of any publisher, that have a value. Of the ways to
// read the value, it takes the narrowest that finds any.
func (s *Service) Copies(ctx context.Context, filter api.CopyFilter) (copies api.Copies, err error) {
	// Copies come in hundreds, and a page is rejected at once.
	filter.Limit = cmp.Or(filter.Limit, api.MaxPageSize)
	before, err := filter.Before()
	if err != nil {
		return copies, err
	}
	readings, unreadable := indicator.Readings(filter.Kind, store.Text(filter.Value))
	if unreadable != nil {
		// A finding can name a host that is none, such as one with a placeholder in it.
		value := vetting.IndicatorValue(filter.Value)
		readings = []indicator.Indicator{{Key: indicator.Key{Kind: cmp.Or(filter.Kind, report.HostIndicator), Value: value}, Text: value}}
		copies.Problem = unreadable.Error()
	}
	reading, err := s.narrowest(ctx, readings)
	if err != nil {
		return copies, err
	}
	rows, err := s.search(ctx, reading.Key, before, filter.Fetch())
	if err != nil {
		return copies, err
	}
	if copies.Page = s.core.PageOf(filter.Paging, rows); unreadable == nil {
		copies.Searched = report.Indicator{Kind: reading.Kind, Value: reading.Text}
	} else if len(rows) > 0 || filter.Value == "" {
		copies.Problem = ""
	}
	copies.Unindexed, err = s.backlog(ctx, vetting.IndexTask)
	return copies, err
}

// narrowest looks at all versions, so that every page of a search has the same reading.
func (s *Service) narrowest(ctx context.Context, readings []indicator.Indicator) (indicator.Indicator, error) {
	if len(readings) > 1 {
		for _, reading := range readings {
			if rows, err := s.search(ctx, reading.Key, math.MaxInt64, 1); err != nil || len(rows) > 0 {
				return reading, err
			}
		}
	}
	return readings[0], nil
}

func (s *Service) search(ctx context.Context, key indicator.Key, before int64, size int32) ([]store.Version, error) {
	kind := store.Text(string(key.Kind))
	if key.IsPrefix() && key.Value != "" {
		return s.q.ListCopiesInSpan(ctx, store.ListCopiesInSpanParams{Kind: kind, Low: key.Value, High: key.End(), Before: before, PageSize: size})
	}
	return s.q.ListCopies(ctx, store.ListCopiesParams{Kind: kind, Value: key.Value, Before: before, PageSize: size})
}
