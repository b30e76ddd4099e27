package osv

import (
	"cmp"
	"context"
	"encoding/json"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/internal/api/input"
	"github.com/skillvet/skillvet/internal/store"
	"github.com/skillvet/skillvet/scanner/report"
)

// Answers is what the cache holds about some packages.
type Answers struct {
	packages []report.Package
	byQuery  map[string]store.OsvAnswer
	records  map[string]record
}

// Cached reads the answers about packages, whatever their age. It asks OSV nothing.
func Cached(ctx context.Context, q *store.Queries, packages []report.Package) (Answers, error) {
	byQuery, err := loadAnswers(ctx, q, queriesFor(packages))
	a := Answers{packages: packages, byQuery: byQuery, records: map[string]record{}}
	var ids []string
	for _, answer := range byQuery {
		ids = append(ids, answer.Advisories...)
	}
	if err != nil || len(ids) == 0 {
		return a, err
	}
	rows, err := q.ListOSVRecords(ctx, ids)
	for _, row := range rows {
		var r record
		if err := json.Unmarshal(row.Body, &r); err != nil {
			return a, err
		}
		a.records[row.ID] = r
	}
	return a, err
}

func loadAnswers(ctx context.Context, q *store.Queries, queries []query) (map[string]store.OsvAnswer, error) {
	if len(queries) == 0 {
		return nil, nil
	}
	keys := make([]string, len(queries))
	for i, each := range queries {
		keys[i] = each.key()
	}
	rows, err := q.ListOSVAnswers(ctx, keys)
	answers := make(map[string]store.OsvAnswer, len(rows))
	for _, row := range rows {
		answers[row.Query] = row
	}
	return answers, err
}

// Unanswered lists the packages that OSV covers, and has not answered about after since.
func (a Answers) Unanswered(since time.Time) []report.Package {
	return slices.DeleteFunc(slices.Clone(a.packages), func(p report.Package) bool {
		q, skipped := queryFor(p)
		return skipped != "" || a.byQuery[q.key()].CheckedAt.After(since)
	})
}

// Oldest is the time of the oldest answer. It reports false if there is none.
func (a Answers) Oldest() (oldest time.Time, found bool) {
	for _, answer := range a.byQuery {
		if !found || answer.CheckedAt.Before(oldest) {
			oldest, found = answer.CheckedAt, true
		}
	}
	return oldest, found
}

// Dependencies describes each package, worst first.
func (a Answers) Dependencies() []api.Dependency {
	all := make([]api.Dependency, len(a.packages))
	for i, p := range a.packages {
		all[i] = a.dependency(p)
	}
	slices.SortFunc(all, func(x, y api.Dependency) int {
		return cmp.Or(slices.Index(api.DependencyStates, x.State)-slices.Index(api.DependencyStates, y.State), cmp.Compare(x.PURL, y.PURL))
	})
	return all
}

func (a Answers) dependency(p report.Package) api.Dependency {
	q, skipped := queryFor(p)
	d := api.Dependency{Package: p, State: api.NotChecked, Note: skipped, Advisories: []api.Advisory{}}
	answer, answered := a.byQuery[q.key()]
	if skipped != "" || !answered {
		return d
	}
	d.State, d.CheckedAt = api.NoAdvisories, &answer.CheckedAt
	if q.version == "" {
		d.Note = "It is not pinned, so it was checked for malware only."
	}
	var live []record
	for _, id := range slices.Compact(slices.Sorted(slices.Values(answer.Advisories))) {
		if r := a.records[id]; r.Withdrawn == "" && (q.version != "" || !r.excludedBy(q, p.Requirement)) {
			live = append(live, r)
		}
	}
	switch malware := slices.DeleteFunc(slices.Clone(live), func(r record) bool { return !r.malicious() }); {
	case len(malware) > 0 && (q.version != "" || slices.ContainsFunc(malware, func(r record) bool { return r.affectsAll(q) })):
		d.State, d.Note, live = api.Malicious, "", malware
	case len(malware) > 0:
		d.State, d.Note = api.MaybeMalicious, "It is not pinned, and may resolve to a malicious release."
	case len(live) > 0:
		d.State = api.Vulnerable
	}
	for _, r := range live {
		d.Advisories = addAdvisory(d.Advisories, r, q)
	}
	return d
}

// addAdvisory lists a flaw once, though several databases record it.
func addAdvisory(listed []api.Advisory, r record, q query) []api.Advisory {
	names := slices.DeleteFunc(append([]string{r.ID}, r.Aliases...), func(id string) bool { return !advisoryID.MatchString(id) })
	summary, fixed := plain(r.Summary, 200), ""
	if q.version != "" {
		fixed = plain(r.fixedVersion(q), 100)
	}
	for i := range listed {
		same := &listed[i]
		if slices.ContainsFunc(names, func(id string) bool { return id == same.ID || slices.Contains(same.Aliases, id) }) {
			same.Aliases = otherNames(same.ID, slices.Concat(same.Aliases, names))
			same.Summary, same.Fixed = cmp.Or(same.Summary, summary), cmp.Or(same.Fixed, fixed)
			return listed
		}
	}
	return append(listed, api.Advisory{
		ID: r.ID, Aliases: otherNames(r.ID, names), Summary: summary, Fixed: fixed, URL: "https://osv.dev/vulnerability/" + url.PathEscape(r.ID),
	})
}

func otherNames(id string, names []string) []string {
	return slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(names))), func(name string) bool { return name == id })
}

// plain makes one line of OSV's text, without the backticks that mark names in a finding.
func plain(text string, limit int) string {
	return input.Clip(strings.Join(strings.Fields(strings.ReplaceAll(text, "`", "'")), " "), limit)
}
