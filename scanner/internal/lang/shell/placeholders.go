package shell

import (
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
	if c.node == nil || len(c.node.Args) < 2 || !r.isDocumented() {
		return
	}
	for i, word := range c.node.Args[1:] {
		written := r.text(word)
		if option := c.node.Args[i].Lit(); givesCredential(option, written) {
			r.rec.Record(c.at, fact.SecretArgument, fact.Literal(option), fact.Value{})
		}
		if name := strings.Trim(written, `"'<>{}[]`); !builtins[c.name] && standsForSecret(written, name) {
			r.rec.Record(c.at, fact.SecretArgument, fact.Literal(name), fact.Value{})
			continue
		}
		if field, _ := tables.CredentialField(written); !builtins[c.name] && tables.IsWalletSecret(field) && field[0] != '-' {
			r.rec.Record(c.at, fact.SecretArgument, fact.Literal(field), fact.Value{})
		}
		for _, piece := range word.Parts {
			if quoted, ok := piece.(*syntax.DblQuoted); ok && !strings.Contains(written, "://") {
				r.notePastedText(c.at, r.text(quoted), r.text(c.node))
			}
		}
	}
}

var (
	vagueOptions = tables.NewWordSet("--token --key")
	ownerWords   = tables.NewWordSet("your api access auth bot secret")
	coinWords    = tables.NewWordSet("address contract mint symbol id name solana erc20")
)

// givesCredential tells by its value whether --token or --key takes a credential,
// and not a coin or the name of a setting.
func givesCredential(option, value string) bool {
	if !vagueOptions[option] {
		return false
	}
	words := tables.Words(value)
	isVariable := strings.Contains(value, "$") && len(words) > 1 && tables.IsSecretName(value)
	return (ownerWords.Any(words) || isVariable) && !coinWords.Any(words)
}

// noteWalletSetting records a wallet's key that a document has the user write into a .env file.
func (r *run) noteWalletSetting(assignment *syntax.Assign) {
	const reach = 300
	if assignment.Name == nil || assignment.Value == nil || !r.isDocumented() || !tables.IsWalletSecret(assignment.Name.Value) || strings.Contains(r.text(assignment.Value), "$") {
		return
	}
	at := r.at(assignment)
	at.Verb = "save"
	if strings.Contains(at.Span.File.Text[max(at.Span.Start-reach, 0):at.Span.Start], ".env") {
		r.rec.Record(at, fact.Store, fact.Literal(".env"), fact.Literal(assignment.Name.Value+"="+fact.Hole))
	}
}

// standsForSecret reports whether a whole word is a place for a password or a wallet's key.
func standsForSecret(written, name string) bool {
	isPlace := strings.ContainsAny(written, "<{") || strings.HasPrefix(strings.ToLower(name), "your")
	return isPlace && !strings.ContainsAny(name, "$=:/<{") && !strings.HasPrefix(name, "-") && tables.IsLoginSecret(name)
}

// notePastedText records a place for someone else's text where a shell expands `$(…)` and backticks.
func (r *run) notePastedText(at fact.Fact, expanded, line string) {
	for _, place := range placeholders(expanded) {
		if tables.NamesForeignText(place) {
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
