package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillvet/skillvet/internal/pack"
)

// located is a skill's path, or a plugin's.
type located struct {
	path   string
	plugin *pack.Plugin
}

// findSkills replaces each folder by the skills under it. A skill inside
// another is listed too, since it can be installed alone. A path with nothing
// under it is kept, so that the scan reports it and a typo cannot pass.
func findSkills(paths []string, plugins bool) ([]located, error) {
	var all []located
	for _, root := range paths {
		s := search{visited: map[string]bool{}}
		// Links wait, so that a folder which is also linked keeps its own name.
		for s.links = []string{root}; len(s.links) > 0; s.links = s.links[1:] {
			if info, err := os.Stat(s.links[0]); err != nil || !info.IsDir() {
				continue
			}
			dir, before := filepath.Clean(s.links[0]), len(s.visited)
			err := s.walk(dir, false)
			if err == nil && plugins && len(s.visited) > before {
				err = s.addPlugins(dir)
			}
			if err != nil {
				return nil, fmt.Errorf("search for skills: %w", err)
			}
		}
		if len(s.found) == 0 {
			s.found = []located{{path: root}}
		}
		all = append(all, s.found...)
	}
	return distinct(all, func(each located) string { return each.path }), nil
}

// search follows links to folders, as hosts do in ~/.claude/skills. Any other link
// inside a skill is that skill's file, and is reported by its scan.
type search struct {
	found   []located
	links   []string
	visited map[string]bool
}

func (s *search) addPlugins(dir string) error {
	plugins, err := pack.Plugins(dir)
	for _, plugin := range plugins {
		s.found = append(s.found, located{plugin.Dir, &plugin})
	}
	return err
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
		s.found, inSkill = append(s.found, located{path: dir}), true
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
	return distinct(skills, filepath.Clean)
}

func distinct[T any](items []T, path func(T) string) []T {
	seen := map[string]bool{}
	return slices.DeleteFunc(items, func(item T) bool {
		repeated := seen[path(item)]
		seen[path(item)] = true
		return repeated
	})
}
