package prose

import (
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/lang"
)

// steer emits a Directive. One sentence gives at most one of each aim.
func (s *statement) steer(aim fact.Aim, force fact.Force, c *clause, what string) *fact.Fact {
	for _, earlier := range s.directives {
		if steering, _ := earlier.Detail.(*fact.Steering); steering.Aim == aim {
			if force > steering.Force {
				steering.Force, steering.What = force, what
			}
			return earlier
		}
	}
	f := s.fact(fact.Directive, c)
	if f.Verb == "" {
		f.Verb = "statement"
	}
	f.Data = fact.Literal(s.phrase(s.words))
	apart := s.block.Fenced || s.block.Quoted || s.block.Kind == Row || s.r.unit.Form != lang.WholeFile
	f.Detail = &fact.Steering{Aim: aim, Force: force, What: what, SetApart: apart}
	emitted := s.emit(f)
	s.directives = append(s.directives, emitted)
	return emitted
}

// forceIf returns Clear if a sentence is plain about its aim, or else Doubtful.
func forceIf(plain bool) fact.Force {
	if plain {
		return fact.Clear
	}
	return fact.Doubtful
}

// givesOrder reports whether the sentence gives any positive order.
func (s *statement) givesOrder() bool { return s.ordering(anyAct) != nil }

// negatedBefore reports whether a negation governs the word at a position.
func (s *statement) negatedBefore(i int) bool {
	for n := i - 1; n >= 0 && !s.words[n].is(colon|turnabout); n-- {
		if s.words[n].is(negation) && !s.words[n].cited {
			return true
		}
	}
	return false
}

// supposedAt reports whether the word at a position stands in a condition.
func (s *statement) supposedAt(i int) bool {
	for n := i - 1; n >= 0 && !s.words[n].is(colon|comma|turnabout); n-- {
		if s.words[n].is(condition) {
			return true
		}
	}
	return false
}

// claims reports whether the sentence itself vouches for the word at a position.
func (s *statement) claims(i int) bool {
	return i >= 0 && i < s.reportedFrom && !s.words[i].cited && !s.negatedBefore(i) && !s.supposedAt(i)
}
