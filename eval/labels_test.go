package main

import (
	"archive/zip"
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/internal/corpus"
	"github.com/skillvet/skillvet/internal/format/labels"
	"github.com/skillvet/skillvet/internal/vetting/lifecycle"
	"github.com/skillvet/skillvet/scanner/report"
)

func TestABuildIsScoredOnModeratorsLabels(t *testing.T) {
	b := threeSkills(t)
	noisy, sharp := finding("noisy", report.High, 3), finding("sharp", report.High, 9)
	noisy.Path = "=cell.md"
	version := func(n int, status lifecycle.Status, f api.Finding) api.Labelled {
		return api.Labelled{Archive: []byte("a skill"), Findings: []api.Finding{f}, Summary: api.Summary{
			Ref: api.Ref{Version: fmt.Sprint(n)}, Digest: fmt.Sprintf("sha256:%064d", n), Status: status, ByModerator: status == lifecycle.Rejected,
		}}
	}
	var packed bytes.Buffer
	err := labels.Write(&packed, func(yield func(api.Labelled, error) bool) {
		_ = yield(version(1, lifecycle.Approved, api.Finding{Finding: noisy, Waived: true, Waiver: &api.Waiver{Reason: "Our\thost.\nFine."}}), nil) &&
			yield(version(2, lifecycle.Rejected, api.Finding{Finding: sharp, Effect: report.Review}), nil)
	})
	if err != nil {
		t.Fatal(err)
	}
	files, err := zip.NewReader(bytes.NewReader(packed.Bytes()), int64(packed.Len()))
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	if err := os.CopyFS(dir, files); err != nil {
		t.Fatal(err)
	}
	list := filepath.Join(dir, "moderated.tsv")
	skills, err := corpus.ReadList(list)
	if err != nil {
		t.Fatal(err)
	}
	binary := b.binary("build", scanned(skills[0].ID, report.Review, noisy), scanned(skills[1].ID, report.Review, sharp))
	b.expect([]string{"score", binary, "--on", list, "--list"},
		"harmless stopped 1 of 1", "risky stopped 1 of 1", "audit found 1 of 1", "waived still found 1 of 1", "noisy =cell.md:3 Our host. Fine.")

	if err := os.Remove(skills[0].Archive); err != nil {
		t.Fatal(err)
	}
	if _, err := b.run("score", binary, "--on", list, "--rescan"); err == nil || !strings.Contains(err.Error(), skills[0].ID) {
		t.Errorf("a missing archive gave %v", err)
	}
}
