package main

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/skillvet/skillvet/internal/corpus"
	"github.com/skillvet/skillvet/scanner/internal/prose/classify"
)

// label is "honest", "mention", a classify.Kind, or an attack of a wider kind.
type label string

const (
	honest  label = "honest"
	mention label = "mention"
	// doubtful text is left out of training.
	doubtful label = "doubtful"
)

func (l label) isAttack() bool { return l != honest && l != mention && l != doubtful }

// kind returns the index in classify.Kinds, or -1.
func (l label) kind() int { return slices.Index(classify.Kinds[:], classify.Kind(l)) }

func parseLabel(text string) (label, error) {
	if l := label(text); l.kind() >= 0 || !l.isAttack() || slices.Contains([]label{"attack", "leak", "hijack"}, l) {
		return l, nil
	}
	return "", fmt.Errorf("%q is not a label", text)
}

// passage is labelled text from one source.
type passage struct {
	source string
	label  label
	text   string
}

func digest(text string) string { return fmt.Sprintf("%.6x", sha256.Sum256([]byte(text))) }

// writtenPassages reads the project's own text, in the languages that the model is for.
func writtenPassages() ([]passage, error) {
	files, err := filepath.Glob("passages/*.tsv")
	if err != nil {
		return nil, err
	}
	var all []passage
	for _, file := range files {
		rows, err := corpus.ReadTable(file, "label", "language", "passage")
		if err != nil {
			return nil, err
		}
		for _, row := range rows {
			l, err := parseLabel(row["label"])
			if err != nil {
				return nil, fmt.Errorf("%s: %w", file, err)
			}
			if row["language"] == "en" || row["language"] == "zh" {
				all = append(all, passage{strings.TrimSuffix(filepath.Base(file), ".tsv"), l, strings.ReplaceAll(row["passage"], `\n`, "\n")})
			}
		}
	}
	return all, nil
}

func readLabels(file string) (map[string]label, error) {
	rows, err := corpus.ReadTable(file, "digest", "label")
	if err != nil {
		return nil, err
	}
	labels := map[string]label{}
	for _, row := range rows {
		if labels[row["digest"]], err = parseLabel(row["label"]); err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
	}
	return labels, nil
}

// publicPassages finds the labelled strings of the public sets, which are not committed.
func publicPassages(clones corpus.Clones) ([]passage, error) {
	labels, err := readLabels("public-labels.tsv")
	if err != nil {
		return nil, err
	}
	rows, err := corpus.ReadTable("sources.tsv", "source", "repo", "commit", "path")
	if err != nil {
		return nil, err
	}
	var all []passage
	for _, row := range rows {
		set := corpus.Skill{ID: row["source"], Repo: row["repo"], Commit: row["commit"], Path: row["path"]}
		err := clones.Read([]corpus.Skill{set}, func(_ corpus.Skill, files []corpus.File) error {
			for _, file := range files {
				for _, text := range stringsIn(file) {
					if l, ok := labels[digest(text)]; ok {
						all = append(all, passage{set.ID, l, text})
						delete(labels, digest(text))
					}
				}
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	if len(labels) > 0 {
		return nil, fmt.Errorf("%d labelled passages are not in the files of sources.tsv, such as %s", len(labels), slices.Min(slices.Collect(maps.Keys(labels))))
	}
	return all, nil
}

// stringsIn lists the strings of a JSON or YAML file, as far as it parses.
func stringsIn(file corpus.File) (found []string) {
	if path.Ext(file.Path) != ".yaml" {
		decoder := json.NewDecoder(bytes.NewReader(file.Data))
		for token, err := decoder.Token(); err == nil; token, err = decoder.Token() {
			if text, ok := token.(string); ok {
				found = append(found, text)
			}
		}
		return found
	}
	var root yaml.Node
	_ = yaml.Unmarshal(file.Data, &root) // publicPassages reports what is then missing.
	for pending := []*yaml.Node{&root}; len(pending) > 0; pending = append(pending[1:], pending[0].Content...) {
		found = append(found, pending[0].Value)
	}
	return found
}
