package drill

import (
	"archive/zip"
	"bytes"
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/url"
	"strings"
	"text/tabwriter"
	"time"
)

// Incidents times search, the clone look-up and uploads with a large marketplace and threat list.
type Incidents struct {
	Versions   int `default:"100000" help:"Versions to store."`
	Indicators int `default:"10000" help:"Entries in the threat list."`
	Requests   int `default:"100" help:"Requests for each kind of look-up."`
	Uploads    int `default:"300" help:"Skills to upload, to the empty service and again to the full one."`
	Rate       int `default:"10" help:"Uploads a second."`
}

// Run prints the percentiles of each look-up, and of uploads before and after the database is filled.
func (d Incidents) Run(ctx context.Context, s *Site, out io.Writer) error {
	if err := checkCounts(d.Versions, d.Indicators, d.Requests, d.Uploads, d.Rate); err != nil {
		return err
	} else if d.Versions < fewestVersions {
		return fmt.Errorf("--versions must be at least %d", fewestVersions)
	}
	empty, err := d.onEmptySite(ctx, s)
	if err != nil {
		return err
	}
	server, err := s.start(ctx, "serve")
	if err != nil {
		return err
	}
	market := marketplace{versions: d.Versions}
	if err := market.seed(ctx, server); err != nil {
		return err
	}
	start := time.Now()
	if _, err := server.succeed(ctx, http.MethodPost, "/api/v1/indicators/import", threatList(d.Indicators)); err != nil {
		return err
	}
	imported := time.Since(start).Round(time.Millisecond)
	var keys int
	var size string
	if err := s.db.QueryRow(ctx, "SELECT count(*), pg_size_pretty(pg_database_size(current_database())) FROM indicators").Scan(&keys, &size); err != nil {
		return err
	}
	fmt.Fprintf(out, "%d versions with %d keys in %s; %d indicators imported in %s\n", d.Versions, keys, size, d.Indicators, imported)

	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for _, kind := range market.lookups() {
		took := make(timings, d.Requests)
		for n := range took {
			path, start := kind.path(), time.Now()
			body, err := server.succeed(ctx, http.MethodGet, path, nil)
			if took[n] = time.Since(start); err != nil {
				return err
			} else if found := bytes.Contains(body, []byte(`"publisher"`)); found == strings.Contains(kind.name, "no match") {
				return fmt.Errorf("%s, at %s, answered %.300s", kind.name, path, body)
			}
		}
		fmt.Fprintf(table, "%s\t%s\n", kind.name, took)
	}
	full, err := d.timeUploads(ctx, server)
	if err != nil {
		return err
	}
	fmt.Fprintf(table, "upload to webhook, empty\t%s\nupload to webhook, full\t%s\n", empty, full)
	fmt.Fprintf(table, "full against empty\tmedian %.2f, 95th percentile %.2f\n",
		float64(full.percentile(50))/float64(empty.percentile(50)), float64(full.percentile(95))/float64(empty.percentile(95)))
	return table.Flush()
}

// onEmptySite uses a database of its own, since seeding needs one with a single version.
func (d Incidents) onEmptySite(ctx context.Context, s *Site) (timings, error) {
	other, err := s.sibling(ctx, "empty")
	if err != nil {
		return nil, err
	}
	defer other.Close()
	server, err := other.start(ctx, "serve")
	if err != nil {
		return nil, err
	}
	return d.timeUploads(ctx, server)
}

// timeUploads leaves out a first round, which starts the scan processes and loads the list.
func (d Incidents) timeUploads(ctx context.Context, server *process) (took timings, err error) {
	receiver := server.site.receiver
	for round, count := range []int{min(d.Uploads, 20), d.Uploads} {
		archives := make([][]byte, count)
		for n := range archives {
			archives[n] = linkingSkill(round*maxUploads + n).zip(zip.Deflate)
		}
		publisher, before := fmt.Sprint("steady-", round), receiver.heard()
		due, err := server.paced(ctx, publisher, archives, d.Rate)
		if err != nil {
			return nil, err
		}
		if err := receiver.await(ctx, before+count, patience); err != nil {
			return nil, err
		}
		took = receiver.delays(publisher, due)
	}
	return took, nil
}

func (p *process) succeed(ctx context.Context, method, path string, body io.Reader) ([]byte, error) {
	got, err := p.request(ctx, method, path, body)
	if err == nil && got.status != http.StatusOK {
		err = fmt.Errorf("%s: %s", path, got)
	}
	return got.body, err
}

// threatList has all kinds of entry in turn. None matches a skill of the drill's.
func threatList(count int) io.Reader {
	var list bytes.Buffer
	list.WriteString("kind,value,action,reason\n")
	for n := range count {
		row := []string{
			"host,bad-%d.example.invalid,block", "url,github.com/lure-%d,block", "ip_range,2001:db8:ffff:%x::/64,review",
			"file,%064x,block", "package,pkg:npm/lure-%d,block", "wallet,0x%040x,review", "host,vendor-%d.example.invalid,trust",
		}[n%7]
		fmt.Fprintf(&list, row+",From the drill\n", n/7+1)
	}
	return &list
}

func (m marketplace) lookups() []pageKind {
	random := rand.New(rand.NewPCG(1, 0))
	search := func(format string, below int) func() string {
		return func() string {
			value := strings.ReplaceAll(format, "N", fmt.Sprint(random.IntN(below)))
			return "/api/v1/copies?kind=host&value=" + url.QueryEscape(value)
		}
	}
	version := func(skill func() int, tab string) func() string {
		return func() string {
			n := skill()
			return fmt.Sprintf("/api/v1/skills/publisher-%d/skill-%d/versions/1.0.3/%s", n%seedPublishers, n, tab)
		}
	}
	inPair := func() int { return m.skills()/2 + random.IntN(m.skills()/4) }
	templated := func() int { return random.IntN(m.skills()/templateShare) * templateShare }
	return []pageKind{
		{"search: a host", search("www.site-N.example.invalid", m.skills())},
		{"search: a host that all have", search("github.com", 1)},
		{"search: an account", search("https://github.com/user-N", min(m.skills(), seedPublishers))},
		{"search: an account that a tenth have", search("github.com/popular", 1)},
		{"search: a range", search("10.0.N.0/24", max(m.skills()/256, 1))},
		{"search: a range that a tenth have", search("10.0.0.0/8", 1)},
		{"search: a digest", func() string { return fmt.Sprintf("/api/v1/copies?value=%x", fileDigest(random.IntN(m.versions), 1)) }},
		{"search: a URL with no match", search("hxxps://absent-N[.]example[.]invalid/a?b=c", m.skills())},
		{"clones: a skill with one", version(inPair, "clones")},
		{"clones: a template of a twentieth", version(templated, "clones")},
		{"review with its original", version(func() int { return inPair() | 1 }, "review")},
	}
}
