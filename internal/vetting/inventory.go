package vetting

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/skillvet/skillvet/internal/indicator"
	"github.com/skillvet/skillvet/internal/store"
	"github.com/skillvet/skillvet/internal/vetting/sketch"
	"github.com/skillvet/skillvet/scanner/report"
)

// The keys of the index that no list or search uses.
const (
	// SiteKey and DownloadKey have a report.Mention's Site.
	SiteKey     report.IndicatorKind = "site"
	DownloadKey report.IndicatorKind = "download"
	// IncompleteKey marks a version that names more than its inventory lists.
	IncompleteKey report.IndicatorKind = "incomplete"
)

type storedInventory struct {
	report.Inventory
	Packages []report.Package `json:"packages,omitempty"`
}

// Index stores what the version is compared by, and makes it searchable. It
// adds the upload's own digest to the report's inventory, and makes one if a failed scan has none.
func (c *Change) Index(ctx context.Context, rep *report.Report) error {
	v := c.Version
	stored := storedInventory{Packages: rep.Packages}
	if rep.Inventory != nil {
		stored.Inventory = *rep.Inventory
	}
	stored.Mentions = append(slices.Clip(stored.Mentions), report.Mention{
		Kind: report.FileIndicator, Value: strings.TrimPrefix(v.Digest, "sha256:"), Path: indicator.EntryPath(*rep), Line: 1,
	})
	rep.Inventory = new(stored.Inventory)

	row := store.IndexVersionParams{VersionID: v.ID, SkillID: v.SkillID, Sketch: []byte{}}
	if v.Publisher != UnnamedPublisher {
		row.Sketch = sketch.Pack(stored.Sketch)
		row.Bands = sketch.Bands(row.Sketch)
	}
	for key := range keysOf(*rep, v.Publisher != UnnamedPublisher) {
		row.Kinds, row.Vals = append(row.Kinds, string(key.Kind)), append(row.Vals, store.Text(key.Value))
	}
	stored.Sketch = nil
	var err error
	if row.Body, err = json.Marshal(stored); err != nil {
		return err
	}
	return c.Queries.IndexVersion(ctx, row)
}

// UnnamedPublisher holds the uploads of clients that send no names. Whose they
// are is not known, so they take no part in clones and bursts.
const UnnamedPublisher = "_compat"

func keysOf(rep report.Report, withSites bool) map[indicator.Key]bool {
	keys := map[indicator.Key]bool{}
	for _, m := range indicator.Mentions(rep) {
		for _, key := range indicator.Keys(m) {
			keys[key] = true
		}
		if m.Site != "" && withSites {
			keys[indicator.Key{Kind: SiteKey, Value: m.Site}] = true
			if m.Download {
				keys[indicator.Key{Kind: DownloadKey, Value: m.Site}] = true
			}
		}
	}
	if rep.Inventory.Incomplete {
		keys[indicator.Key{Kind: IncompleteKey}] = true
	}
	return keys
}

// LoadInventory gives a stored report its inventory, without the sketch, and
// its packages. It changes nothing if the version has yet to be indexed.
func LoadInventory(ctx context.Context, q *store.Queries, versionID int64, rep *report.Report) error {
	body, err := q.GetInventory(ctx, versionID)
	if store.Missing(err) {
		return nil
	} else if err != nil {
		return err
	}
	var stored storedInventory
	if err := json.Unmarshal(body, &stored); err != nil {
		return err
	}
	rep.Inventory, rep.Packages = &stored.Inventory, stored.Packages
	return nil
}

// LoadPackages returns a version's packages, or none if it has yet to be indexed.
func LoadPackages(ctx context.Context, q *store.Queries, versionID int64) ([]report.Package, error) {
	var rep report.Report
	err := LoadInventory(ctx, q, versionID, &rep)
	return rep.Packages, err
}

// Task is work that is owed to some of the stored versions.
type Task string

// The tasks.
const (
	// IndexTask is for a version that an earlier release scanned.
	IndexTask Task = "index"
	// MatchTask is for one that a change to the threat list touches.
	MatchTask Task = "match"
)

// WorkOff visits the versions in a task's backlog for about the length of turn,
// and reports whether it got to the end. One that fails holds up no other.
func (s *Service) WorkOff(ctx context.Context, task Task, turn time.Duration, visit func(store.Version) error) (done bool, failures error) {
	var deadline time.Time
	for after := int64(0); ; {
		versions, err := s.q.ListBacklog(ctx, string(task), after)
		if err != nil || len(versions) == 0 {
			return true, errors.Join(failures, err)
		}
		for _, v := range versions {
			if after = v.ID; ctx.Err() != nil {
				return false, ctx.Err()
			}
			if err := visit(v); err != nil {
				failures = errors.Join(failures, err)
			} else if deadline.IsZero() {
				deadline = time.Now().Add(turn)
			}
			if !deadline.IsZero() && time.Now().After(deadline) {
				return false, nil // The last turn reports what still fails.
			}
		}
	}
}
