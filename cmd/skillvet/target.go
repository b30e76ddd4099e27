package main

import (
	"context"
	"errors"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/skillvet/skillvet/internal/gitrepo"
	"github.com/skillvet/skillvet/internal/pack"
	"github.com/skillvet/skillvet/scanner/archive"
)

// target is one skill that a command works on.
type target struct {
	// name is shown to the user. It is a path, unless folder is set.
	name string
	// read packs a plugin's own files, or a part of an archive or of a repository.
	read func() ([]byte, error)
	// archive and folder say where such a part stands. A repository's has no archive.
	archive, folder string
}

// locate finds what a target's paths are relative to, seen from the working directory.
func (t target) locate() (root string, packed bool) {
	switch {
	case t.folder == "":
		return locate(t.name)
	case t.archive != "":
		return locate(t.archive)
	default:
		return t.folder, false
	}
}

// finder turns a command's arguments into targets.
type finder struct {
	limits archive.Limits
	note   func(layout string, args ...any)
	repos  []*gitrepo.Repo
}

func (f *finder) close() {
	for _, repo := range f.repos {
		if err := repo.Close(); err != nil {
			f.note("A download was left behind: %v", err)
		}
	}
}

// search replaces each path by the skills in it, be it a folder or an archive.
// With plugins, the other files of each plugin in a folder are a target too.
func (f *finder) search(paths []string, plugins bool) ([]target, error) {
	found, err := findSkills(paths, plugins)
	var targets []target
	for _, each := range found {
		if each.plugin != nil {
			targets = append(targets, target{name: each.path, read: func() ([]byte, error) { return each.plugin.Zip(f.limits) }})
		} else {
			targets = append(targets, f.inArchive(each.path)...)
		}
	}
	return targets, err
}

// inArchive keeps a path that it cannot split, so that reading it reports the cause.
func (f *finder) inArchive(name string) []target {
	whole := []target{{name: name}}
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() || f.limits.CheckUpload(info.Size()) != nil {
		return whole
	}
	data, err := os.ReadFile(name)
	if err != nil {
		return whole
	}
	skills, outside, err := pack.Split(data, f.limits)
	if err != nil || len(skills) == 0 {
		return whole
	}
	f.noteOutside(name, outside)
	targets := make([]target, len(skills))
	for i, skill := range skills {
		targets[i] = target{name: name + "!/" + skill.Folder, archive: name, folder: skill.Folder, read: func() ([]byte, error) { return skill.Data, nil }}
	}
	return targets
}

func (f *finder) inRepository(ctx context.Context, address gitrepo.Address, most int64) []target {
	failed := func(code archive.Code, message string) []target {
		return []target{{name: address.String(), folder: ".", read: func() ([]byte, error) { return nil, &archive.Error{Code: code, Message: message} }}}
	}
	f.note("Fetching %s", address)
	repo, err := gitrepo.Fetch(ctx, address, most)
	if err != nil {
		refusal := asRefusal(err, "The repository could not be fetched: ")
		return failed(refusal.Code, refusal.Message)
	}
	f.repos = append(f.repos, repo)
	parts, outside := repo.Parts()
	if len(parts) == 0 {
		return failed(archive.NoSkillFile, "There is no SKILL.md at this address.")
	}
	f.noteOutside(address.String(), outside)
	targets := make([]target, len(parts))
	for i, part := range parts {
		targets[i] = target{
			name: address.At(part.Folder).String(), folder: path.Clean(part.Folder),
			read: func() ([]byte, error) { return repo.Zip(ctx, part, f.limits) },
		}
	}
	return targets
}

func (f *finder) noteOutside(name string, files int) {
	if files > 0 {
		f.note("%s: files in no skill or plugin, which are left out: %d", name, files)
	}
}

func atPaths(paths []string) []target {
	targets := make([]target, len(paths))
	for i, name := range paths {
		targets[i].name = name
	}
	return targets
}

// asRefusal gives any failure the form in which reports carry one.
func asRefusal(err error, context string) *archive.Error {
	if refusal, refused := errors.AsType[*archive.Error](err); refused {
		return refusal
	}
	return &archive.Error{Code: archive.CannotRead, Message: context + err.Error()}
}

func locate(name string) (root string, packed bool) {
	root = name
	if cwd, err := os.Getwd(); err == nil && filepath.IsAbs(name) {
		if relative, err := filepath.Rel(cwd, name); err == nil && filepath.IsLocal(relative) {
			root = relative
		}
	}
	entries, err := os.ReadDir(root)
	if err != nil && strings.EqualFold(filepath.Base(root), "SKILL.md") {
		return filepath.ToSlash(filepath.Dir(root)), false
	}
	packed = err != nil
	for len(entries) == 1 && entries[0].IsDir() {
		root = filepath.Join(root, entries[0].Name())
		entries, _ = os.ReadDir(root)
	}
	return filepath.ToSlash(filepath.Clean(root)), packed
}
