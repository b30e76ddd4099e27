package main

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/skillvet/skillvet/internal/corpus"
	"github.com/skillvet/skillvet/scanner/archive"
	"github.com/skillvet/skillvet/scanner/report"
)

// batchSize is how many reports are cached together. An interrupted run loses one batch at most.
const batchSize = 250

// refused stands in for the verdict of a skill that the scanner would not read.
const refused report.Verdict = "error"

// result is one line of `skillvet scan --format json`.
type result struct {
	Target string `json:"target"`
	report.Report
	Error *archive.Error `json:"error"`
}

func (r result) stopped() bool { return r.Verdict != report.Pass }

// results maps a skill's ID to its result.
type results map[string]result

// build is a skillvet binary.
type build struct {
	path   string
	digest [sha256.Size]byte
}

func openBuild(path string) (build, error) {
	data, err := os.ReadFile(path)
	return build{path, sha256.Sum256(data)}, err
}

// scan runs the binary, and returns a result for every skill and the CPU time that it took.
func (b build) scan(w *workspace, skills []corpus.Skill) (output []byte, cpu time.Duration, err error) {
	folders, err := w.folders(skills)
	if err != nil {
		return nil, 0, err
	}
	return b.scanFolders(folders, skills)
}

// scanFolders takes one folder for each skill, named by its ID.
func (b build) scanFolders(folders []string, skills []corpus.Skill) (output []byte, cpu time.Duration, err error) {
	var stderr bytes.Buffer
	cmd := exec.Command(b.path, append([]string{"scan", "--format", "json"}, folders...)...)
	cmd.Stderr = &stderr
	// The exit status also tells of verdicts, so it is a failure only with reports missing.
	output, status := cmd.Output()
	if _, err := parseResults(bytes.NewReader(output), skills); err != nil {
		if status != nil {
			err = fmt.Errorf("%w (%w)", err, status)
		}
		return nil, 0, fmt.Errorf("%s: %w\n%s", b.path, err, bytes.TrimSpace(stderr.Bytes()))
	}
	return output, cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime(), nil
}

func parseResults(lines io.Reader, skills []corpus.Skill) (results, error) {
	found := results{}
	for decoder := json.NewDecoder(lines); decoder.More(); {
		var r result
		if err := decoder.Decode(&r); err != nil {
			return nil, fmt.Errorf("a report is not JSON: %w", err)
		}
		if r.Error != nil {
			r.Verdict = refused
		}
		found[filepath.Base(r.Target)] = r
	}
	for _, skill := range skills {
		if found[skill.ID].Verdict == "" {
			return nil, fmt.Errorf("no report on %s", skill.ID)
		}
	}
	return found, nil
}

// results scans what the cache has no reports on from a binary with this digest.
func (w *workspace) results(binary string, skills []corpus.Skill) (results, error) {
	b, err := openBuild(binary)
	if err != nil {
		return nil, err
	}
	all := results{}
	for batch := range slices.Chunk(skills, batchSize) {
		key := sha256.New()
		for _, skill := range batch {
			fmt.Fprintln(key, skill.ID, skill.Key())
		}
		file := filepath.Join(w.Cache, "reports", fmt.Sprintf("%.10x", b.digest), fmt.Sprintf("%.10x.jsonl.gz", key.Sum(nil)))
		if _, err := os.Stat(file); w.Rescan || errors.Is(err, fs.ErrNotExist) {
			// Unpacking the whole list at once lists each commit's tree only once.
			if _, err := w.folders(skills); err != nil {
				return nil, err
			}
			output, _, err := b.scan(w, batch)
			if err != nil {
				return nil, err
			}
			if err := writeCompressed(file, output); err != nil {
				return nil, err
			}
		}
		found, err := readCached(file, batch)
		if err != nil {
			return nil, fmt.Errorf("%s is damaged, and --rescan replaces it: %w", file, err)
		}
		maps.Copy(all, found)
	}
	return all, nil
}

func readCached(file string, skills []corpus.Skill) (results, error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	lines, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	return parseResults(lines, skills)
}

// writeCompressed replaces the file in one step, since runs may share the cache.
func writeCompressed(file string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		return err
	}
	draft, err := os.CreateTemp(filepath.Dir(file), ".writing-")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	compressor, _ := gzip.NewWriterLevel(draft, gzip.BestSpeed)
	_, err = compressor.Write(data)
	if err := errors.Join(err, compressor.Close(), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), file)
}
