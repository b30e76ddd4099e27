package corpus

import (
	"os"
	"path/filepath"
)

// Unpack writes each skill to the folder that dest names, unless that exists.
// No file is executable. A folder appears whole or not at all, so that runs
// can share folders and survive an interruption.
func (c Clones) Unpack(skills []Skill, dest func(Skill) string) error {
	var absent []Skill
	for _, skill := range skills {
		if !exists(dest(skill)) {
			absent = append(absent, skill)
		}
	}
	return c.Read(absent, func(skill Skill, files []File) error { return writeFolder(dest(skill), files) })
}

func writeFolder(dir string, files []File) error {
	if err := os.MkdirAll(filepath.Dir(dir), 0o755); err != nil {
		return err
	}
	draft, err := os.MkdirTemp(filepath.Dir(dir), ".unpacking-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(draft)
	for _, file := range files {
		name, err := filepath.Localize(file.Path)
		if err != nil {
			return &os.PathError{Op: "unpack", Path: file.Path, Err: err}
		}
		name = filepath.Join(draft, name)
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(name, file.Data, 0o644); err != nil {
			return err
		}
	}
	if err := os.Rename(draft, dir); err != nil && !exists(dir) {
		return err
	}
	return nil
}

func exists(name string) bool {
	_, err := os.Stat(name)
	return err == nil
}
