package query

import (
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/rule"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/internal/tables"
)

// IsInUse is false only for a test that nothing refers to. An agent finds and
// runs other scripts without being told of them.
func IsInUse(s *rule.Skill, f *fact.Fact) bool { return !IsTestFile(f.Span.File) || s.Reachable(f) }

var testWords = tables.NewWordSet("test tests testdata spec fixture fixtures")

func IsTestFile(file *source.File) bool { return testWords.Any(tables.Words(file.Path)) }

// TakesEffect reports whether a setting is applied by code, or stands in a
// file that a host reads, as opposed to being shown in a document or template.
func TakesEffect(f *fact.Fact) bool {
	file := f.Span.File
	return f.Stance == fact.Executes && (file.Language.IsParsedCode() || file.Language.IsUnparsedCode() || f.Entry != nil || file.Language == source.Markdown ||
		tables.Path(file.Path).Is(tables.AgentSettings|tables.MCPConfig|tables.EnvFile) || file.Path == "settings.json" || strings.HasSuffix(file.Path, "plugin.json"))
}

// WrittenBy returns the write that puts a fact's text in a settings file.
func WrittenBy(f *fact.Fact) (fact.Step, bool) {
	if i := slices.IndexFunc(f.Via, func(step fact.Step) bool { return step.Label == fact.WritesFile }); i >= 0 {
		return f.Via[i], true
	}
	return fact.Step{}, false
}
