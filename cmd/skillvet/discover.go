package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// findSkills replaces each folder by the skills under it. A skill inside
// another is listed too, since it can be installed alone. A path with no skill
// under it is kept, so that the scan reports it and a typo cannot pass.
func findSkills(paths []string) ([]string, error) {
	var skills []string
	for _, root := range paths {
		before := len(skills)
		if info, err := os.Stat(root); err == nil && info.IsDir() {
			// The trailing separator lets root itself be a link.
			err := filepath.WalkDir(root+string(filepath.Separator), func(name string, entry fs.DirEntry, err error) error {
				switch {
				case err != nil:
					return err
				case entry.IsDir() && entry.Name() == ".git":
					return filepath.SkipDir
				case !entry.IsDir() && strings.EqualFold(entry.Name(), "SKILL.md"):
					skills = append(skills, filepath.Dir(name))
				}
				return nil
			})
			if err != nil {
				return nil, fmt.Errorf("search for skills: %w", err)
			}
		}
		if len(skills) == before {
			skills = append(skills, root)
		}
	}
	return distinct(skills), nil
}

// enclosingSkills maps files to the nearest folder above each that is a skill,
// looking no higher than the working directory for a relative path.
func enclosingSkills(paths []string) []string {
	var skills []string
	isEntry := func(entry fs.DirEntry) bool {
		return !entry.IsDir() && strings.EqualFold(entry.Name(), "SKILL.md")
	}
	for _, name := range paths {
		for dir := filepath.Clean(name); ; dir = filepath.Dir(dir) {
			if entries, _ := os.ReadDir(dir); slices.ContainsFunc(entries, isEntry) {
				skills = append(skills, dir)
				break
			}
			if dir == filepath.Dir(dir) || filepath.Base(dir) == ".." {
				break
			}
		}
	}
	return distinct(skills)
}

func distinct(paths []string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(paths, func(name string) bool {
		repeated := seen[name]
		seen[name] = true
		return repeated
	})
}
