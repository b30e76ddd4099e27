package insecure

import (
	"fmt"
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/checks/query"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/rule"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/internal/tables"
	"github.com/skillvet/skillvet/scanner/report"
)

func checkSecretOnCommandLine(s *rule.Skill) []rule.Draft {
	var drafts []rule.Draft
	for f := range s.Acts(fact.Execute) {
		origin, ok := f.Data.From(fact.APIKey)
		if !ok || f.Has(fact.RunsCode) || f.Stance != fact.Executes && !showsPassword(s, f, origin) || origin.Is(fact.Redacted) || origin.Is(fact.Guessed) && !tables.IsAccountSecret(origin.Name) || !tables.NamesCredential(origin.Name) && strings.HasSuffix(f.Target.Text, "ssh") {
			continue
		}
		d := exposedArgument(s, f, origin.Name, s.Quote(f.Target.Text))
		d.Related = query.Flow(origin, "the secret is read")
		d.Analysis = fmt.Sprintf("%s passes %s to %s as an argument, where other accounts can see it.", s.Actor(f), query.DescribeData(s, origin), s.Quote(f.Target.Text))
		// A request is over in a moment, and nearly every API's manual does this.
		// Other languages can make the request themselves.
		if f.Target.Text == "curl" && (f.Span.File.Language == source.Shell || !f.Span.File.Language.IsParsedCode()) && !sendsAccountSecret(f) || f.Target.Text == "jq" {
			d.Severity = report.Low
		}
		drafts = append(drafts, d)
	}
	for f := range s.Acts(fact.SecretArgument) {
		if !query.IsTestFile(f.Span.File) && len(drafts) < rule.MostCompared {
			drafts = append(drafts, secretArgument(s, f))
		}
	}
	return drafts
}

// showsPassword reports whether the instructions have a password's variable expanded into a command.
func showsPassword(s *rule.Skill, f *fact.Fact, key fact.Origin) bool {
	return f.Language == source.Shell && tables.IsLoginSecret(key.Name) && isInstructions(s, f.Span.File)
}

// sendsAccountSecret reports whether a request's arguments hold the secret of a whole account.
func sendsAccountSecret(f *fact.Fact) bool {
	return slices.ContainsFunc(f.Data.Origins, func(o fact.Origin) bool { return o.Class == fact.APIKey && tables.IsAccountSecret(o.Name) })
}

func exposedArgument(s *rule.Skill, f *fact.Fact, name, program string) rule.Draft {
	secret := s.Quote(name)
	return rule.Draft{
		At: f, Label: "the secret is an argument here", Severity: report.Medium, Group: "arguments",
		Scenario: []string{
			"The agent runs " + program + " with " + secret + " on the command line.",
			"Another account lists the running processes, or reads the shell's history or the agent's transcript later.",
		},
		Impact:   "Whoever sees that command line has " + secret + " until the user replaces it.",
		Remedies: []string{"Have " + program + " take " + secret + " from an environment variable, a file of mode 600 or standard input."},
	}
}

// secretArgument is a script that accepts a secret, or a command that gives one.
func secretArgument(s *rule.Skill, f *fact.Fact) rule.Draft {
	name := f.Target.Text
	if input, accepts := f.Data.From(fact.Argument); accepts {
		d := exposedArgument(s, f, name, s.Quote(input.Span.File.Base()))
		d.Related = append([]fact.Step{{Span: input.Span.FirstLine(), Label: "the arguments are read"}}, f.Via...)
		d.Analysis = fmt.Sprintf("%s takes %s as a command-line argument", s.Quote(input.Span.File.Path), s.Quote(name))
		if other := otherSource(s, name); other != nil {
			d.Severity = report.Low
			d.Analysis += ", though it can also come from " + s.Quote(other.Target.Text) + "."
		} else {
			d.Analysis += ", and reads no environment variable in its place."
		}
		return d
	}
	d := exposedArgument(s, f, name, s.Quote(f.Verb))
	d.Analysis = fmt.Sprintf("%s gives %s to %s as an argument, where other accounts can see it.", s.Actor(f), s.Quote(name), s.Quote(f.Verb))
	if f.Verb == fact.TypedVariable {
		d = exposedArgument(s, f, name, "the command at "+s.Place(f.Span))
		d.Analysis = fmt.Sprintf("%s has the value of %s typed into a command, which the shell's history and the agent's transcript keep.", s.Actor(f), s.Quote(name))
		d.Scenario[1] = "Someone reads the shell's history or the agent's transcript later."
		d.Remedies = []string{"Have the user set " + s.Quote(name) + " outside the conversation, or read it from a file of mode 600."}
	}
	isManual := f.Span.File.Language == source.Markdown && f.Span.File != s.Entry && f.Span.File.Base() != "README.md"
	if isManual {
		d.Severity = report.Low
	}
	return d
}

// otherSource finds a variable that holds the same kind of secret as an argument.
func otherSource(s *rule.Skill, name string) *fact.Fact {
	words := tables.Words(name)
	for _, f := range rule.FirstOf(s.Of(fact.Read)) {
		variable := tables.Words(f.Target.Text)
		if f.Data.Has(fact.APIKey) && len(variable) > 0 && strings.HasSuffix(words[len(words)-1], variable[len(variable)-1][:min(3, len(variable[len(variable)-1]))]) ||
			f.Data.Has(fact.APIKey) && slices.Contains(variable, words[len(words)-1]) {
			return f
		}
	}
	return nil
}
