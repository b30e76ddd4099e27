package pack

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/archive"
)

var (
	// manifestPath is OpenClaw's manifest, or one in a folder such as .claude-plugin.
	manifestPath = regexp.MustCompile(`(?i)^(.*/)?(?:openclaw\.plugin\.json|\.[^/]*-plugin/(?:plugin|marketplace)\.json)$`)
	// componentPath is what Claude Code loads from a plugin that has no manifest.
	componentPath = regexp.MustCompile(`(?i)^(.*/)?(?:hooks/hooks\.json|monitors/monitors\.json|\.mcp\.json|\.lsp\.json|(?:commands|agents)/.+\.md)$`)
)

// findPlugins gives each plugin under its folder. One with no manifest has a
// component beside its skills, in a folder that is not an agent's own, as .claude is.
func findPlugins(paths []string, skills map[string]*Part) map[string]*Part {
	hasSkills := map[string]bool{}
	for folder := range skills {
		if root, parent := path.Split(path.Dir(path.Clean(folder))); parent == "skills" && (root == "" || path.Base(root)[0] != '.') {
			hasSkills[root] = true
		}
	}
	plugins := map[string]*Part{}
	for _, name := range paths {
		if match := manifestPath.FindStringSubmatch(name); match != nil {
			if root := match[1]; plugins[root] == nil || path.Base(name) == "plugin.json" || !manifestPath.MatchString(plugins[root].manifest) {
				plugins[root] = &Part{Folder: root, paths: paths, manifest: name}
			}
		} else if match := componentPath.FindStringSubmatch(name); match != nil && hasSkills[match[1]] && plugins[match[1]] == nil {
			plugins[match[1]] = &Part{Folder: match[1], paths: paths, manifest: name}
		}
	}
	return plugins
}

// usedBy lists the files of a plugin's skills that its own files name or link to.
// A skill's own scan cannot know that a hook runs one of them.
func (p Part) usedBy(own []archive.File) (indexes []int) {
	named := map[string]bool{}
	for _, f := range own {
		if f.Link != "" {
			named[strings.TrimPrefix(path.Join(path.Dir(f.Path), f.Link), p.Folder)] = true
		}
		// A manual names files and runs none.
		if path.Ext(f.Path) == ".md" && !componentPath.MatchString(f.Path) {
			continue
		}
		for word := range bytes.FieldsFuncSeq(f.Data, func(r rune) bool { return r <= ' ' || strings.ContainsRune("\"'`\\;|&<>()=,", r) }) {
			for rest, more := word, len(word) <= longestPath && bytes.IndexByte(word, '/') >= 0; more; _, rest, more = bytes.Cut(rest, []byte("/")) {
				named[string(rest)] = true
			}
		}
	}
	for i, name := range p.paths {
		inner, inside := strings.CutPrefix(name, p.Folder)
		if _, isOwn := slices.BinarySearch(p.members, i); inside && !isOwn && named[inner] && !strings.EqualFold(path.Base(name), "SKILL.md") {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

const longestPath = 1024

// entry is the SKILL.md that stands for a plugin.
func (p Part) entry(own []archive.File) archive.File {
	var plugin struct{ ID, Name, Version string }
	if !manifestPath.MatchString(p.manifest) {
		plugin.Name = path.Base(p.Folder)
	} else if i := slices.IndexFunc(own, func(f archive.File) bool { return f.Path == p.manifest }); i >= 0 {
		// A broken manifest is the scanner's to report.
		_ = json.Unmarshal(own[i].Data, &plugin)
	}
	name := cmp.Or(slug(plugin.ID), slug(plugin.Name), "unnamed")
	return archive.File{Path: p.Folder + "SKILL.md", Data: fmt.Appendf(nil,
		"---\nname: %q\nversion: %q\ndescription: The files of a plugin that belong to none of its skills.\n---\n\nskillvet wrote this file. It is no part of the plugin.\n",
		strings.TrimSuffix(name, "-plugin")+"-plugin", legal(plugin.Version))}
}
