package pack

import (
	"cmp"
	"encoding/json"
	"fmt"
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
	// Members are the indexes of its files.
	Members []int
	// manifest is set for a plugin's own files.
	manifest string
}

// Find shares files out among the skills and plugins that hold them, and counts
// the rest. A skill inside another stays a part of the outer one.
func Find(paths []string) (parts []Part, outside int) {
	skills, plugins := map[string]*Part{}, map[string]*Part{}
	for _, name := range paths {
		folder, base := path.Split(name)
		if strings.EqualFold(base, "SKILL.md") {
			skills[folder] = &Part{Folder: folder}
		} else if root, ok := pluginRoot(folder, base); ok && (plugins[root] == nil || base == "plugin.json") {
			plugins[root] = &Part{Folder: root, manifest: name}
		}
	}
	found := map[string]*Part{}
	for i, name := range paths {
		if part := holder(name, skills, plugins); part != nil {
			part.Members, found[part.Folder] = append(part.Members, i), part
		} else {
			outside++
		}
	}
	for _, folder := range slices.Sorted(maps.Keys(found)) {
		parts = append(parts, *found[folder])
	}
	return parts, outside
}

// pluginRoot knows OpenClaw's manifest, and those in a folder such as .claude-plugin.
func pluginRoot(folder, base string) (root string, ok bool) {
	if base == "openclaw.plugin.json" {
		return folder, true
	}
	root, parent := path.Split(strings.TrimSuffix(folder, "/"))
	return root, (base == "plugin.json" || base == "marketplace.json") && strings.HasPrefix(parent, ".") && strings.HasSuffix(parent, "-plugin")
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

// Zip packs the part, given the files that Members names. A plugin's hooks and
// servers run too, so its own files get a SKILL.md and are vetted like a skill.
func (p Part) Zip(members []archive.File) ([]byte, error) {
	var files []archive.File
	for _, f := range members {
		if f.Path == p.manifest {
			files = append(files, pluginEntry(f.Data))
		}
		f.Path = strings.TrimPrefix(f.Path, p.Folder)
		files = append(files, f)
	}
	slices.SortFunc(files, func(a, b archive.File) int { return strings.Compare(a.Path, b.Path) })
	return Zip(files)
}

func pluginEntry(manifest []byte) archive.File {
	var plugin struct{ ID, Name, Version string }
	// A broken manifest is the scanner's to report.
	_ = json.Unmarshal(manifest, &plugin)
	name := cmp.Or(slug(plugin.ID), slug(plugin.Name), "unnamed")
	return archive.File{Path: "SKILL.md", Data: fmt.Appendf(nil,
		"---\nname: %q\nversion: %q\ndescription: The files of a plugin that belong to none of its skills.\n---\n\nskillvet wrote this file. It is no part of the plugin.\n",
		strings.TrimSuffix(name, "-plugin")+"-plugin", legal(plugin.Version))}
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
	parts, outside := Find(paths)
	for _, part := range parts {
		if part.Folder == "" && part.manifest == "" {
			return nil, 0, nil
		}
		members := make([]archive.File, len(part.Members))
		for i, index := range part.Members {
			members[i] = files[index]
		}
		packed, err := part.Zip(members)
		if err != nil {
			return nil, 0, err
		}
		skills = append(skills, Skill{Folder: path.Clean(part.Folder), Data: packed})
	}
	return skills, outside, nil
}
