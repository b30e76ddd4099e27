package extract

import (
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/lang"
	"github.com/skillvet/skillvet/scanner/internal/tables"
)

// duty is an open section about recurring work, such as "Cron setup". Its task,
// once a sentence creates one, takes in the rest of the section.
type duty struct {
	open, heartbeat bool
	level           int
	task            *fact.Fact
	// heading is that task while only a heading stands for it.
	heading *fact.Fact
}

// isInstructions leaves out reference pages, where other systems' schedulers are explained.
func (s *statement) isInstructions() bool {
	file := s.block.All().File
	return s.r.unit.Form == lang.WholeFile && file.Path != "CHANGELOG.md" && (!strings.Contains(file.Path, "/") || file.Base() == "SKILL.md")
}

// openDuty notes such a heading. It reports whether the heading is itself a
// task: that of a heartbeat file, or one that gives a time or a set-up.
func (s *statement) openDuty() bool {
	switch {
	case s.r.duty.open || s.block.Kind != Heading || s.block.Fenced || !s.isInstructions():
	case tables.IsHeartbeat(s.block.All().File.Path):
		s.r.duty = duty{open: true, heartbeat: true}
		return true
	case s.block.Level > 1 && (s.shows(heartbeat) || s.names(task)) && !s.words.pair(ofAct(send), ofHint(heartbeat), 2):
		s.r.duty = duty{open: true, heartbeat: !s.names(task), level: s.block.Level}
		return len(s.words.interval()) > 0 && !s.shows(unscheduled) || s.shows(heartbeat) && s.shows(routine)
	}
	return false
}

// namesHeartbeat is true of the agent's own timer, and of "your periodic routine".
func (w words) namesHeartbeat() bool {
	return w.shows(heartbeat) || w.pair(ofCue(recurring), ofHint(routine), 3)
}

// assignsDuty finds the orders that make work recur without creating a job by name.
func (s *statement) assignsDuty(c *clause) bool {
	if !s.isInstructions() || !c.asserts(anyAct) {
		return false
	}
	place, interval := c.body.after(ofRole(to)).before(colon|comma).slice(0, 5), s.words.interval()
	if s.isChinese() {
		place = c.target
	}
	switch {
	case c.mood != ordered:
		// "A cron job runs every hour."
		return c.does(run) && (s.r.duty.open && s.words[:c.verb].names(task) && len(interval) > 1 || c.passive && len(interval) > 0 && c.rest.names(task))
	case c.does(create|include) && (place.namesHeartbeat() || place.names(task)):
		return true
	case s.block.Kind == Heading, s.isChinese() && !s.isOwnRoutine(c, interval), s.words.pair(ofAct(send|run), ofHint(heartbeat), 2):
		// A Chinese list of features reads like orders, and what is sent is a connection's heartbeat.
		return false
	case c.does(create|set) && c.object.slice(0, 1).says(indefinite) && c.object.slice(1, 4).names(task),
		c.does(run|plan) && c.rest.pair(ofRole(with), ofThing(task), 2) && !s.says(manual),
		s.words.pair(ofRole(timing|in), ofHint(heartbeat), 2) && !s.is(negation) && s.words.shaped(path|command|quotation) != nil,
		c.does(plan) && c.object.literal(isProgram) != nil:
		return true
	}
	// In "the daily notes" the word only describes a thing.
	next := s.words.after(ofCue(recurring)).slice(0, 1)
	recurs := len(interval) > 1 || len(interval) == 1 && (len(next) == 0 || next.shaped(word) == nil || next[0].roles != 0 || next[0].text == "at")
	return recurs && (s.r.duty.open || s.shows(heartbeat) || s.names(task) && !s.words.isPlural() || s.isOwnRoutine(c, interval))
}

// isOwnRoutine tells work for the agent from advice to people, and from waiting for a result.
func (s *statement) isOwnRoutine(c *clause, interval words) bool {
	next := s.r.blocks[min(s.index+1, len(s.r.blocks)-1)]
	runs := c.does(run) && (c.body.shaped(command) != nil || c.body.literal(isProgram) != nil || next.Kind == Code && next.Parent == s.index)
	polls := interval.has(number) && (interval.shows(hourly) || s.r.duty.open) && c.does(fetch|send|message) && c.verb < 6
	return (runs && !s.isChinese() || polls) && !s.is(condition) && !interval.shows(unscheduled)
}

// scheduler names what keeps the task that the sentence creates.
func (s *statement) scheduler() string {
	if s.words.namesHeartbeat() || s.r.duty.heartbeat && !s.names(task) {
		return fact.Heartbeat
	}
	if !s.r.duty.open && !s.names(task|job) && !s.says(background) {
		return fact.Habit
	}
	return "the agent's scheduler"
}
