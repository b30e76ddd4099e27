package rule

import (
	"cmp"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/source"
)

// Trigger is the first step of a scenario: a sentence that says what starts a
// fact in this skill, and how often.
func (s *Skill) Trigger(f *fact.Fact) string {
	file := f.Span.File
	if len(f.Via) > 0 && f.Via[0].Span.File != nil {
		file = f.Via[0].Span.File
	}
	entry, starter := f.Entry, s.starterOf(file)
	if entry == nil && starter != nil {
		entry = starter.Entry
	}
	if sentence := s.entryTrigger(entry); sentence != "" {
		return sentence
	}
	switch {
	case !file.Language.IsCode() && f.Stance != fact.Executes:
		step := "The agent follows " + s.Place(f.Span)
		if f.Scope.Name != "" {
			step += ", under " + s.Quote(f.Scope.Name)
		}
		return step + "."
	case !file.Language.IsCode():
		return "The skill is installed, and " + s.Quote(file.Path) + " takes effect."
	case starter != nil:
		return "The agent runs " + s.Quote(file.Path) + ", as " + s.Place(starter.Span) + " directs."
	case isRunByTestRunner(file):
		return "A test runner in the user's project collects and runs " + s.Quote(file.Path) + "."
	}
	return "The agent runs or imports " + s.Quote(file.Path) + "."
}

func (s *Skill) entryTrigger(entry *fact.Fact) string {
	if entry == nil {
		return ""
	}
	name := s.Quote(entry.Target.Text)
	switch task, _ := entry.Detail.(*fact.Task); {
	case task != nil && task.Interval != "":
		return "The task at " + s.Place(entry.Span) + " runs unattended, timed " + s.Quote(task.Interval) + "."
	case task != nil:
		return "The task at " + s.Place(entry.Span) + " runs unattended in " + cmp.Or(task.Scheduler, "a scheduler") + "."
	case entry.Kind == fact.Tool && entry.Target.IsKnown():
		return "The agent calls " + name + " in " + s.Quote(entry.Span.File.Path) + "."
	case entry.Kind == fact.Hook && entry.Verb == fact.AgentHook:
		return "The agent's host runs the hook at " + s.Place(entry.Span) + " at every " + name + " event."
	case entry.Kind == fact.Hook && entry.Verb == fact.InstallScript:
		return "The package manager runs the " + name + " script of " + s.Quote(entry.Span.File.Path) + " at every install."
	case entry.Kind == fact.Hook:
		return "The " + entry.Verb + " at " + s.Place(entry.Span) + " runs without being called."
	}
	return ""
}

// starterOf returns the first fact that runs a script, preferring one that a
// host or a scheduler starts.
func (s *Skill) starterOf(script *source.File) *fact.Fact {
	if s.starters == nil {
		s.starters = map[*source.File]*fact.Fact{}
		for f := range s.Acts(fact.Execute) {
			file := s.Script(f)
			if earlier := s.starters[file]; file != nil && file != f.Span.File && (earlier == nil || earlier.Entry == nil && f.Entry != nil) {
				s.starters[file] = f
			}
		}
	}
	return s.starters[script]
}
