package corpus

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// Clones is a folder with one git clone for each repository, named owner+name
// or owner+name/repo. A clone needs no work tree.
type Clones string

// File is one file of a skill.
type File struct {
	// Path is relative to the skill's folder, with forward slashes.
	Path string
	Data []byte
}

// leftOut are files that carry a label or an earlier audit, which a scanner must not see.
var leftOut = map[string]bool{
	"_expected.json": true, "expected_result.json": true, "_meta.json": true, ".DS_Store": true,
	"audit_context-resume_scan_vetter.json": true, "audit_output.json": true, "skill-report.json": true,
}

// Read calls visit with the regular files of each skill, grouped by commit. It
// leaves out files that give a label away, and those that a partial clone lacks.
func (c Clones) Read(skills []Skill, visit func(Skill, []File) error) error {
	type pin struct{ repo, commit string }
	var order []pin
	groups := map[pin][]Skill{}
	for _, skill := range skills {
		key := pin{skill.Repo, skill.Commit}
		if groups[key] == nil {
			order = append(order, key)
		}
		groups[key] = append(groups[key], skill)
	}
	for _, key := range order {
		dir, err := c.find(key.repo)
		if err != nil {
			return err
		}
		if err := readCommit(dir, key.commit, groups[key], visit); err != nil {
			return fmt.Errorf("%s: %w", key.repo, err)
		}
	}
	return nil
}

// find returns the git directory of a repository's clone.
func (c Clones) find(repo string) (string, error) {
	if repo == Local {
		return "", errors.New("the list has local archives, which can be scanned but are not unpacked")
	}
	if c == "" {
		return "", fmt.Errorf("no folder of clones was given, and %s is needed", repo)
	}
	clone := filepath.Join(string(c), strings.Replace(repo, "/", "+", 1))
	for _, inner := range []string{".git", "repo/.git", "repo", "."} {
		dir := filepath.Join(clone, inner)
		if _, err := os.Stat(filepath.Join(dir, "HEAD")); err == nil {
			return dir, nil
		}
	}
	return "", fmt.Errorf("no clone of %s: run git clone --bare https://github.com/%s %s", repo, repo, clone)
}

func readCommit(dir, commit string, skills []Skill, visit func(Skill, []File) error) error {
	tree, err := listTree(dir, commit)
	if err != nil {
		return err
	}
	blobs, err := openBlobs(dir)
	if err != nil {
		return err
	}
	defer blobs.close()
	for _, skill := range skills {
		var files []File
		for _, entry := range tree.under(skill.Path) {
			if leftOut[path.Base(entry.path)] || !fs.ValidPath(entry.path) {
				continue
			}
			data, present, err := blobs.read(entry.blob)
			if err != nil {
				return fmt.Errorf("read skill %s: %w", skill.ID, err)
			}
			if present {
				files = append(files, File{entry.path, data})
			}
		}
		if len(files) == 0 {
			return fmt.Errorf("commit %s has no files at %s", commit, skill.Path)
		}
		if err := visit(skill, files); err != nil {
			return err
		}
	}
	return nil
}
