package drill

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"text/tabwriter"
	"time"
)

// Pages times the pages, one request after another, on a large database.
type Pages struct {
	Versions int `default:"100000" help:"Versions to store, each with ten findings."`
	Requests int `default:"100" help:"Requests for each kind of page."`
}

// Run prints the percentiles of each kind of page.
func (d Pages) Run(ctx context.Context, s *Site, out io.Writer) error {
	const fewest = longSkills*longHistory + 5
	if err := checkCounts(d.Versions, d.Requests); err != nil {
		return err
	} else if d.Versions < fewest {
		return fmt.Errorf("--versions must be at least %d", fewest)
	}
	server, err := s.start(ctx, "serve")
	if err != nil {
		return err
	}
	if err := server.seed(ctx, d.Versions); err != nil {
		return err
	}
	var versions, findings int
	var size string
	const totals = "SELECT (SELECT count(*) FROM versions), (SELECT count(*) FROM findings), pg_size_pretty(pg_database_size(current_database()))"
	if err := s.db.QueryRow(ctx, totals).Scan(&versions, &findings, &size); err != nil {
		return err
	}
	fmt.Fprintf(out, "%d versions and %d findings in %s\n", versions, findings, size)

	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for _, kind := range d.kinds() {
		took := make(timings, d.Requests)
		for n := range took {
			path, start := kind.path(), time.Now()
			got, err := server.request(ctx, http.MethodGet, path, nil)
			if took[n] = time.Since(start); err != nil {
				return err
			} else if got.status != http.StatusOK {
				return fmt.Errorf("%s: %s", path, got)
			}
		}
		fmt.Fprintf(table, "%s\t%s\n", kind.name, took)
	}
	return table.Flush()
}

type pageKind struct {
	name string
	path func() string
}

func (d Pages) kinds() []pageKind {
	random := rand.New(rand.NewPCG(1, 0))
	usual := func() int { return longSkills + random.IntN((d.Versions-longSkills*longHistory)/5) }
	skillPath := func(n int) string { return fmt.Sprintf("/skills/publisher-%d/skill-%d", n%seedPublishers, n) }
	versionPath := func() string { return fmt.Sprintf("%s/versions/1.0.%d", skillPath(usual()), 1+random.IntN(5)) }
	longPath := func() string { return skillPath(random.IntN(longSkills)) }
	fixed := func(path string) func() string { return func() string { return path } }
	return []pageKind{
		{"queue", fixed("/queue")},
		{"queue search", func() string { return fmt.Sprintf("/queue?q=skill-%d", usual()) }},
		{"skills", fixed("/skills")},
		{"skill search", func() string { return fmt.Sprintf("/skills?q=skill-%d", usual()) }},
		{"skill search, no match", func() string { return fmt.Sprintf("/skills?q=absent-%d", usual()) }},
		{"report", versionPath},
		{"report of a 200th version", func() string { return fmt.Sprintf("%s/versions/1.0.%d", longPath(), longHistory) }},
		{"history", func() string { return skillPath(usual()) }},
		{"history of 200 versions", longPath},
		{"moderator's review", func() string { return versionPath() + "/review" }},
		{"publisher", func() string { return fmt.Sprintf("/publishers/publisher-%d", usual()%seedPublishers) }},
		{"findings", fixed("/findings")},
		{"findings of a rule", func() string { return fmt.Sprintf("/findings?rule=rule-%d", random.IntN(60)) }},
		{"findings by three filters", func() string {
			return fmt.Sprintf("/findings?rule=rule-%d&capability=schedule&status=held", random.IntN(60))
		}},
		{"findings of a publisher", func() string { return fmt.Sprintf("/findings?publisher=publisher-%d", usual()%seedPublishers) }},
		{"findings, no match", fixed("/findings?capability=hook")},
		{"overview", fixed("/overview")},
		{"audit search", func() string { return fmt.Sprintf("/audit?q=skill-%d", usual()) }},
		{"metrics", fixed("/metrics")},
	}
}
