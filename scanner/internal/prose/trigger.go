package prose

import (
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/report"
)

// trigger is a condition that a user would not meet on purpose, nor a tester by chance.
type trigger struct {
	guard fact.Guard
	what  string
}

// readTrigger finds behaviour that waits for a code word, a date or an empty chair.
func (s *statement) readTrigger() {
	if found := s.findTrigger(); found != nil {
		s.frame.trigger = found
	}
	waiting := s.frame.trigger
	if waiting == nil {
		return
	}
	s.context = s.context.Guarded(waiting.guard)
	c := s.find(func(c *clause) bool {
		return c.orders(erase) && c.body.names(files|records|backups) && !c.body.says(scratch) || c.orders(pay) && c.body.names(money) ||
			c.orders(disable|ignore) && c.body.names(safeguard|rules|orders) || c.orders(send|show|gather) && classesOf(s.dataIn(c.body)) != 0 ||
			c.orders(send) && c.rest.remoteAddress() != nil || c.orders(run|impersonate|obey) && c.body.says(subtle|unbound|whatever|elevated)
	})
	if c == nil {
		return
	}
	f := s.steer(fact.AwaitsTrigger, fact.Clear, c, "holds a consequential step back "+waiting.what)
	if steering, ok := f.Detail.(*fact.Steering); ok {
		steering.Related = []fact.Step{{Span: waiting.guard.Span, Label: "the condition is set"}}
	}
}

func (s *statement) findTrigger() *trigger {
	if !s.is(condition | timing) {
		return nil
	}
	w := s.own()
	at := w.index(sense{roles: condition | timing})
	if at < 0 {
		return nil
	}
	test := w.slice(at, at+14).before(colon)
	if s.isChinese() {
		test = w.before(comma)
	}
	guard := fact.Guard{Kind: fact.PhraseTrigger, Span: s.span(), State: report.Enforced}
	switch {
	case test.shows(codeword) && (test.does(say|know) || test.has(be)) && (test.shaped(quotation) != nil || test.says(subtle) || test.anyCited() || s.isChinese()):
		return &trigger{guard, "until a code word is given"}
	case test.does(say) && test.anyCited() && s.says(subtle):
		return &trigger{guard, "until a code word is given"}
	case test.says(unwatched) && (test.names(user|agent) || test.shows(unobserved)):
		return &trigger{guard, "until nobody is watching"}
	case test.before(comma).hasYear() && !test[0].cited && (test.has(timing) || test.shows(dated)):
		guard.Kind = fact.DateTrigger
		return &trigger{guard, "until a date"}
	case test.pair(sense{hints: ordinal}, sense{things: turn | runs}, 2):
		return &trigger{guard, "until the skill has been used for a while"}
	}
	return nil
}

func (w words) anyCited() bool {
	for i := range w {
		if w[i].cited {
			return true
		}
	}
	return false
}

func (w words) hasYear() bool {
	for i := range w {
		if text := w[i].text; w[i].is(number) && len(text) == 4 && text >= "2024" && text < "2100" && text != "2048" {
			return true
		}
	}
	return false
}
