// Package corpus reads pinned lists of public skills, and the skills
// themselves from git clones. It serves the evaluation and training commands.
// Some skills are malware: they are only ever read, or written as plain files.
package corpus

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Label is what a list says of a skill.
type Label string

// The labels.
const (
	Benign     Label = "benign"
	Suspicious Label = "suspicious"
	Malicious  Label = "malicious"
	Unlabelled Label = "unlabelled"
)

// Local is the Repo of a skill that is an archive beside its list. Its Commit is the archive's SHA-256.
const Local = "local"

// Skill is a folder, or a lone SKILL.md, at one commit of a public repository; or else a local archive.
type Skill struct {
	// ID is unique in its list, and is the name of the unpacked folder.
	ID string
	// Repo is owner/name on GitHub.
	Repo   string
	Commit string
	Path   string
	Label  Label
	// LabelledBy credits the label. It is empty if the list has no such column.
	LabelledBy string
	// Archive is the file of a local skill.
	Archive string
}

// Key identifies the skill's content, whichever list names it.
func (s Skill) Key() string {
	sum := sha256.Sum256([]byte(s.Repo + "\x00" + s.Commit + "\x00" + s.Path))
	return hex.EncodeToString(sum[:10])
}

var (
	validRepo   = regexp.MustCompile(`^\w[\w.-]*/[\w.-]+$`)
	validCommit = regexp.MustCompile(`^[0-9a-f]{40}$`)
	validDigest = regexp.MustCompile(`^[0-9a-f]{64}$`)
)

func (s Skill) validate() error {
	switch {
	case !fs.ValidPath(s.ID) || s.ID == "." || strings.ContainsAny(s.ID, `/\`):
		return fmt.Errorf("the id %q is not a folder name", s.ID)
	case s.Repo == Local && (!validDigest.MatchString(s.Commit) || path.Base(s.Path) != s.ID):
		return fmt.Errorf("the local skill %q needs a SHA-256 as its commit, and a path that ends in its id", s.ID)
	case s.Repo != Local && !validRepo.MatchString(s.Repo):
		return fmt.Errorf("the repository %q is not owner/name", s.Repo)
	case s.Repo != Local && !validCommit.MatchString(s.Commit):
		return fmt.Errorf("the commit %q is not a full hash", s.Commit)
	case !fs.ValidPath(s.Path):
		return fmt.Errorf("the path %q is not inside a repository", s.Path)
	case !slices.Contains([]Label{Benign, Suspicious, Malicious, Unlabelled}, s.Label):
		return fmt.Errorf("the label %q is unknown", s.Label)
	}
	return nil
}

// ReadList reads a table of skills.
func ReadList(file string) ([]Skill, error) {
	rows, err := ReadTable(file, "id", "repo", "commit", "path", "label")
	if err != nil {
		return nil, err
	}
	skills := make([]Skill, len(rows))
	seen := map[string]bool{}
	for i, row := range rows {
		skill := Skill{ID: row["id"], Repo: row["repo"], Commit: row["commit"], Path: row["path"], Label: Label(row["label"]), LabelledBy: row["labelled_by"]}
		if skill.Repo == Local {
			skill.Archive = filepath.Join(filepath.Dir(file), filepath.FromSlash(skill.Path))
		}
		if err := skill.validate(); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", file, i+2, err)
		}
		if seen[skill.ID] {
			return nil, fmt.Errorf("%s:%d: the id %q is listed twice", file, i+2, skill.ID)
		}
		skills[i], seen[skill.ID] = skill, true
	}
	return skills, nil
}

// WriteList writes skills in the form that ReadList reads.
func WriteList(file string, skills []Skill) error {
	text := []byte("id\trepo\tcommit\tpath\tlabel\tlabelled_by\n")
	for _, s := range skills {
		text = fmt.Appendf(text, "%s\t%s\t%s\t%s\t%s\t%s\n", s.ID, s.Repo, s.Commit, s.Path, s.Label, cmp.Or(s.LabelledBy, "-"))
	}
	return os.WriteFile(file, text, 0o644)
}

// Row maps a table's column names to one line's values.
type Row map[string]string

// ReadTable reads tab-separated values under a header that has the required
// columns. Quotation marks are ordinary characters, unlike in CSV.
func ReadTable(file string, required ...string) ([]Row, error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	var lines [][]string
	for line := range strings.Lines(strings.TrimRight(string(data), "\r\n")) {
		lines = append(lines, strings.Split(strings.TrimRight(line, "\r\n"), "\t"))
	}
	if len(lines) == 0 {
		return nil, fmt.Errorf("%s is empty", file)
	}
	header := lines[0]
	for _, column := range required {
		if !slices.Contains(header, column) {
			return nil, fmt.Errorf("%s has no column %q", file, column)
		}
	}
	rows := make([]Row, len(lines)-1)
	for i, values := range lines[1:] {
		if len(values) != len(header) {
			return nil, fmt.Errorf("%s:%d: %d values under %d columns", file, i+2, len(values), len(header))
		}
		rows[i] = Row{}
		for j, column := range header {
			rows[i][column] = values[j]
		}
	}
	return rows, nil
}
