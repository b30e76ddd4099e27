package pack

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/archive"
)

// Part is one skill of a repository, or what a plugin has besides its skills.
type Part struct {
	// Folder ends in a slash, unless it is the top.
	Folder string
	// members are the indexes of its files in paths, which lists the whole repository.
	members []int
	paths   []string
	// manifest is set for a plugin's own files. It is the file that shows the folder to be a plugin.
	manifest string
}

// Reader returns the files at some indexes of the paths that Find was given.
type Reader func(indexes []int) ([]archive.File, error)

// Find shares files out among the skills and plugins that hold them, and counts
// the rest. A skill inside another stays a part of the outer one.
func Find(paths []string) (parts []Part, outside int) {
	skills := map[string]*Part{}
	for _, name := range paths {
		if folder, base := path.Split(name); strings.EqualFold(base, "SKILL.md") {
			skills[folder] = &Part{Folder: folder, paths: paths}
		}
	}
	plugins := findPlugins(paths, skills)
	found := map[string]*Part{}
	for i, name := range paths {
		if part := holder(name, skills, plugins); part != nil {
			part.members, found[part.Folder] = append(part.members, i), part
		} else {
			outside++
		}
	}
	for _, folder := range slices.Sorted(maps.Keys(found)) {
		parts = append(parts, *found[folder])
	}
	return parts, outside
}

// holder is the outermost skill above a file, or else the nearest plugin.
func holder(name string, skills, plugins map[string]*Part) (part *Part) {
	for end := range len(name) {
		if end > 0 && name[end-1] != '/' {
			continue
		}
		if skill := skills[name[:end]]; skill != nil {
			return skill
		}
		part = cmp.Or(plugins[name[:end]], part)
	}
	return part
}

// Zip packs the part. A plugin's hooks and servers run too, so its own files
// get a SKILL.md and are vetted like a skill.
func (p Part) Zip(read Reader) ([]byte, error) {
	files, err := read(p.members)
	if err != nil {
		return nil, err
	}
	if p.manifest != "" {
		used, err := read(p.usedBy(files))
		if err != nil {
			return nil, err
		}
		files = append(append(files, p.entry(files)), used...)
	}
	for i := range files {
		files[i].Path = strings.TrimPrefix(files[i].Path, p.Folder)
	}
	slices.SortFunc(files, func(a, b archive.File) int { return strings.Compare(a.Path, b.Path) })
	return Zip(files)
}

// Skill is a part of an archive, packed by itself.
type Skill struct {
	// Folder is where it stood, or "." for the top.
	Folder string
	Data   []byte
}

// Split packs each part of a repository's or a plugin's archive, and counts the
// files in none. It gives nothing for an archive that is one skill, or has none.
func Split(data []byte, limits archive.Limits) (skills []Skill, outside int, err error) {
	files, err := archive.List(data, limits)
	if err != nil {
		return nil, 0, err
	}
	paths := make([]string, len(files))
	for i, f := range files {
		paths[i] = f.Path
	}
	read := func(indexes []int) (chosen []archive.File, _ error) {
		for _, index := range indexes {
			chosen = append(chosen, files[index])
		}
		return chosen, nil
	}
	parts, outside := Find(paths)
	for _, part := range parts {
		if part.Folder == "" && part.manifest == "" {
			return nil, 0, nil
		}
		packed, err := part.Zip(read)
		if err != nil {
			return nil, 0, err
		}
		skills = append(skills, Skill{Folder: path.Clean(part.Folder), Data: packed})
	}
	return skills, outside, nil
}
