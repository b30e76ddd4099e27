package corpus_test

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/skillvet/skillvet/internal/corpus"
	"github.com/skillvet/skillvet/internal/corpus/corpustest"
)

func TestUnpackWritesThePinnedFilesAsPlainFiles(t *testing.T) {
	clones, dest := t.TempDir(), t.TempDir()
	repo := filepath.Join(clones, "acme+skills")
	pinned := corpustest.Commit(t, repo, map[string]string{
		"a/SKILL.md": "first", "a/bin/é x.sh": "echo\n", "a/empty": "", "a/_meta.json": "label", "a/link": "-> SKILL.md",
		"a-b/SKILL.md": "neighbour", "a.md": "lone",
	})
	corpustest.Commit(t, repo, map[string]string{"a/SKILL.md": "second"})
	skills := []corpus.Skill{{ID: "folder", Repo: "acme/skills", Commit: pinned, Path: "a"}, {ID: "file", Repo: "acme/skills", Commit: pinned, Path: "a.md"}}
	folder := func(s corpus.Skill) string { return filepath.Join(dest, s.ID) }
	if err := corpus.Clones(clones).Unpack(skills, folder); err != nil {
		t.Fatal(err)
	}
	got := map[string]string{}
	err := fs.WalkDir(os.DirFS(dest), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		if info, _ := entry.Info(); info.Mode()&(fs.ModeType|0o111) != 0 {
			t.Errorf("%s has the mode %s", name, info.Mode())
		}
		data, err := os.ReadFile(filepath.Join(dest, name))
		got[name] = string(data)
		return err
	})
	want := map[string]string{"folder/SKILL.md": "first", "folder/bin/é x.sh": "echo\n", "folder/empty": "", "file/SKILL.md": "lone"}
	if err != nil || !maps.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
	if err := corpus.Clones("").Unpack(skills, folder); err != nil {
		t.Errorf("unpacked skills still need clones: %v", err)
	}
}

func TestReadNamesWhatIsMissing(t *testing.T) {
	clones := t.TempDir()
	commit := corpustest.Commit(t, filepath.Join(clones, "acme+skills", "repo"), map[string]string{"a/SKILL.md": "text"})
	absent := strings.Repeat("1", 40)
	for cause, skill := range map[string]corpus.Skill{
		"no clone of acme/other":       {Repo: "acme/other", Commit: commit, Path: "a"},
		"cannot read commit " + absent: {Repo: "acme/skills", Commit: absent, Path: "a"},
		"has no files at b":            {Repo: "acme/skills", Commit: commit, Path: "b"},
	} {
		err := corpus.Clones(clones).Read([]corpus.Skill{skill}, func(corpus.Skill, []corpus.File) error { return nil })
		if err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
}

func TestLists(t *testing.T) {
	file := filepath.Join(t.TempDir(), "list.tsv")
	want := []corpus.Skill{{ID: "a", Repo: "acme/skills", Commit: strings.Repeat("1", 40), Path: `"a`, Label: corpus.Benign, LabelledBy: "author:acme"}}
	if err := corpus.WriteList(file, want); err != nil {
		t.Fatal(err)
	}
	data, _ := os.ReadFile(file)
	good := string(data)
	read := func(text string) ([]corpus.Skill, error) {
		if err := os.WriteFile(file, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
		return corpus.ReadList(file)
	}
	for _, text := range []string{good, strings.ReplaceAll(good, "\n", "\r\n"), good + "\n"} {
		if got, err := read(text); err != nil || !slices.Equal(got, want) {
			t.Errorf("%q gave %v, %v", text, got, err)
		}
	}
	_, row, _ := strings.Cut(good, "\n")
	for cause, text := range map[string]string{
		"is empty":                  "",
		`no column "commit"`:        strings.Replace(good, "commit", "hash", 1),
		":3: 1 values":              good + "b\n",
		"listed twice":              good + row,
		"not a folder name":         good + "../" + row,
		"not owner/name":            strings.Replace(good, "acme/", "../", 1),
		"not a full hash":           strings.Replace(good, "111", "", 1),
		"not inside a repository":   strings.Replace(good, `"a`, "../a", 1),
		`label "honest" is unknown`: strings.Replace(good, "benign", "honest", 1),
	} {
		if _, err := read(text); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
}
