package drill

import (
	"archive/zip"
	"bytes"
	"cmp"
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
	Versions   int    `default:"100000" help:"Versions to store."`
	Indicators int    `default:"10000" help:"Entries in the threat list."`
	Requests   int    `default:"100" help:"Requests for each kind of look-up."`
	Uploads    int    `default:"300" help:"Skills to upload, to the empty service and again to the full one."`
	Rate       int    `default:"10" help:"Uploads a second."`
	Against    string `type:"existingfile" placeholder:"BINARY" help:"Run this skillvet, such as an earlier release, as the empty service."`
}

// Run prints the percentiles of each look-up, and of uploads to this service and to an empty one.
func (d Incidents) Run(ctx context.Context, s *Site, out io.Writer) error {
	if err := checkCounts(d.Versions, d.Indicators, d.Requests, d.Uploads, d.Rate); err != nil {
		return err
	} else if d.Versions < fewestVersions {
		return fmt.Errorf("--versions must be at least %d", fewestVersions)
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
	if err := table.Flush(); err != nil {
		return err
	}
	empty, full, err := d.compareUploads(ctx, server)
	if err != nil {
		return err
	}
	fmt.Fprintf(table, "upload to webhook, empty\t%s\nupload to webhook, full\t%s\n", empty, full)
	fmt.Fprintf(table, "full against empty\tmedian %.2f, 95th percentile %.2f\n",
		float64(full.percentile(50))/float64(empty.percentile(50)), float64(full.percentile(95))/float64(empty.percentile(95)))
	return table.Flush()
}

// compareUploads gives the two services their uploads in turns, so that a busy
// spell of the machine slows both. The first turn, which starts the scan processes, does not count.
func (d Incidents) compareUploads(ctx context.Context, server *process) (empty, full timings, err error) {
	const perTurn = 20
	site, err := server.site.sibling(ctx, "empty", cmp.Or(d.Against, server.site.binary))
	if err != nil {
		return nil, nil, err
	}
	defer site.Close()
	other, err := site.start(ctx, "serve")
	if err != nil {
		return nil, nil, err
	}
	took := map[*process]timings{}
	for turn := 0; len(took[server]) < d.Uploads; turn++ {
		archives, publisher := make([][]byte, perTurn), fmt.Sprint("steady-", turn)
		for n := range archives {
			archives[n] = linkingSkill(1 + turn*perTurn + n).zip(zip.Deflate)
		}
		for _, p := range []*process{other, server} {
			heard := p.site.receiver.heard()
			due, err := p.paced(ctx, publisher, archives, d.Rate)
			if err != nil {
				return nil, nil, err
			}
			if err := p.site.receiver.await(ctx, heard+perTurn, patience); err != nil {
				return nil, nil, err
			}
			if turn > 0 {
				took[p] = append(took[p], p.site.receiver.delays(publisher, due)...)
			}
		}
	}
	return took[other], took[server], nil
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
