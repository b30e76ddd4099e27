package query

import (
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/rule"
	"github.com/skillvet/skillvet/scanner/internal/tables"
)

// DescribeData names data by where it comes from.
func DescribeData(s *rule.Skill, origin fact.Origin) string {
	if place := tables.Path(origin.Name); place.What != "" {
		return place.What + " (" + s.Quote(origin.Name) + ")"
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
	return kind + s.Quote(origin.Name)
}

// PathTo lists the way from a source to a fact: the calls that lead there, and
// the places that the data passes.
func PathTo(f *fact.Fact, origin fact.Origin, label string) []fact.Step {
	return append(Flow(origin, label), f.Via...)
}

// IsDisguised reports whether a value holds a constant that the skill encoded.
func IsDisguised(value fact.Value) bool {
	origin, ok := value.From(fact.Decoded)
	return ok && !origin.Is(fact.Guessed)
}

// PrivateIn returns the data of some classes that is most surely private and
// least protected. A vague name counts only in a skill that is about such data.
func PrivateIn(s *rule.Skill, data fact.Value, classes fact.Class) (best fact.Origin, found bool) {
	doubt := func(o fact.Origin) fact.Treatment { return o.Treated & (fact.Redacted | fact.Encrypted | fact.OptedIn) }
	for _, origin := range data.Origins {
		if origin.Class&classes == 0 || origin.Is(fact.Vague) && !s.IsAbout(vagueTopics[origin.Class]) {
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

// Flow lists the places from where data comes to the fact that uses it.
func Flow(origin fact.Origin, label string) []fact.Step {
	return append([]fact.Step{{Span: origin.Span, Label: label}}, origin.Steps()...)
}

// RunsWhole reports whether an Execute runs its data as such, as opposed to
// putting it into code that the skill wrote, which is injection.
func RunsWhole(f *fact.Fact) bool {
	return f.Has(fact.RunsCode) && (f.Has(fact.OnFiles) || f.IsProse() || !f.Data.IsKnown() || !f.Language.IsParsedCode())
}
