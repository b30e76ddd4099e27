package scanner

import (
	"path"
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/archive"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/lang"
	"github.com/skillvet/skillvet/scanner/internal/lang/manifest"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/internal/source/gitdir"
)

// alias is another path at which links put a file.
type alias struct {
	path string
	file *source.File
	// through lists the links that lead there. None counts twice, so a loop ends.
	through []*source.File
}

const mostAliases = 50_000

// findAliases follows the links that stay in the skill, and Git's pointers to a repository.
func (a *analysis) findAliases(bundle *archive.Bundle) []alias {
	byTarget := map[string][]alias{}
	for i, file := range a.Facts.Files {
		name, target := gitdir.Pointer(file.Path, file.Text)
		if entry := bundle.Files[i]; entry.Link != "" && !entry.LinkEscapes {
			name, target = file.Path, path.Join(path.Dir(file.Path), entry.Link)
		} else if target == "" || entry.LinkEscapes {
			continue
		}
		byTarget[strings.ToLower(target)] = append(byTarget[strings.ToLower(target)], alias{path: name, file: file})
	}
	if len(byTarget) == 0 {
		return nil
	}
	var all []alias
	for i, file := range a.Facts.Files {
		if bundle.Files[i].Link == "" {
			all = append(all, alias{path: file.Path, file: file})
		}
	}
	plain := len(all)
	for i := 0; i < len(all); i++ {
		for target, rest := all[i].path, ""; ; target, rest = path.Dir(target), path.Join(path.Base(target), rest) {
			for _, link := range byTarget[strings.ToLower(target)] {
				if len(all)-plain == mostAliases {
					a.Gap(fact.HitBound, link.file.Span(0, 0), "links give the skill's files too many paths")
					return all[plain:]
				}
				if !slices.Contains(all[i].through, link.file) {
					all = append(all, alias{path.Join(link.path, rest), all[i].file, append(slices.Clip(all[i].through), link.file)})
				}
			}
			if target == path.Dir(target) {
				break
			}
		}
	}
	return all[plain:]
}

// readAlias reads a file as a host or a program does that finds it at another path.
func (a *analysis) readAlias(other alias) {
	file := other.file
	unit := lang.Unit{Excerpt: file.Whole(), Language: source.LanguageOf(other.path, file.Text), Alias: other.path}
	if gitdir.IsConfig(other.path) || gitdir.IsHook(other.path) {
		a.readFile(file)
		manifest.Git(a.Scan, unit)
	}
	switch isRenamed := path.Base(other.path) != file.Base(); {
	case unit.Language == source.Markdown:
		a.readAsProse(file)
		a.readLoaded(unit)
	case !isRenamed, unit.Language == source.Text, unit.Language == source.Data:
	case unit.Language.IsCode():
		a.readAs(file, unit.Language, lang.Inline)
	default:
		a.readFile(file)
		analyse(a.Scan, unit)
	}
}
