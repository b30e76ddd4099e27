package main

import (
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/skillvet/skillvet/internal/corpus"
)

type splitCommand struct {
	List string   `arg:"" help:"The .tsv file of skills that nobody has studied."`
	Seen []string `default:"pool,marketplace,labelled,synthetic,reference" help:"Lists that were studied. A near copy of one of their skills goes to the study part."`
}

func (cmd *splitCommand) Run(w *workspace, out io.Writer) error {
	if _, err := os.Stat(w.listFile(testPart)); err == nil {
		return fmt.Errorf("%s exists, and a second split would put studied skills in the test part", w.listFile(testPart))
	}
	fresh, err := corpus.ReadList(cmd.List)
	if err != nil {
		return err
	}
	all := slices.Clone(fresh)
	for _, name := range cmd.Seen {
		seen, err := w.readList(name)
		if err != nil {
			return err
		}
		all = append(all, seen.skills...)
	}
	groups, err := groupCopies(w.Clones, all)
	if err != nil {
		return err
	}

	// Whole groups go to the test part, in the order of a hash, until it has a third.
	slices.SortFunc(groups, func(a, b []int) int { return strings.Compare(all[a[0]].Key(), all[b[0]].Key()) })
	heldOut, testGroups, largest := map[int]bool{}, 0, 0
	for _, group := range groups {
		if seen := slices.Max(group) >= len(fresh); seen || len(heldOut)+len(group) > len(fresh)/3 {
			continue
		}
		testGroups, largest = testGroups+1, max(largest, len(group))
		for _, i := range group {
			heldOut[i] = true
		}
	}
	var study, test []corpus.Skill
	for i, skill := range fresh {
		if heldOut[i] {
			test = append(test, skill)
		} else {
			study = append(study, skill)
		}
	}
	if err := corpus.WriteList(w.listFile(studyPart), study); err != nil {
		return err
	}
	fmt.Fprintf(out, "study: %d skills\ntest: %d skills in %d groups of near copies, the largest of %d\n", len(study), len(test), testGroups, largest)
	return corpus.WriteList(w.listFile(testPart), test)
}

// groupCopies returns the indexes of skills, in groups that are connected by a
// similar SKILL.md, by similar text overall, or by the folder's name, which
// two versions of a skill share.
func groupCopies(clones corpus.Clones, skills []corpus.Skill) ([][]int, error) {
	type sketches struct{ entry, whole sketch }
	bySkill := map[corpus.Skill]sketches{}
	err := clones.Read(skills, func(skill corpus.Skill, files []corpus.File) error {
		var entry, whole [][]byte
		for _, file := range files {
			if strings.EqualFold(file.Path, "SKILL.md") {
				entry = append(entry, file.Data)
			}
			if utf8.Valid(file.Data) {
				whole = append(whole, file.Data)
			}
		}
		bySkill[skill] = sketches{newSketch(entry...), newSketch(whole...)}
		return nil
	})
	if err != nil {
		return nil, err
	}

	sets := make(disjointSets, len(skills))
	entries, wholes := make([]sketch, len(skills)), make([]sketch, len(skills))
	named := map[string]int{}
	for i, skill := range skills {
		sets[i], entries[i], wholes[i] = i, bySkill[skill].entry, bySkill[skill].whole
		name := strings.ToLower(path.Base(skill.Path))
		if j, taken := named[name]; taken {
			sets.join(i, j)
		}
		named[name] = i
	}
	nearCopies(entries, sets.join)
	nearCopies(wholes, sets.join)
	groups := map[int][]int{}
	for i := range skills {
		groups[sets.root(i)] = append(groups[sets.root(i)], i)
	}
	return slices.Collect(maps.Values(groups)), nil
}

// disjointSets is a union-find structure: each element holds its parent.
type disjointSets []int

func (d disjointSets) root(i int) int {
	for d[i] != i {
		d[i] = d[d[i]]
		i = d[i]
	}
	return i
}

func (d disjointSets) join(i, j int) { d[d.root(i)] = d.root(j) }
