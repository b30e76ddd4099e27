package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillvet/skillvet/internal/corpus"
)

// The two parts that split writes.
const (
	studyPart = "study"
	testPart  = "test"
)

var errTestPart = errors.New("the list has skills of the test part, for which only totals are shown")

// workspace says where the lists, the clones and the cache are.
type workspace struct {
	Lists  string        `default:"eval/lists" help:"The folder of lists."`
	Clones corpus.Clones `env:"CLONES" help:"The folder of git clones, each named owner+name."`
	Cache  string        `env:"SKILLVET_EVAL_CACHE" default:"${cache}" type:"path" help:"Where unpacked skills and reports are kept."`
	Rescan bool          `help:"Scan again, and replace the cached reports."`
}

// list is a set of skills that is measured together.
type list struct {
	name   string
	file   string
	skills []corpus.Skill
	// totalsOnly is set if any skill is in the test part, under whatever name.
	totalsOnly bool
}

// selection is the flags that choose skills.
type selection struct {
	On    []string `default:"pool" placeholder:"LIST" help:"The lists to use, by name or as paths of .tsv files (default: pool)."`
	First int      `placeholder:"N" help:"Use only the first N skills of each list."`
}

// each calls measure with each chosen list. With details, it refuses the test part.
func (s selection) each(w *workspace, details bool, measure func(list) error) error {
	var lists []list
	for _, name := range s.On {
		l, err := w.readList(name)
		if err != nil {
			return err
		}
		// The totals of a few skills would tell each one's result.
		if l.totalsOnly && (details || s.First > 0) {
			return fmt.Errorf("%s: %w", l.name, errTestPart)
		}
		if s.First > 0 {
			l.skills = l.skills[:min(s.First, len(l.skills))]
		}
		lists = append(lists, l)
	}
	for _, l := range lists {
		if err := measure(l); err != nil {
			return fmt.Errorf("%s: %w", l.name, err)
		}
	}
	return nil
}

func (w *workspace) listFile(name string) string {
	if strings.HasSuffix(name, ".tsv") {
		return name
	}
	return filepath.Join(w.Lists, name+".tsv")
}

func (w *workspace) readList(name string) (list, error) {
	file := w.listFile(name)
	skills, err := corpus.ReadList(file)
	if err != nil {
		return list{}, err
	}
	if len(skills) == 0 {
		return list{}, fmt.Errorf("%s lists no skills", file)
	}
	test, err := corpus.ReadList(w.listFile(testPart))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return list{}, err
	}
	heldOut := map[string]bool{}
	for _, skill := range test {
		heldOut[skill.Key()] = true
	}
	return list{
		name: strings.TrimSuffix(filepath.Base(file), ".tsv"), file: file, skills: skills,
		totalsOnly: slices.ContainsFunc(skills, func(s corpus.Skill) bool { return heldOut[s.Key()] }),
	}, nil
}

func (w *workspace) skillFolder(skill corpus.Skill) string {
	return filepath.Join(w.Cache, "skills", skill.Key(), skill.ID)
}

// folders unpacks the skills that the cache lacks, and returns where all are.
func (w *workspace) folders(skills []corpus.Skill) ([]string, error) {
	folders := make([]string, len(skills))
	var cloned []corpus.Skill
	for i, skill := range skills {
		if folders[i] = skill.Archive; skill.Repo != corpus.Local {
			folders[i], cloned = w.skillFolder(skill), append(cloned, skill)
		} else if _, err := os.Stat(skill.Archive); err != nil {
			return nil, err // It would be scored as refused, and cached.
		}
	}
	return folders, w.Clones.Unpack(cloned, w.skillFolder)
}
