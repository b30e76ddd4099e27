// Package catalogue lists a marketplace's skills from a folder of publisher/name[/version].
package catalogue

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/mod/semver"

	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/internal/pack"
)

// Entry is a folder or an archive that should be one version.
type Entry struct {
	// Version is empty if the path has none.
	api.Ref
	Path string
	// Err says why the path is known to be no version.
	Err error
}

// Skill is one skill's entries.
type Skill []Entry

// List reads no file. It passes over hidden names, and files that are no archives.
func List(dir string) ([]Skill, error) {
	publishers, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(publishers, isSkillFile) {
		return nil, fmt.Errorf("%s is one skill, not a catalogue; send it with `skillvet submit`", dir)
	}
	var skills []Skill
	for _, publisher := range children(dir, publishers) {
		skills = append(skills, listPublisher(publisher)...)
	}
	if len(skills) == 0 {
		return nil, fmt.Errorf("%s has no publisher/name folders or archives", dir)
	}
	return skills, nil
}

func listPublisher(publisher child) []Skill {
	entries, err := os.ReadDir(publisher.path)
	if publisher.isArchive || slices.ContainsFunc(entries, isSkillFile) {
		err = errors.New("it has no publisher; a catalogue is laid out as publisher/name[/version]")
	}
	if err != nil {
		return []Skill{{{Path: publisher.path, Err: err}}}
	}
	var skills []Skill
	for _, skill := range children(publisher.path, entries) {
		skills = append(skills, listSkill(api.Ref{Publisher: publisher.name, Name: skill.name}, skill.path))
	}
	return skills
}

func listSkill(ref api.Ref, path string) (skill Skill) {
	// What cannot be listed is one version, and reading it gives the cause.
	entries, _ := os.ReadDir(path)
	if !slices.ContainsFunc(entries, isSkillFile) {
		// A link here is an alias such as "latest", or the publisher's own, which could lead anywhere.
		for _, version := range children(path, slices.DeleteFunc(entries, isLink)) {
			ref.Version = version.name
			skill = append(skill, Entry{Ref: ref, Path: version.path})
		}
	}
	if len(skill) == 0 {
		return Skill{{Ref: ref, Path: path}}
	}
	return skill
}

type child struct {
	name, path string
	isArchive  bool
}

func children(dir string, entries []fs.DirEntry) (found []child) {
	for _, entry := range entries {
		c := child{name: entry.Name(), path: filepath.Join(dir, entry.Name())}
		if info, err := os.Stat(c.path); err == nil && !info.IsDir() {
			if c.name, c.isArchive = pack.Stem(c.name); !c.isArchive {
				continue
			}
		}
		if !strings.HasPrefix(c.name, ".") && c.name != "__MACOSX" {
			found = append(found, c)
		}
	}
	return found
}

func isSkillFile(entry fs.DirEntry) bool {
	return !entry.IsDir() && (strings.EqualFold(entry.Name(), "SKILL.md") || entry.Name() == "skills.md")
}

func isLink(entry fs.DirEntry) bool { return entry.Type()&fs.ModeSymlink != 0 }

// OldestFirst orders a skill's versions by date if each has one, and otherwise by
// number. The service takes the order of upload for the skill's history.
func (s Skill) OldestFirst(dates Dates) {
	dated := !slices.ContainsFunc(s, func(e Entry) bool { return dates[e.Ref].IsZero() })
	slices.SortFunc(s, func(a, b Entry) int {
		var x, y time.Time
		if dated {
			x, y = dates[a.Ref], dates[b.Ref]
		}
		return cmp.Or(x.Compare(y), compareVersions(a.Version, b.Version))
	})
}

func compareVersions(a, b string) int {
	if x, y := "v"+strings.TrimPrefix(a, "v"), "v"+strings.TrimPrefix(b, "v"); semver.IsValid(x) && semver.IsValid(y) {
		return semver.Compare(x, y)
	}
	return strings.Compare(padded(a), padded(b))
}

// padded gives every number the same width, so that text order puts 9 before 10.
func padded(version string) string {
	return number().ReplaceAllStringFunc(version, func(digits string) string { return fmt.Sprintf("%020s", digits) })
}

var number = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\d+`) })
