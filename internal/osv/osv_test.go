package osv_test

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/internal/osv"
	"github.com/skillvet/skillvet/internal/osv/osvtest"
	"github.com/skillvet/skillvet/internal/postgres/pgtest"
	"github.com/skillvet/skillvet/internal/store"
	"github.com/skillvet/skillvet/migrations"
	"github.com/skillvet/skillvet/scanner/report"
)

func TestMain(m *testing.M) { os.Exit(pgtest.Main(m)) }

type fixture struct {
	*osvtest.Server
	t       *testing.T
	q       *store.Queries
	checker *osv.Checker
}

func setup(t *testing.T, advisories ...osvtest.Advisory) *fixture {
	f := &fixture{Server: osvtest.Start(t, advisories...), t: t}
	pool, err := pgxpool.New(t.Context(), pgtest.NewDatabase(t))
	f.must(err)
	t.Cleanup(pool.Close)
	f.must(migrations.Up(t.Context(), pool))
	f.q = store.New(pool)
	f.checker, err = osv.New(f.URL+"/", f.q)
	f.must(err)
	return f
}

func (f *fixture) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

// packagesOf takes package URLs without "pkg:", each perhaps with a requirement after a space.
func packagesOf(specs ...string) (packages []report.Package) {
	for i, spec := range specs {
		purl, requirement, _ := strings.Cut(spec, " ")
		packages = append(packages, report.Package{PURL: "pkg:" + purl, Requirement: requirement, Path: "setup.sh", Line: i + 1})
	}
	return packages
}

func (f *fixture) cached(specs ...string) osv.Answers {
	answers, err := osv.Cached(f.t.Context(), f.q, packagesOf(specs...))
	f.must(err)
	return answers
}

func (f *fixture) ask(specs ...string) osv.Answers {
	f.t.Helper()
	f.must(f.checker.Refresh(f.t.Context(), packagesOf(specs...), time.Now(), time.Minute))
	return f.cached(specs...)
}

func (f *fixture) wantRequests(want ...string) {
	f.t.Helper()
	if got := f.Requests(); !slices.Equal(got, want) {
		f.t.Errorf("OSV got %q, want %q", got, want)
	}
}

func TestWhatIsKnownAgainstAPackage(t *testing.T) {
	f := setup(t,
		osvtest.Advisory{ID: "MAL-1", Ecosystem: "npm", Name: "@evil/stealer"},
		osvtest.Advisory{ID: "MAL-2", Ecosystem: "npm", Name: "colours", Versions: []string{"5.6.1"}},
		osvtest.Advisory{ID: "MAL-3", Ecosystem: "PyPI", Name: "gateway", Versions: []string{"1.8.7"}, Events: `{"introduced": "1.8.7"}, {"last_affected": "1.8.8"}`},
		osvtest.Advisory{ID: "MAL-4", Ecosystem: "npm", Name: "cleared", Withdrawn: true},
		osvtest.Advisory{ID: "GHSA-m", Ecosystem: "RubyGems", Name: "aliased", Aliases: []string{"MAL-5"}},
		osvtest.Advisory{ID: "GHSA-a", Ecosystem: "PyPI", Name: "parser", Versions: []string{"1.9", "2.0rc1", "2.9.0"},
			Events: `{"fixed": "2.10.0"}, {"introduced": "2.0a1"}, {"introduced": "0"}, {"fixed": "1.10"}`},
		osvtest.Advisory{ID: "GO-1", Ecosystem: "Go", Name: "example.invalid/tool", Versions: []string{"1.2.3"}, Events: `{"introduced": "0"}, {"fixed": "1.10.0"}`},
		osvtest.Advisory{ID: "RUSTSEC-1", Ecosystem: "crates.io", Name: "unfixed"},
	)
	for spec, want := range map[string]string{
		"npm/%40evil/stealer":          "malicious MAL-1",
		"npm/%40evil/stealer ^2":       "malicious MAL-1",
		"npm/%40evil/stealer@1.0.0":    "malicious MAL-1",
		"pypi/stealer":                 "no_advisories",
		"npm/colours@5.6.1":            "malicious MAL-2",
		"npm/colours@5.6.2":            "no_advisories",
		"npm/colours":                  "malicious_release MAL-2",
		"npm/colours latest":           "malicious_release MAL-2",
		"npm/colours ^5.3.0":           "malicious_release MAL-2",
		"npm/colours ^4.1.2 || ^5.6.1": "malicious_release MAL-2",
		"npm/colours ^4.1.2":           "no_advisories",
		"npm/colours ^5.6.2":           "no_advisories",
		"pypi/gateway >=1.0":           "malicious_release MAL-3",
		"pypi/gateway >=1.8.8":         "malicious_release MAL-3",
		"pypi/gateway >=1.8.9":         "no_advisories",
		"pypi/gateway >=1,<1.8.7":      "no_advisories",
		"npm/cleared@1.0.0":            "no_advisories",
		"gem/aliased@1.0.0":            "malicious GHSA-m",
		"pypi/parser@1.9":              "vulnerable GHSA-a 1.10",
		"pypi/parser@2.0rc1":           "vulnerable GHSA-a 2.10.0",
		"pypi/parser@2.9.0":            "vulnerable GHSA-a 2.10.0",
		"pypi/parser >=1":              "no_advisories",
		"cargo/unfixed@1.0.0":          "vulnerable RUSTSEC-1",

		"golang/example.invalid/tool/cmd/tool@v1.2.3": "vulnerable GO-1 v1.10.0",
	} {
		d := f.ask(spec).Dependencies()[0]
		got := string(d.State)
		for _, a := range d.Advisories {
			got = strings.TrimSpace(got + " " + a.ID + " " + a.Fixed)
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", spec, got, want)
		}
	}
}

func TestAFindingNamesEachFlawOnceAndTheVersionThatFixesAll(t *testing.T) {
	flaw := func(id, fixed string, aliases ...string) osvtest.Advisory {
		return osvtest.Advisory{ID: id, Aliases: aliases, Summary: "Reads `past`\nthe end.", Ecosystem: "PyPI", Name: "parser", Events: `{"introduced": "0"}, {"fixed": "` + fixed + `"}`}
	}
	f := setup(t, flaw("GHSA-a", "2.10.0", "CVE-1"), flaw("PYSEC-1", "2.10.0", "CVE-1"), flaw("GHSA-b", "2.9.1"))
	found := f.ask("pypi/other@1", "pypi/parser@2.0").Findings()
	const analysis = "The skill installs the PyPI package `parser 2.0`, which OSV lists as vulnerable. " +
		"`GHSA-a` (CVE-1, PYSEC-1): Reads 'past' the end; fixed in 2.10.0. `GHSA-b`: Reads 'past' the end; fixed in 2.9.1."
	if len(found) != 1 || found[0].Severity != report.Medium || found[0].Line != 2 || found[0].Analysis != analysis ||
		found[0].Remediation[0] != "Upgrade `parser` to 2.10.0 or later." {
		t.Fatalf("got %+v", found)
	}
	f.Publish(flaw("GHSA-c", "3.0"))
	if later := f.ask("pypi/parser@2.0").Findings()[0]; later.TextHash != found[0].TextHash || later.Evidence == found[0].Evidence {
		t.Error("a new advisory must keep the finding and end its waiver")
	}
}

func TestOnlyPublicNamesAreSent(t *testing.T) {
	f := setup(t)
	for _, d := range f.ask("pypi/inner?repository_url=pypi.example.invalid", "brew/jq", "npm/a%2A%2A%2A", "npm/open@1.0.0").Dependencies()[:3] {
		if d.State != api.NotChecked || d.Note == "" {
			t.Errorf("got %+v", d)
		}
	}
	f.wantRequests("open@1.0.0")
}

func TestBatchesHoldAThousandQueries(t *testing.T) {
	f := setup(t, osvtest.Advisory{ID: "MAL-1", Ecosystem: "npm", Name: "p2000"})
	var specs []string
	for n := range 2001 {
		specs = append(specs, fmt.Sprintf("npm/p%d@1.0.0", n))
	}
	if found, requests := f.ask(specs...).Findings(), f.Requests(); len(found) != 1 || found[0].Line != 2001 || len(requests) != 4 {
		t.Errorf("got %d findings from %d requests", len(found), len(requests))
	}
}

func TestOnlyQueriesWithATokenAreAskedAgain(t *testing.T) {
	f := setup(t)
	for n := range 5 {
		f.Publish(osvtest.Advisory{ID: fmt.Sprint("GHSA-long", n), Ecosystem: "npm", Name: "long"})
	}
	f.Publish(osvtest.Advisory{ID: "MAL-last", Ecosystem: "npm", Name: "long"})
	for n := range 3 {
		f.Publish(osvtest.Advisory{ID: fmt.Sprint("GHSA-short", n), Ecosystem: "npm", Name: "short"})
	}
	f.SetPageSize(2)
	all := f.ask("npm/clean@1.0.0", "npm/short@1.0.0", "npm/long").Dependencies()
	if all[0].State != api.Malicious || len(all[1].Advisories) != 3 || all[2].State != api.NoAdvisories {
		t.Errorf("got %+v", all)
	}
	// The flaws of a package that is not pinned are not fetched.
	requests := f.Requests()
	if want := []string{"clean@1.0.0 short@1.0.0 long", "short@1.0.0 long", "short@1.0.0 long", "long"}; len(requests) != 8 || !slices.Equal(requests[:4], want) {
		t.Errorf("got %q", requests)
	}
}

func TestAnswersAndRecordsAreCached(t *testing.T) {
	flaw := osvtest.Advisory{ID: "GHSA-a", Ecosystem: "npm", Name: "a"}
	f := setup(t, flaw)
	f.ask("npm/a@1.0.0")
	f.wantRequests("a@1.0.0", "GHSA-a")
	f.must(f.checker.Refresh(t.Context(), packagesOf("npm/a@1.0.0", "npm/a@2.0.0"), time.Now().Add(-osv.Fresh), time.Minute))
	f.wantRequests("a@2.0.0")

	flaw.Withdrawn = true
	f.Publish(flaw)
	if found := f.ask("npm/a@1.0.0").Findings(); len(found) != 0 {
		t.Errorf("a withdrawn advisory gave %+v", found)
	}
	f.wantRequests("a@1.0.0", "GHSA-a")
}

func TestABadAnswerIsAnOutage(t *testing.T) {
	f := setup(t, osvtest.Advisory{ID: "MAL-1", Ecosystem: "npm", Name: "a"})
	on := func(method string, status int, body string) func(http.ResponseWriter, *http.Request) bool {
		return func(w http.ResponseWriter, r *http.Request) bool {
			if r.Method == method {
				w.Header().Set("Location", f.URL+"/elsewhere")
				w.WriteHeader(status)
				_, _ = io.WriteString(w, body)
			}
			return r.Method == method
		}
	}
	for want, intercept := range map[string]func(http.ResponseWriter, *http.Request) bool{
		"status 503":        osvtest.Down,
		"status 429":        on("POST", 429, ""),
		"status 307":        on("POST", 307, ""),
		"could not be read": on("POST", 200, "<html>"),
		"0 results for 1":   on("POST", 200, "{}"),
		"2 results for 1":   on("POST", 200, `{"results": [{}, {}]}`),
		"no valid ID":       on("POST", 200, `{"results": [{"vulns": [{"id": "../x"}]}]}`),
		"100 pages":         on("POST", 200, `{"results": [{"next_page_token": "again"}]}`),
		"status 404":        on("GET", 404, ""),
		"another advisory":  on("GET", 200, "{}"),
		"did not answer":    func(http.ResponseWriter, *http.Request) bool { panic(http.ErrAbortHandler) },
	} {
		f.Intercept(intercept)
		outage, ok := errors.AsType[*osv.Outage](f.checker.Refresh(t.Context(), packagesOf("npm/a"), time.Now(), time.Minute))
		if !ok || !strings.Contains(outage.Reason, want) || strings.Contains(outage.Reason, "127.0.0.1") {
			t.Errorf("got %v, want %q", outage, want)
		}
		if state := f.cached("npm/a").Dependencies()[0].State; state != api.NotChecked {
			t.Errorf("%s: the package is %s", want, state)
		}
	}

	f.Intercept(func(_ http.ResponseWriter, r *http.Request) bool {
		_, _ = io.Copy(io.Discard, r.Body)
		<-r.Context().Done()
		return true
	})
	if err := f.checker.Refresh(t.Context(), packagesOf("npm/a"), time.Now(), 50*time.Millisecond); !strings.Contains(fmt.Sprint(err), "did not answer") {
		t.Errorf("a silent server gave %v", err)
	}

	f.Intercept(on("GET", 500, ""))
	err := f.checker.Refresh(t.Context(), packagesOf("npm/a", "npm/b"), time.Now(), time.Minute)
	if left := f.cached("npm/a", "npm/b").Unanswered(time.Time{}); err == nil || len(left) != 1 {
		t.Errorf("one lost advisory must cost only its package: %v, %v", err, left)
	}
}

func TestTheAddressIsChecked(t *testing.T) {
	for _, address := range []string{"osv.example.invalid", "ftp://osv.example.invalid", "https://", "https://osv.example.invalid?key=1"} {
		if _, err := osv.New(address, nil); err == nil {
			t.Errorf("%s was accepted", address)
		}
	}
}
