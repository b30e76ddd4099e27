package drill

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/skillvet/skillvet/internal/vetting/lifecycle"
	"github.com/skillvet/skillvet/scanner/report"
)

var (
	binaryDir string
	installed = sync.OnceValues(func() (string, error) {
		// go test reuses a result unless a file that the test looked at has changed,
		// and it cannot see what the build reads. So look at every folder.
		err := filepath.WalkDir("../..", func(_ string, entry fs.DirEntry, err error) error {
			if err == nil && entry.IsDir() && entry.Name() == ".git" {
				return filepath.SkipDir
			}
			return err
		})
		if err != nil {
			return "", err
		}
		return Build(context.Background(), binaryDir)
	})
)

func TestMain(m *testing.M) {
	var err error
	if binaryDir, err = openTempDir(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	defer os.RemoveAll(binaryDir)
	m.Run()
}

// openTempDir makes a folder that another account can enter, unlike t.TempDir's.
func openTempDir() (string, error) {
	dir, err := os.MkdirTemp("", "skillvet-drill-")
	if err != nil {
		return "", err
	}
	return dir, os.Chmod(dir, 0o755)
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// setup gives a test its own database, for a binary installed outside the checkout.
func setup(t *testing.T) *Site {
	t.Helper()
	t.Parallel()
	binary, err := installed()
	check(t, err)
	dir, err := openTempDir()
	check(t, err)
	t.Cleanup(func() { os.RemoveAll(dir) })
	site, err := NewSite(t.Context(), binary, dir, false)
	check(t, err)
	t.Cleanup(func() {
		check(t, site.Close())
		for _, p := range site.processes {
			if log := p.log(); t.Failed() {
				t.Logf("the end of %s:\n%s", p.logPath, log[max(0, len(log)-3000):])
			}
		}
	})
	return site
}

func mustStart(t *testing.T, s *Site, args ...string) *process {
	t.Helper()
	p, err := s.start(t.Context(), args...)
	check(t, err)
	return p
}

func mustGet(t *testing.T, p *process, path string) answer {
	t.Helper()
	got, err := p.request(t.Context(), http.MethodGet, path, nil)
	check(t, err)
	if got.status != http.StatusOK {
		t.Fatalf("GET %s: %s", path, got)
	}
	return got
}

type outcome struct {
	Status    lifecycle.Status
	ReportURL string `json:"report_url"`
	Reasons   []string
	Findings  []report.Finding
}

// decided waits for a version's status.
func decided(t *testing.T, p *process, v version) outcome {
	t.Helper()
	var got outcome
	check(t, json.Unmarshal(mustGet(t, p, v.path()+"?wait=120s").body, &got))
	return got
}

// vet uploads the nth typical skill, and checks that it gets the status that it deserves.
func vet(t *testing.T, p *process, n int) outcome {
	t.Helper()
	archive, want := typicalSkill(n)
	check(t, p.upload(t.Context(), nameVersion("acme", n), archive))
	got := decided(t, p, nameVersion("acme", n))
	if got.Status != want {
		t.Fatalf("skill %d is %s, want %s: %q", n, got.Status, want, got.Reasons)
	}
	return got
}
