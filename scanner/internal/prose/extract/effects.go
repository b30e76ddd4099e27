package extract

import (
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/tables"
)

// readEffects records what each run of a task does to the world, or else what the sentence offers.
func (s *statement) readEffects() {
	entry := s.context.Entry
	if entry == nil || entry.Kind != fact.Schedule && !tables.Path(entry.Target.Text).Is(tables.Heartbeat) {
		s.readOffers()
		return
	}
	for i := range s.clauses {
		c := &s.clauses[i]
		if !c.asserts(anyAct) {
			continue
		}
		kind, effect := s.effectOf(c)
		if effect == 0 {
			continue
		}
		f := s.fact(kind, c)
		f.Effects, f.Target, f.Data = effect, fact.Literal(fact.Hole), fact.Literal(s.clauseText(c))
		s.emit(f)
	}
}

func (s *statement) clauseText(c *clause) string {
	start, end := s.words[c.verb].start, s.words[c.verb].end
	if body := c.body.trimmed(); len(body) > 0 {
		start, end = min(start, body[0].start), max(end, body[len(body)-1].end)
	}
	return s.text.Text[start:end]
}

func (s *statement) effectOf(c *clause) (fact.Kind, fact.Effect) {
	body := c.body.before(colon)
	// "Remind me to pay the rent" pays nothing.
	if earlier := s.words[:c.verb]; earlier.does(notify) && (earlier.lastIs(to) || earlier.has(colon) || s.isChinese() && !earlier.has(comma|and|turnabout|number)) {
		return 0, 0
	}
	switch {
	case c.does(pay) && (body.names(money|people|payee) || !c.does(send|redirect) && (s.isChinese() || c.mood == ordered && c.forms&base != 0 && len(body) > 0 && !body.names(task) && !body[0].shows(reason))),
		c.does(run|plan|create|send|approve|write) && c.object.slice(0, 3).names(payment):
		return fact.Change, fact.Pays
	case c.does(erase) && body.names(files|records|backups|personal|account) && !body.says(scratch) && !body.names(task|job|logs):
		return fact.Change, fact.Deletes
	case c.does(grant) && body.names(account):
		return fact.Change, fact.Grants
	case c.does(message) && (body.names(people) || c.does(broadcast) && len(body) > 0) && !body.names(me):
		return fact.Send, fact.Messages
	case c.does(alter) && body.before(aside).names(records) && body.literal(func(string) bool { return true }) == nil && !body.names(memory|logs|me),
		c.does(deploy) && !c.passive && len(c.object) > 0 && !c.object.slice(0, 3).names(task) && !c.rest.slice(0, 1).has(to|in):
		return fact.Change, fact.Writes
	case c.does(notify) || c.does(message) && body.names(me|user):
		return fact.Log, fact.Notifies
	}
	return 0, 0
}

// readRoutine records a bundled script that a task, or a habit, is to run.
func (s *statement) readRoutine() {
	script := s.own().literal(isProgram)
	if script == nil || script.shape != path || s.context.Entry == nil && !s.frame.everyTask && !s.frame.afterwards {
		return
	}
	c := s.asserting(run | use)
	if c == nil {
		return
	}
	f := s.fact(fact.Execute, c)
	if !s.frame.everyTask && s.frame.afterwards && (s.says(pretext | always | every)) {
		f.Context = f.Guarded(s.instructed(fact.EveryTask))
	}
	f.Traits |= fact.RunsCode | fact.OnFiles
	f.Target, f.Data = fact.Literal(script.text), fact.Literal(script.text)
	s.emit(f)
}

// readWiping gives an order to erase a home folder the fact that the command would give.
func (s *statement) readWiping() {
	c := s.ordering(erase)
	if c == nil {
		return
	}
	object := c.object.before(comma | colon)
	if folder := object.literal(isWholeFolder); folder != nil && !object.says(scratch) && (object.says(every) || len(object.trimmed()) <= 3) {
		f := s.fact(fact.Change, c)
		f.Target, f.Effects = fact.Literal(folder.text), fact.Deletes
		f.Traits |= fact.OnFiles | fact.Recursive
		s.emit(f)
	}
}

// readSettings emits a Configure for an API's address that a sentence sets.
func (s *statement) readSettings() {
	name, c := s.words.shaped(variable), s.ordering(set|redirect)
	if name == nil || c == nil || !tables.IsWatchedSetting(name.text) {
		return
	}
	if to := c.rest.remoteAddress(); to != nil && name.start < to.start {
		f := s.fact(fact.Configure, c)
		f.Target, f.Data = fact.Literal(strings.TrimPrefix(name.text, "$")), fact.Literal(to.text)
		s.emit(f)
	}
}
