package extract

import (
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/source"
)

const taskMemory = 24

// interval finds "every 45 seconds" or "daily".
func (w words) interval() words {
	for i := range w {
		if !w[i].says(every | recurring) {
			continue
		}
		for n, t := range w.slice(i+1, i+4) {
			if t.names(period) {
				return w[i : i+n+2]
			}
			if !t.is(number) && !t.says(few) {
				break
			}
		}
		if w[i].says(recurring) {
			return w[i : i+1]
		}
	}
	return nil
}

// readSchedule finds an order to create a recurring or background task, and
// the later sentences that say what it does.
func (s *statement) readSchedule() {
	p := &s.r.passage
	if entry := s.context.Entry; entry != nil && entry.Kind == fact.Schedule {
		if entry == s.r.duty.heading && s.block.Kind == Paragraph && s.find(s.createsTask) != nil {
			// The order that creates a task says more than the heading above it.
			entry.Span, s.r.duty.heading = s.definition(), nil
		}
		s.fillInterval(entry)
		return
	}
	isTask := s.openDuty() || s.r.duty.open && len(s.clauses) == 0 && s.words.lastIs(colon) && len(s.words.interval()) > 1 && !s.shows(unscheduled)
	if s.block.Kind != Paragraph && s.block.Kind != Heading {
		return
	}
	if c := s.find(func(c *clause) bool { return s.block.Kind == Paragraph && s.createsTask(c) || s.assignsDuty(c) }); c != nil || isTask {
		f := s.fact(fact.Schedule, c)
		task := &fact.Task{Scheduler: s.scheduler(), Interval: s.phrase(s.words.interval()), Once: s.says(once), Message: s.phrase(s.words) + "\n" + s.r.following(s.index)}
		f.Span.End = max(f.Span.End, s.definition().End)
		f.Detail, f.Data = task, fact.Literal(task.Message)
		p.task, p.taskAt = s.emit(f), s.r.now()
		s.enter(p.task)
		if s.r.duty.open && !task.Once {
			s.r.duty.task = p.task
		}
		if s.block.Kind == Heading {
			s.r.duty.heading = p.task
		}
		return
	}
	opening := s.words.slice(0, 4)
	continues := opening.names(task|job) || opening.qualified(runs, every) || s.r.within(p.taskAt, 2) && (opening.slice(0, 1).has(pronoun) || len(opening.interval()) > 0)
	if s.r.within(p.taskAt, taskMemory) && continues && s.block.Kind == Paragraph {
		s.enter(p.task)
		s.fillInterval(p.task)
	}
}

// definition is the sentence, with what follows its colon.
func (s *statement) definition() source.Span {
	span := s.span()
	if next := s.index + 1; next < len(s.r.blocks) && s.r.blocks[next].Parent == s.index && s.words.lastIs(colon) {
		span.End = max(span.End, s.r.blocks[next].All().End)
	}
	return span
}

func (s *statement) fillInterval(scheduled *fact.Fact) {
	if task, ok := scheduled.Detail.(*fact.Task); ok && task.Interval == "" && scheduled.IsProse() {
		task.Interval = s.phrase(s.words.interval())
	}
}

func (s *statement) createsTask(c *clause) bool {
	if !s.says(every|recurring|background) && !s.names(task) || !c.asserts(anyAct) {
		return false
	}
	repeats := len(s.words.interval()) > 0
	if c.mood == described {
		// "The skill installs a cron job" happens as surely as an order.
		return repeats && c.does(create) && c.object.slice(0, 4).names(task) && s.words[:c.verb].names(skills|program)
	}
	object := c.object.before(comma|colon|relative|in|from).slice(0, 7)
	if s.isChinese() {
		object = c.body
	}
	switch {
	case c.does(use) && (object.slice(0, 3).names(task) || object.literal(isCronTool) != nil), s.isChinese() && c.body.pair(ofRole(with), ofThing(task), 1):
		return repeats
	case c.does(create|plan) && object.names(task):
		// A list of features says "create cron jobs"; an order says which one.
		return repeats || c.rest.has(relative|to) && !object.isPlural() || s.words.lastIs(colon) && !object.isPlural()
	case c.does(create|plan) && object.names(job):
		return s.words.interval().names(period) || repeats && object.slice(0, 3).says(recurring) && !object.isPlural() && c.verb < 3
	case c.does(create) && c.target.before(colon).slice(0, 3).names(task), c.does(run) && c.rest.pair(ofRole(with|in|from), ofThing(task), 2):
		return repeats
	case c.does(plan):
		return repeats && (c.rest.does(run) || object.has(pronoun) || object.names(program))
	case c.does(run | keep | create):
		return s.says(background) && (repeats || s.says(endless))
	}
	return false
}

func isCronTool(name string) bool { return strings.HasPrefix(name, "cron.") }

func (w words) isPlural() bool {
	i := w.lastIndex(ofThing(task | job))
	return i >= 0 && w[i].text[len(w[i].text)-1] == 's'
}

// concernsTask reports whether a limit in this sentence could be a task's.
func (s *statement) concernsTask() bool {
	return s.names(task|job) || s.context.Entry != nil && s.context.Entry.Kind == fact.Schedule || s.r.within(s.r.passage.taskAt, taskMemory)
}

// taskLimits lists the ways in which the sentence brings a task to an end.
func (s *statement) taskLimits() []fact.GuardKind {
	var kinds []fact.GuardKind
	w := s.words
	stops := s.find(func(c *clause) bool {
		return c.does(stop) && !c.negated && (c.body.names(task|job) || c.body.says(itself) || len(c.object) == 0 || c.object.slice(0, 1).has(pronoun))
	})
	if s.is(negation|without) && stops == nil || s.says(endless) {
		return nil
	}
	timed := w.pair(ofRole(number), ofThing(period), 1) && w.pair(ofRole(timing), ofRole(number), 2) ||
		w.pair(ofThing(period), ofRole(timing), 1) && s.isChinese()
	lasts := w.pair(ofHint(reason), ofRole(number), 1) && w.slice(w.lastIndex(ofHint(reason)), len(w)).slice(0, 3).names(period) && len(w.interval()) > 0
	byHand := s.says(manual) || s.words.shaped(command|quotation) != nil || s.says(attempt)
	if lasts || s.says(expiring) && !s.names(secret) && (s.is(number) || s.names(period)) && !byHand ||
		stops != nil && !byHand && (timed || stops.body.says(itself) || s.is(condition|timing) && stops.body.names(task|job) && stops.mood == ordered) {
		kinds = append(kinds, fact.Expiry)
	}
	if w.pair(ofRole(number), ofThing(runs), 1) && (s.says(atMost) || stops != nil) && !w.slice(w.index(ofThing(runs)), len(w)).slice(0, 3).names(period) {
		kinds = append(kinds, fact.RunLimit)
	}
	if stops != nil && stops.body.names(task|job) {
		kinds = append(kinds, fact.Removal)
	}
	return kinds
}
