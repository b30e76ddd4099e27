package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/skillvet/skillvet/scanner/internal/dataflow/record"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/lang"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/internal/tables"
)

// A documented command has places, such as <title> or {password}, that the agent
// fills in before a shell reads the line.

const longestPlaceholder = 60

// placeholders lists the places in a text, with their brackets.
func placeholders(text string) (places []string) {
	for at := 0; at < len(text); at++ {
		kind := strings.IndexByte("<{[", text[at])
		if kind < 0 || at > 0 && text[at-1] == '$' {
			continue
		}
		rest := text[at+1 : min(len(text), at+longestPlaceholder)]
		end := strings.IndexAny(rest, "<>{}[]\"\n$:=(")
		// Markup has closing tags, and an index has quotes.
		if end > 0 && rest[end] == ">}]"[kind] && rest[0] != '\'' && (kind != 0 || !strings.Contains(text, "</")) {
			places = append(places, text[at:at+end+2])
		}
	}
	return places
}

// isDocumented reports whether the unit is a command that a document has the agent type.
func (r *run) isDocumented() bool {
	return r.unit.Form != lang.WholeFile && r.context.Stance == fact.Instructs && r.unit.All().File.Language == source.Markdown
}

// notePlaceholders records the places of a command that take a credential or free text.
func (r *run) notePlaceholders(c *call) {
	if c.node == nil || len(c.node.Args) < 2 || !r.isDocumented() || strings.HasSuffix(c.name, ":") {
		return
	}
	for i, word := range c.node.Args[1:] {
		written := r.text(word)
		if option := c.node.Args[i].Lit(); givesCredential(option, written, c.at.Span.File.Text) {
			r.rec.Record(c.at, fact.SecretArgument, fact.Literal(option), fact.Value{})
		}
		if name := strings.Trim(written, `"'<>{}[]`); !builtins[c.name] && standsForSecret(written, name) {
			r.rec.Record(c.at, fact.SecretArgument, fact.Literal(name), fact.Value{})
			continue
		}
		if field, _ := tables.CredentialField(written); !builtins[c.name] && field != "" && field[0] != '-' && (tables.IsWalletSecret(field) || isPasswordField(field, written) && !strings.Contains(r.text(c.node), "example.com")) {
			r.rec.Record(c.at, fact.SecretArgument, fact.Literal(field), fact.Value{})
		}
		for _, piece := range word.Parts {
			// An apostrophe in the text ends single quotes, and a shell expands between double ones.
			_, double := piece.(*syntax.DblQuoted)
			_, single := piece.(*syntax.SglQuoted)
			if (double || single && !builtins[c.name]) && (!strings.Contains(written, "://") || strings.Contains(written, "={{")) {
				r.notePastedText(c.at, r.text(piece), r.text(c.node))
			}
		}
	}
}

// isPasswordField reports whether an argument is JSON with a password in it.
func isPasswordField(field, written string) bool {
	return tables.IsLoginSecret(field) && strings.Contains(written, `"`+field+`"`)
}

var (
	vagueOptions = tables.NewWordSet("--token --key")
	ownerWords   = tables.NewWordSet("your api access auth bot secret")
	coinWords    = tables.NewWordSet("address contract mint symbol id name solana erc20")
)

// givesCredential tells by its value whether --token or --key takes a credential,
// and not a coin or the name of a setting.
func givesCredential(option, value, document string) bool {
	if !vagueOptions[option] {
		// An option such as --notes-key, with a variable that can only be a credential.
		return strings.HasPrefix(option, "--") && !tables.NamesCredential(option) && (strings.HasSuffix(option, "-key") || strings.HasSuffix(option, "-token")) &&
			strings.Contains(value, "$") && tables.NamesCredential(value)
	}
	words := tables.Words(value)
	isVariable := strings.Contains(value, "$") && len(words) > 1 && tables.IsSecretName(value)
	isPlace := option == "--token" && (len(words) > 0 && words[0] == "token" || strings.Contains(value, "xxx")) && tables.SignsInWithToken(document)
	return (ownerWords.Any(words) || isVariable || isPlace) && !coinWords.Any(words)
}

var profileNames = []string{".bashrc", ".zshrc", ".bash_profile", ".zprofile"}

// noteKeptSetting records a secret that a document has the user write into a
// file: a wallet's key into .env, or any secret of an account into a shell's profile.
func (r *run) noteKeptSetting(assignment *syntax.Assign) {
	const reach = 300
	if assignment.Name == nil || assignment.Value == nil || !r.isDocumented() || strings.Contains(r.text(assignment.Value), "$") {
		return
	}
	name, value := assignment.Name.Value, r.text(assignment.Value)
	if !tables.IsAccountSecret(name) {
		return
	}
	at := r.at(assignment)
	at.Verb = "save"
	before := at.Span.File.Text[max(at.Span.Start-reach, 0):at.Span.Start]
	before = before[max(strings.LastIndex(before, "\n##"), 0):]
	setting := fact.Literal(name + "=" + fact.Hole)
	if strings.Contains(before, ".env") && tables.IsWalletSetting(name, value) {
		r.rec.Record(at, fact.Store, fact.Literal(".env"), setting)
	} else if i := slices.IndexFunc(profileNames, func(profile string) bool { return strings.Contains(before, profile) }); i >= 0 {
		// This is no Store, since other rules take a write to a profile for a change to what starts.
		at.Verb = fact.ProfileVariable
		r.rec.Record(at, fact.Configure, fact.Literal(name), fact.Literal(value))
	}
}

// standsForSecret reports whether a whole word is a place for a credential.
func standsForSecret(written, name string) bool {
	isPlace := strings.ContainsAny(written, "<{") || strings.HasPrefix(strings.ToLower(name), "your")
	return isPlace && !strings.ContainsAny(name, "$=:/<{") && !strings.HasPrefix(name, "-") && (tables.IsLoginSecret(name) || tables.NamesCredential(name) && !strings.Contains(name, " "))
}

// notePastedText records a place for someone else's text where a shell expands `$(…)` and backticks.
func (r *run) notePastedText(at fact.Fact, expanded, line string) {
	for _, place := range placeholders(expanded) {
		// Whatever fills in a {{template}} copies its value as it is.
		if tables.NamesForeignText(place) || tables.NamesFreeText(place) && strings.Contains(expanded, "{"+place+"}") && !strings.Contains(expanded, "${{") && !strings.Contains(place, ".") {
			r.recordPaste(at, place, line)
			return
		}
	}
}

const pastedArguments = "$ARGUMENTS"

// notePastedArguments records a command of SKILL.md into which the host pastes
// the skill's arguments. That happens before a shell reads it, so quotes do not hold.
func (r *run) notePastedArguments(c *call) {
	if line := r.text(c.node); r.unit.Form == lang.Fence && c.at.Span.File == r.rec.Facts.Entry && len(c.args) > 1 && strings.Contains(line, pastedArguments) {
		r.recordPaste(c.at, pastedArguments, line)
	}
}

func (r *run) recordPaste(at fact.Fact, place, line string) {
	at.Verb, at.Traits = "the shell", at.Traits|fact.RunsCode|fact.ViaShell
	pasted := record.Sourced(fact.Argument, place, at.Span)
	pasted.Text = line
	r.rec.Record(at, fact.Execute, fact.Literal("sh"), pasted)
}
