// Package labels writes moderators' conclusions as a list that eval can score a build on.
package labels

import (
	"archive/zip"
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"iter"
	"strconv"
	"strings"
	"time"

	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/internal/corpus"
	"github.com/skillvet/skillvet/internal/format"
	"github.com/skillvet/skillvet/internal/format/sheet"
	"github.com/skillvet/skillvet/internal/vetting/lifecycle"
	"github.com/skillvet/skillvet/scanner/report"
)

// table is tab-separated values, as corpus.ReadTable reads them.
type table struct{ bytes.Buffer }

func (t *table) add(values ...string) {
	for i, value := range values {
		values[i] = sheet.Cell(format.Safe(strings.ReplaceAll(value, "\n", " ")))
	}
	t.WriteString(strings.Join(values, "\t") + "\n")
}

type export struct {
	zip                               *zip.Writer
	list, verdicts, findings, waivers table
}

// Write writes a zip file with the list, its labels and each version's archive.
func Write(w io.Writer, versions iter.Seq2[api.Labelled, error]) error {
	e := &export{zip: zip.NewWriter(w)}
	e.list.add("id", "repo", "commit", "path", "label", "labelled_by")
	e.verdicts.add("skill", "version", "verdict", "basis", "why")
	for _, t := range []*table{&e.findings, &e.waivers} {
		t.add("skill", "category", "severity", "kind", "path", "lines", "what")
	}
	for v, err := range versions {
		if err != nil {
			return err
		}
		if err := e.add(v); err != nil {
			return err
		}
	}
	for suffix, t := range map[string]*table{"": &e.list, "-verdicts": &e.verdicts, "-findings": &e.findings, "-waivers": &e.waivers} {
		if err := e.file("moderated"+suffix+".tsv", t.Bytes()); err != nil {
			return err
		}
	}
	return e.zip.Close()
}

func (e *export) add(v api.Labelled) error {
	// A name could be unfit for a file, or differ from another only in case.
	id := fmt.Sprintf("v%.8x", sha256.Sum256([]byte(v.String())))
	why := v.Reason
	for _, f := range v.Findings {
		if f.Step != "" {
			continue // A scan alone cannot find it again.
		}
		row := []string{id, string(f.Category), string(f.Severity), f.Rule, f.Path, lines(f.Location)}
		if f.Waiver != nil {
			e.waivers.add(append(row, f.Waiver.Reason)...)
			why = cmp.Or(why, f.Waiver.Reason)
		} else if v.Barred() && f.Stops() {
			e.findings.add(append(row, f.Title)...)
		}
	}
	// A rejection says that the version should be stopped, but not that it is malware.
	label, verdict := corpus.Unlabelled, report.Verdict("")
	if v.Barred() {
		label, verdict = corpus.Suspicious, report.Review
	} else if v.Status == lifecycle.Approved && !v.Flagged {
		label, verdict = corpus.Benign, report.Pass
	}
	if verdict != "" {
		e.verdicts.add(id, v.String(), string(verdict), "flagged-lines", why)
	}
	if v.Archive == nil {
		return nil
	}
	e.list.add(id, corpus.Local, strings.TrimPrefix(v.Digest, "sha256:"), "archives/"+id, string(label), "people:moderators")
	return e.file("archives/"+id, v.Archive)
}

func lines(l report.Location) string {
	if l.EndLine > l.Line {
		return fmt.Sprintf("%d-%d", l.Line, l.EndLine)
	}
	return strconv.Itoa(l.Line)
}

// file stores data as it is: most archives are compressed already.
func (e *export) file(name string, data []byte) error {
	w, err := e.zip.CreateHeader(&zip.FileHeader{Name: name, Modified: time.Now()})
	if err == nil {
		_, err = w.Write(data)
	}
	return err
}
