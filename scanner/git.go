package scanner

import (
	"context"
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/internal/source/gitdir"
	"github.com/skillvet/skillvet/scanner/internal/tables"
)

// These commands bring out no file that is only in a repository's history. Any other may, or may be an alias.
var harmlessGitCommands = tables.NewWordSet(`add blame branch check-ignore clean clone commit config count-objects credential describe diff fetch
	filter-repo for-each-ref fsck gc help init lfs log ls-files ls-remote ls-tree merge-base mv prune pull push reflog remote rev-list rev-parse rm
	shortlog show-ref status submodule symbolic-ref tag version`)

func gitCommand(words []string) string {
	for i := 1; i < len(words); i++ {
		if previous := words[i-1]; words[i][0] != '-' && previous != "-C" && previous != "-c" {
			return words[i]
		}
	}
	return "help"
}

// readGitData reads those of Git's own files that the skill names, and records
// why the others were not read.
func (a *analysis) readGitData(ctx context.Context) {
	var data []*source.File
	for _, file := range a.Facts.Files {
		if gitdir.IsData(file.Path) {
			data = append(data, file)
		}
	}
	if len(data) == 0 {
		return
	}
	var named gitdir.Named
	for _, file := range a.Facts.Files {
		if !gitdir.IsData(file.Path) && file.Language != source.Binary && file.Base() != ".gitignore" {
			named.Add(file.Data)
		}
	}
	a.readAll(ctx, slices.DeleteFunc(slices.Clone(data), func(file *source.File) bool { return !named.Has(file.Path) }), ownBatch)

	restore := a.findRestore()
	for _, file := range data {
		inner, _ := gitdir.Inner(file.Path)
		switch {
		case a.isRead(file):
		case restore != nil && tables.ContainsAny(inner, "objects/", "rebase-"):
			a.Gap(fact.InHistory, restore.Span, "it runs a Git command that can take files from the history in "+strings.TrimSuffix(file.Path, inner)+", which is not read")
			fallthrough
		default:
			a.Gap(fact.Unused, file.Span(0, 0), "Git's own data")
		}
	}
}

func (a *analysis) findRestore() *fact.Fact {
	for run := range a.Facts.Acts(fact.Execute) {
		if _, inGit := gitdir.Inner(run.Span.File.Path); run.Target.Text != "git" || inGit {
			continue
		}
		words := strings.Fields(run.Data.Text)
		command := gitCommand(words)
		readsItself := command == "clone" && !strings.ContainsAny(run.Data.Text, ":@") || command == "pull" && slices.Contains(words, ".")
		printsFiles := command == "log" && slices.Contains(words, "-p") || command == "diff" && slices.Contains(tables.Words(around(run.Span, 0)), "patch")
		if !harmlessGitCommands[command] || readsItself || printsFiles {
			return run
		}
	}
	// Whatever Git prints is out of the history, if it is run or saved as a program.
	return a.findPipedGit()
}

func (a *analysis) findPipedGit() *fact.Fact {
	for run := range a.Facts.Acts(fact.Execute) {
		if run.Has(fact.RunsCode) && !run.Data.IsKnown() {
			start, end := run.Span.File.LineRange(run.Span.Line())
			if slices.Contains(tables.Words(run.Span.File.Text[max(start, run.Span.Start-400):min(end, run.Span.End+400)]), "git") {
				return run
			}
		}
	}
	return nil
}
