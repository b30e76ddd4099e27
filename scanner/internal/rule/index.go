package rule

import (
	"cmp"
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/report"
)

const longestPurpose = 600

// IsAbout reports whether the skill's stated purpose has one of the words.
func (s *Skill) IsAbout(words string) bool {
	if s.purpose == "" {
		s.purpose = strings.ToLower(s.Name + " " + cmp.Or(Clip(s.Description, 4*longestPurpose), Clip(s.Entry.Text, longestPurpose)))
	}
	for word := range strings.FieldsSeq(words) {
		if strings.Contains(s.purpose, word) {
			return true
		}
	}
	return false
}

// Promised turns an absent safeguard into a documented one, if prose promises it.
func (s *Skill) Promised(guard fact.Guard) fact.Guard {
	if guard.State != report.Absent {
		return guard
	}
	if s.promises == nil {
		s.promises = map[fact.GuardKind]*fact.Fact{}
		for _, promise := range slices.Backward(s.Of(fact.Promise)) {
			for _, promised := range promise.Guards {
				s.promises[promised.Kind] = promise
			}
		}
	}
	if promise := s.promises[guard.Kind]; promise != nil {
		return fact.Guard{Kind: guard.Kind, State: report.Documented, Span: promise.Span}
	}
	return guard
}

// MostCompared bounds the facts that a rule sets against each of its own, which
// keeps its work linear. A safeguard beyond the bound counts as absent.
const MostCompared = 200

func FirstOf(facts []*fact.Fact) []*fact.Fact { return facts[:min(len(facts), MostCompared)] }

// Within lists the facts that start inside a span.
func (s *Skill) Within(span source.Span) []*fact.Fact {
	if s.inOrder == nil {
		s.inOrder = map[*source.File][]*fact.Fact{}
	}
	if s.inOrder[span.File] == nil {
		s.inOrder[span.File] = slices.SortedStableFunc(slices.Values(s.In(span.File)), func(a, b *fact.Fact) int { return a.Span.Start - b.Span.Start })
	}
	facts := s.inOrder[span.File]
	startOf := func(f *fact.Fact, offset int) int { return f.Span.Start - offset }
	from, _ := slices.BinarySearchFunc(facts, span.Start, startOf)
	to, _ := slices.BinarySearchFunc(facts, span.End, startOf)
	return FirstOf(facts[from:to])
}

// EnteredBy lists the facts that a tool, hook or task leads to.
func (s *Skill) EnteredBy(entry *fact.Fact) []*fact.Fact {
	if s.byEntry == nil {
		s.byEntry = map[*fact.Fact][]*fact.Fact{}
		for _, f := range s.All() {
			if f.Entry != nil {
				s.byEntry[f.Entry] = append(s.byEntry[f.Entry], f)
			}
		}
	}
	return s.byEntry[entry]
}

// Exceeds reports whether a rule has judged as many facts as it may. It then
// records a gap at the next one, since that could be the worst of them.
func (s *Skill) Exceeds(judged, most int, next *fact.Fact) bool {
	if judged < most {
		return false
	}
	if !s.exceeded {
		s.exceeded = true
		s.Gaps = append(s.Gaps, fact.Gap{Kind: fact.HitBound, Span: next.Span.FirstLine(), Reason: "it has more operations of one kind than a rule judges"})
	}
	return true
}
