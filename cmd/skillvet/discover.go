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
		s := search{visited: map[string]bool{}}
		// Links wait, so that a folder which is also linked keeps its own name.
		for s.links = []string{root}; len(s.links) > 0; s.links = s.links[1:] {
			if info, err := os.Stat(s.links[0]); err != nil || !info.IsDir() {
				continue
			}
			if err := s.walk(filepath.Clean(s.links[0]), false); err != nil {
				return nil, fmt.Errorf("search for skills: %w", err)
			}
		}
		if len(s.skills) == 0 {
			s.skills = []string{root}
		}
		skills = append(skills, s.skills...)
	}
	return distinct(skills), nil
}

// search follows links to folders, as hosts do in ~/.claude/skills. Any other link
// inside a skill is that skill's file, and is reported by its scan.
type search struct {
	skills, links []string
	visited       map[string]bool
}

func (s *search) walk(dir string, inSkill bool) error {
	resolved, err := filepath.Abs(dir)
	if err == nil {
		resolved, err = filepath.EvalSymlinks(resolved)
	}
	if err != nil || s.visited[resolved] {
		return err
	}
	s.visited[resolved] = true
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(entries, isEntry) {
		s.skills, inSkill = append(s.skills, dir), true
	}
	for _, entry := range entries {
		switch name := filepath.Join(dir, entry.Name()); {
		case entry.Name() == ".git":
		case entry.IsDir():
			if err := s.walk(name, inSkill); err != nil {
				return err
			}
		case entry.Type()&fs.ModeSymlink != 0 && (!inSkill || filepath.Base(dir) == "skills"):
			s.links = append(s.links, name)
		}
	}
	return nil
}

func isEntry(entry fs.DirEntry) bool {
	return !entry.IsDir() && strings.EqualFold(entry.Name(), "SKILL.md")
}

// enclosingSkills maps files to the nearest folder above each that is a skill,
// looking no higher than the working directory for a relative path.
func enclosingSkills(paths []string) []string {
	var skills []string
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
