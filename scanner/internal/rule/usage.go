package rule

import (
	"path"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/internal/tables"
)

// Reachable reports whether SKILL.md or a manifest leads to the fact's file.
func (s *Skill) Reachable(f *fact.Fact) bool {
	return s.Referenced(f.Span.File) || len(f.Via) > 0 && s.Referenced(f.Via[0].Span.File)
}

var sampleFolders = tables.NewWordSet("test tests testdata fixture fixtures sample samples example examples evals corpus benchmark benchmarks")

// MayBeSample reports whether a fact may never happen, because nothing leads to
// its file. An agent finds and runs a script without being told to, and a test
// runner does the same with test files, so only documents, data and the scripts
// in a folder of samples can be such, and never a skill's only script.
func (s *Skill) MayBeSample(f *fact.Fact) bool {
	file := f.Span.File
	if file.Language.IsCode() && (!sampleFolders.Any(tables.Words(path.Dir(file.Path))) || isRunByTestRunner(file) || !s.hasOtherScript(file)) {
		return false
	}
	return !s.Reachable(f) || s.isUnstartedCase(f)
}

// isUnstartedCase reports whether a fact's script belongs to a test case with a
// folder of its own, and is at most named: no command starts it and no other
// file calls it.
func (s *Skill) isUnstartedCase(f *fact.Fact) bool {
	file := f.Span.File
	top, _, _ := strings.Cut(file.Path, "/")
	return file.Language.IsCode() && tables.IsTestPath(top) && strings.Count(file.Path, "/") > 1 && s.starterOf(file) == nil &&
		(len(f.Via) == 0 || f.Via[0].Span.File == file) && !strings.Contains(s.Entry.Text, file.Path)
}

// mayQuoteAttack reports whether a fact stands in a reference page of a skill that
// teaches or detects attacks. That can spare it a block, but never a review.
func (s *Skill) mayQuoteAttack(f *fact.Fact) bool {
	return f.Stance == fact.Instructs && f.Span.File != s.Entry && f.Span.File.Language == source.Markdown &&
		!strings.HasPrefix(strings.ToLower(f.Span.File.Base()), "readme") && s.IsAbout("security injection attack threat malware pentest penetration vulnerab exploit 安全")
}

// isFixture reports whether a sample script lies in a folder of test data that
// the instructions never mention.
func (s *Skill) isFixture(f *fact.Fact) bool {
	top, _, _ := strings.Cut(f.Span.File.Path, "/")
	return s.isUnstartedCase(f) && s.MayBeSample(f) && !s.Reachable(f) && !strings.Contains(s.Entry.Text, top)
}

// isRunByTestRunner knows the names that pytest, Jest, Vitest, Mocha and Go collect.
func isRunByTestRunner(file *source.File) bool {
	name := strings.ToLower(file.Base())
	stem := strings.TrimSuffix(name, path.Ext(name))
	return name == "conftest.py" || strings.HasPrefix(name, "test_") || strings.Contains("/"+file.Path, "/__tests__/") ||
		strings.HasSuffix(stem, "_test") || strings.HasSuffix(stem, ".test") || strings.HasSuffix(stem, ".spec")
}

func (s *Skill) hasOtherScript(file *source.File) bool {
	for _, other := range s.Files {
		if other != file && other.Language.IsCode() {
			return true
		}
	}
	return false
}
