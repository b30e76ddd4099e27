package reporting

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/internal/store"
	"github.com/skillvet/skillvet/internal/vetting"
	"github.com/skillvet/skillvet/internal/vetting/history"
	"github.com/skillvet/skillvet/scanner/policy"
)

// lookBack is how many earlier uploads history considers. A finding that was
// fixed longer ago than that counts as new when it returns.
const lookBack = 100

// timeline is the history of some versions of one skill, oldest first.
type timeline struct {
	versions []store.Version
	steps    []history.Step
}

// trace works history out from the versions' current scans. It is never stored,
// so it is right whichever scan finished first. A pending version counts as a
// scan that proves nothing.
func (s *Service) trace(ctx context.Context, versions []store.Version) (timeline, error) {
	snapshots, place := make([]history.Snapshot, len(versions)), map[int64]*history.Snapshot{}
	var scanIDs []int64
	for i, v := range versions {
		snapshots[i].Failed = true
		if v.ScanID != nil {
			scanIDs, place[*v.ScanID] = append(scanIDs, *v.ScanID), &snapshots[i]
		}
	}
	scans, err := s.q.ListScanCoverage(ctx, scanIDs)
	if err != nil {
		return timeline{}, err
	}
	for _, scan := range scans {
		place[scan.ID].Failed, place[scan.ID].ReadByModel = scan.Failure != "", scan.ReadByModel
		if err := json.Unmarshal(scan.Coverage, &place[scan.ID].Files); err != nil {
			return timeline{}, err
		}
	}
	keys, err := s.q.ListFindingKeys(ctx, scanIDs)
	for _, k := range keys {
		snapshot := place[k.ScanID]
		snapshot.Findings = append(snapshot.Findings, history.Key{
			Rule: k.Rule, Path: k.Path, Subject: k.Subject, TextHash: k.TextHash, OtherHashes: k.OtherHashes, Evidence: k.Evidence,
		})
	}
	for i, v := range versions {
		if v.ScanID != nil {
			snapshots[i] = *place[*v.ScanID] // A version may be compared with itself.
		}
	}
	return timeline{versions: versions, steps: history.Trace(snapshots)}, err
}

// traceUpTo is the history that ends with the given versions, which are newest first.
func (s *Service) traceUpTo(ctx context.Context, newest ...store.Version) (timeline, error) {
	oldest := newest[len(newest)-1]
	earlier, err := s.q.ListVersions(ctx, oldest.SkillID, oldest.ID, lookBack)
	if err != nil {
		return timeline{}, err
	}
	versions := slices.Concat(newest, earlier)
	slices.Reverse(versions)
	return s.trace(ctx, versions)
}

func (s *Service) addHistory(ctx context.Context, r *api.Report, v store.Version, p policy.Policy) error {
	line, err := s.traceUpTo(ctx, v)
	if err != nil {
		return err
	}
	if n := len(line.versions); n > 1 {
		r.Previous = line.versions[n-2].Version
	}
	r.Provisional = slices.ContainsFunc(line.versions, func(v store.Version) bool { return v.ScanID == nil })
	r.Fixed, r.Unverified, err = s.applyLastStep(ctx, line, r.Findings, p)
	return err
}

// applyLastStep marks the last version's findings, and loads those that are gone from it.
func (s *Service) applyLastStep(ctx context.Context, line timeline, findings []api.Finding, p policy.Policy) (fixed, unverified []api.Finding, err error) {
	step := line.steps[len(line.steps)-1]
	for i, state := range step.States {
		findings[i].History, findings[i].EvidenceChanged = state, step.EvidenceChanged[i]
	}
	scans := map[int]vetting.Scan{}
	load := func(refs []history.Ref, state history.State) ([]api.Finding, error) {
		gone := []api.Finding{}
		for _, ref := range refs {
			source := line.versions[ref.Snapshot]
			scan, loaded := scans[ref.Snapshot]
			if !loaded {
				if scan, err = vetting.LoadScan(ctx, s.q, *source.ScanID); err != nil {
					return nil, err
				}
				scans[ref.Snapshot] = scan
			}
			f := vetting.FindingOf(scan.IDs[ref.Finding], scan.Findings[ref.Finding], p)
			f.History, f.LastSeen = state, source.Version
			// Its lines are those of another version.
			f.Snippet, f.Related = nil, f.Related[:0]
			gone = append(gone, f)
		}
		return gone, nil
	}
	if fixed, err = load(step.Fixed, history.Fixed); err != nil {
		return nil, nil, err
	}
	unverified, err = load(step.Unverified, history.Unverified)
	return fixed, unverified, err
}
