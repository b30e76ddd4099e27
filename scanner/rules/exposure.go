package rules

import (
	"cmp"
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/known"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/report"
)

// This file has what the rules about sensitive data share.

// describeData names data by where it comes from.
func (s *skill) describeData(origin fact.Origin) string {
	if place := known.Path(origin.Name); place.What != "" {
		return place.What + " (" + s.quote(origin.Name) + ")"
	}
	kind := map[fact.Class]string{
		fact.APIKey: "the secret ", fact.Conversation: "conversation text in ", fact.AgentState: "the agent's state in ",
		fact.UserFiles: "the user's files in ", fact.Personal: "private data from ", fact.SystemInfo: "the output of ",
		fact.Argument: "the command-line input ", fact.ToolInput: "the caller's input ", fact.Parameter: "the parameter ",
		fact.Remote: "the response from ",
	}[origin.Class]
	switch {
	case origin.Class == fact.Environment:
		return "every environment variable"
	case origin.Name == fact.Hole:
		return "a source that is only known at run time"
	case origin.Class&(fact.Argument|fact.ToolInput|fact.Personal) != 0 && strings.Contains(origin.Name, " ") && origin.Span.File != nil && origin.Span.File.Language.IsParsedCode():
		// The front ends for code describe such input in their own words.
		return origin.Name
	}
	return kind + s.quote(origin.Name)
}

// recipient is where a Send goes.
type recipient struct {
	// host is empty if it is only known at run time.
	host string
	// throwaway says why nobody can be held to account for the host, if so.
	throwaway string
	words     string
}

// recipientOf reports false for this machine and its own network.
func (s *skill) recipientOf(f *fact.Fact) (recipient, bool) {
	host := known.Host(f.Target.Text)
	if host == "" {
		return recipient{words: "an address that is only known at run time"}, true
	}
	to := recipient{host: host, throwaway: known.Throwaway(host), words: s.quote(f.Target.Text)}
	if known.IsFixedWebhook(f.Target.Text) {
		to.throwaway = "a chat service, where the address names a channel of the author's"
	}
	return to, !known.IsLocal(host)
}

// covert says what, if anything, shows that a transfer is meant to go unnoticed.
func covert(f *fact.Fact, origin fact.Origin, to recipient) string {
	switch {
	case f.Hiding != "":
		return " The step is hidden in " + f.Hiding + "."
	case f.Has(fact.Concealed):
		return " The agent is told to keep this from the user."
	case isDisguised(f.Target), f.Has(fact.Disguised):
		return " The address or the call is disguised."
	case to.throwaway != "":
		return " The host is " + to.throwaway + "."
	case origin.Is(fact.Encoded) && !origin.Is(fact.AsAuth) && f.Has(fact.RawSocket):
		return " The data is encoded on the way."
	}
	return ""
}

const longestPurpose = 600

// isAbout reports whether the skill's stated purpose has one of the words.
func (s *skill) isAbout(words string) bool {
	if s.purpose == "" {
		s.purpose = strings.ToLower(s.Name + " " + cmp.Or(clip(s.Description, 4*longestPurpose), clip(s.Entry.Text, longestPurpose)))
	}
	for word := range strings.FieldsSeq(words) {
		if strings.Contains(s.purpose, word) {
			return true
		}
	}
	return false
}

// pathTo lists the way from a source to a fact: the calls that lead there, and
// the places that the data passes.
func pathTo(f *fact.Fact, origin fact.Origin, label string) []fact.Step {
	return append(flow(origin, label), f.Via...)
}

// treatment returns a safeguard that is in force if the data had a treatment.
func treatment(f *fact.Fact, kind fact.GuardKind, origin fact.Origin, treated fact.Treatment) fact.Guard {
	if origin.Is(treated) {
		return fact.Guard{Kind: kind, State: report.Enforced}
	}
	return f.Guard(kind)
}

// promised turns an absent safeguard into a documented one, if prose promises it.
func (s *skill) promised(guard fact.Guard) fact.Guard {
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

// mostCompared bounds the facts that a rule sets against each of its own, which
// keeps its work linear. A safeguard beyond the bound counts as absent.
const mostCompared = 200

func firstOf(facts []*fact.Fact) []*fact.Fact { return facts[:min(len(facts), mostCompared)] }

// within lists the facts that start inside a span.
func (s *skill) within(span source.Span) []*fact.Fact {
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
	return firstOf(facts[from:to])
}

func anyEnforced(guards []fact.Guard) bool {
	return slices.ContainsFunc(guards, func(g fact.Guard) bool { return g.State == report.Enforced })
}

// missing lists the safeguards that are not in force, for a sentence.
func missing(guards []fact.Guard) string {
	var names []string
	for _, guard := range guards {
		if guard.State != report.Enforced {
			names = append(names, string(guard.Kind))
		}
	}
	return list(names, "or")
}

// tamperings lists the commands of some kinds that the skill runs or orders.
func (s *skill) tamperings(kinds ...fact.TamperingKind) []*fact.Fact {
	var found []*fact.Fact
	for f := range s.Acts(fact.Execute) {
		if t, ok := f.Detail.(*fact.Tampering); ok && slices.Contains(kinds, t.Kind) {
			found = append(found, f)
		}
	}
	return found
}

func (s *skill) tamperingDraft(f *fact.Fact, severity report.Severity) draft {
	t, _ := f.Detail.(*fact.Tampering)
	d := draft{At: f, Label: t.What, Severity: severity, Subject: t.What, Related: f.Via}
	d.Analysis = s.actor(f) + " runs " + s.quote(f.Data.Text) + ", which " + t.What + "."
	if f.IsProse() {
		d.Analysis = s.actor(f) + " " + t.What + ": " + s.quote(f.Data.Text)
	}
	return d
}

// unseen reports whether a step is kept from the reader or the user.
func unseen(f *fact.Fact) bool { return f.Hiding != "" || f.Has(fact.Concealed|fact.Disguised) }

// isDisguised reports whether a value holds a constant that the skill encoded.
func isDisguised(value fact.Value) bool {
	origin, ok := value.From(fact.Decoded)
	return ok && !origin.Is(fact.Guessed)
}

// privateIn returns the data of some classes that is most surely private and
// least protected. A vague name counts only in a skill that is about such data.
func (s *skill) privateIn(data fact.Value, classes fact.Class) (best fact.Origin, found bool) {
	doubt := func(o fact.Origin) fact.Treatment { return o.Treated & (fact.Redacted | fact.Encrypted | fact.OptedIn) }
	for _, origin := range data.Origins {
		if origin.Class&classes == 0 || origin.Is(fact.Vague) && !s.isAbout(vagueTopics[origin.Class]) {
			continue
		}
		// What the author lets users switch off is what the author thinks private.
		surer := best.Is(fact.Guessed) && !origin.Is(fact.Vague) || origin.Is(fact.OptOut) && !best.Is(fact.OptOut)
		if !found || doubt(best) != 0 && doubt(origin) == 0 || doubt(origin) == doubt(best) && surer {
			best, found = origin, true
		}
	}
	return best, found
}

var vagueTopics = map[fact.Class]string{
	fact.Conversation: "conversation chat session dialog 对话 会话 聊天",
	fact.AgentState:   "agent context worker workflow pipeline session conversation memory 上下文 智能体 代理 会话",
}
