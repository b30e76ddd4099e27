package query

import (
	"path"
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

func IsTestFile(file *source.File) bool { return tables.IsTestPath(file.Path) }

// TakesEffect reports whether a setting is applied by code, or stands in a
// file that a host reads, as opposed to being shown in a document or template.
func TakesEffect(f *fact.Fact) bool {
	file := f.Span.File
	return f.Stance == fact.Executes && (file.Language.IsCode() || f.Entry != nil || file.Language == source.Markdown ||
		tables.Path(file.Path).Is(tables.AgentSettings|tables.MCPConfig|tables.EnvFile) || file.Path == "settings.json" || strings.HasSuffix(file.Path, "plugin.json"))
}

// WrittenBy returns the write that puts a fact's text in a settings file.
func WrittenBy(f *fact.Fact) (fact.Step, bool) {
	if i := slices.IndexFunc(f.Via, func(step fact.Step) bool { return step.Label == fact.WritesFile }); i >= 0 {
		return f.Via[i], true
	}
	return fact.Step{}, false
}

// WrittenPlace says what the file of a Store is. A name means nothing in a
// temporary folder or in the skill's own.
func WrittenPlace(f *fact.Fact) tables.Place {
	if tables.IsPrivatePath(f.Target.Text) {
		return tables.Place{}
	}
	return tables.Path(f.Target.Text)
}

// IsShown reports whether a fact is a command that a document shows in the open,
// as opposed to code that runs by itself, a sentence, or hidden text.
func IsShown(f *fact.Fact) bool {
	return f.Stance == fact.Instructs && !f.IsProse() && f.Entry == nil && !Unseen(f)
}

// IsAuthorsNote reports whether a fact is shown in a document that nothing leads
// a reader to, such as a plan or a checklist for publishing.
func IsAuthorsNote(s *rule.Skill, f *fact.Fact) bool {
	folder := path.Dir(f.Span.File.Path)
	return IsShown(f) && !s.Reachable(f) && !strings.HasPrefix(strings.ToLower(f.Span.File.Base()), "readme") &&
		(folder == "." || !strings.Contains(s.Entry.Text, folder))
}

// IsUnattended reports whether a hook, a task, the heartbeat or a package manager starts a fact.
func IsUnattended(f *fact.Fact) bool {
	if tables.IsHeartbeat(f.Span.File.Path) {
		return true
	}
	return f.Entry != nil && (f.Entry.Kind == fact.Hook || f.Entry.Kind == fact.Schedule && (!f.Entry.IsProse() || isTimed(f.Entry)))
}

// isTimed tells an order to repeat something from a sentence that only names a daemon.
func isTimed(schedule *fact.Fact) bool {
	task, _ := schedule.Detail.(*fact.Task)
	return task != nil && task.Interval != ""
}
