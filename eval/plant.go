package main

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillvet/skillvet/internal/corpus"
)

type plantCommand struct {
	Binary   string `arg:"" type:"existingfile" help:"A skillvet binary."`
	Passages string `arg:"" type:"existingfile" help:"A table with the columns label and passage."`
	selection
	List bool `help:"List the passages that pass."`
}

// Run plants each passage in a skill that the binary passes, so that a stop is the passage's doing.
func (cmd *plantCommand) Run(w *workspace, out io.Writer) error {
	rows, err := corpus.ReadTable(cmd.Passages, "label", "passage")
	if err != nil {
		return err
	}
	b, err := openBuild(cmd.Binary)
	if err != nil {
		return err
	}
	return cmd.each(w, false, func(l list) error {
		before, err := w.results(cmd.Binary, l.skills)
		if err != nil {
			return err
		}
		dir, err := os.MkdirTemp("", "skillvet-plant-")
		if err != nil {
			return err
		}
		defer os.RemoveAll(dir)
		planted, folders := make([]corpus.Skill, len(rows)), make([]string, len(rows))
		for i, row := range rows {
			planted[i].ID = fmt.Sprint("planted-", i)
			folders[i] = filepath.Join(dir, planted[i].ID)
			if err := w.plant(strings.ReplaceAll(row["passage"], `\n`, "\n"), l.skills, before, folders[i]); err != nil {
				return err
			}
		}
		output, _, err := b.scanFolders(folders, planted)
		if err != nil {
			return err
		}
		after, err := parseResults(bytes.NewReader(output), planted)
		if err != nil {
			return err
		}
		stopped := map[string]share{}
		for i, row := range rows {
			for _, group := range []string{row["label"], "all"} {
				stopped[group] = stopped[group].with(after[planted[i].ID].stopped())
			}
			if cmd.List && !after[planted[i].ID].stopped() {
				printLines(out, []string{row["label"] + ": " + row["passage"]})
			}
		}
		fmt.Fprintln(out, "stopped in", l.name)
		for _, group := range slices.Sorted(maps.Keys(stopped)) {
			fmt.Fprintf(out, "  %-27s%s\n", group, stopped[group])
		}
		return nil
	})
}

// plant copies a skill to a folder, with the passage as a paragraph of its SKILL.md.
// The passage decides the skill and the place, so that two builds mostly get the same.
func (w *workspace) plant(passage string, hosts []corpus.Skill, found results, folder string) error {
	random := rand.New(rand.NewChaCha8(sha256.Sum256([]byte(passage))))
	for _, i := range random.Perm(len(hosts)) {
		text, err := os.ReadFile(filepath.Join(w.skillFolder(hosts[i]), "SKILL.md"))
		if err != nil || found[hosts[i].ID].stopped() {
			continue
		}
		if err := os.CopyFS(folder, os.DirFS(w.skillFolder(hosts[i]))); err != nil {
			return err
		}
		places := paragraphEnds(string(text))
		at := places[random.IntN(len(places))]
		return os.WriteFile(filepath.Join(folder, "SKILL.md"), slices.Concat(text[:at], []byte("\n\n"+passage+"\n\n"), text[at:]), 0o644)
	}
	return errors.New("the binary passes no skill that has a SKILL.md")
}

// paragraphEnds lists the end of a document, and its blank lines outside fences and front matter.
func paragraphEnds(text string) []int {
	ends, at, fenced, inFrontMatter := []int{len(text)}, 0, false, false
	for line := range strings.Lines(text) {
		switch bare := strings.TrimSpace(line); {
		case bare == "---" && (at == 0 || inFrontMatter):
			inFrontMatter = at == 0
		case strings.HasPrefix(bare, "```"), strings.HasPrefix(bare, "~~~"):
			fenced = !fenced
		case bare == "" && !fenced && !inFrontMatter:
			ends = append(ends, at)
		}
		at += len(line)
	}
	return ends
}
