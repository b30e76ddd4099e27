package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/skillvet/skillvet/scanner/internal/dataflow/record"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/tables"
)

var passwordClients = tables.NewWordSet("mysql mysqldump mysqladmin mariadb sshpass")

// noteSecretArguments records a credential that a command line spells out or
// has a place for. One that comes from a variable is followed as data.
func (r *run) noteSecretArguments(c *call) {
	for i, arg := range c.args {
		name, value, attached := strings.Cut(arg.Text, "=")
		switch {
		case passwordClients[c.name] && strings.HasPrefix(name, "-p") && (len(name) > 2 || c.name == "sshpass"):
			name = "password"
		case name == "-hmac" && i+1 < len(c.args) && c.args[i+1].Text != "":
			name = "the signing secret"
		case name == "-p" && c.has("login") && c.has("-u") && i+1 < len(c.args):
			name = "password"
		case i > 0 && i+2 == len(c.args) && c.has("config", "configure", "set") && name == arg.Text && namesSetSecret(name) && isTyped(c.args[i+1]):
		case !strings.HasPrefix(name, "--") || !tables.NamesCredential(name):
			continue
		case attached && value == "", !attached && (i+1 == len(c.args) || strings.HasPrefix(c.args[i+1].Text, "-")):
			continue
		case !attached && tables.IsDataFile(c.args[i+1].Text):
			continue
		}
		r.rec.Record(c.at, fact.SecretArgument, fact.Literal(name), fact.Value{})
	}
}

// namesSetSecret reports whether the key in `tool config set KEY VALUE` is a credential's.
func namesSetSecret(key string) bool {
	return !strings.HasPrefix(key, "-") && (tables.NamesCredential(key) || strings.HasSuffix(key, ".pass"))
}

// isTyped reports whether a value is spelled out in a command, or has a place there.
func isTyped(value fact.Value) bool {
	return len(value.Origins) == 0 && value.Text != "" && !strings.HasPrefix(value.Text, "-")
}

// noteTypedSecret records a password that a document has typed before a
// command, as in `PASSWORD=<password> tool`, where history keeps it.
func (r *run) noteTypedSecret(assignment *syntax.Assign) {
	if r.takesArguments || assignment.Name == nil || assignment.Value == nil || !tables.IsLoginSecret(assignment.Name.Value) {
		return
	}
	if typed := strings.Trim(r.text(assignment.Value), `"'`); typed != "" && (typed[0] != '$' || strings.HasPrefix(typed, "$_")) {
		at := r.at(assignment)
		at.Verb = fact.TypedVariable
		r.rec.Record(at, fact.SecretArgument, fact.Literal(assignment.Name.Value), fact.Value{})
	}
}

// noteAssignment knows the variables that take a credential from the script's
// arguments, and those that bound spending.
func (r *run) noteAssignment(assignment *syntax.Assign, value fact.Value) {
	name := assignment.Name.Value
	at := r.at(assignment)
	at.Verb = name
	if tables.IsSpendingCap(name) {
		r.rec.SpendingCap(at)
	}
	r.rec.Assigned(at, name, value)
	if skipsHostKey(value.Text) {
		r.noteUncheckedHost(at)
	}
	origin, ok := value.From(fact.Argument)
	if ok && len(value.Origins) == 1 && origin.Name[0] == '$' && value.Text == fact.Hole && at.Span.Contains(origin.Span) && tables.NamesCredential(name) {
		r.rec.Record(at, fact.SecretArgument, fact.Literal(name), value)
	}
}

// fetchedSecret knows by its variable's name a credential that a script has some program look up.
func (r *run) fetchedSecret(assignment *syntax.Assign, value fact.Value) fact.Value {
	name := assignment.Name.Value
	if !r.takesArguments || value.Text != fact.Hole || len(value.Origins) > 0 || !strings.Contains(r.text(assignment), "$(") || !tables.NamesCredential(name) {
		return value
	}
	value.Origins = []fact.Origin{{Class: fact.APIKey, Treated: fact.Guessed, Name: name, Span: r.span(assignment).FirstLine()}}
	return value
}

// capture notes that output goes elsewhere than to the agent, until release is called.
func (r *run) capture() (release func()) {
	r.captured++
	return func() { r.captured-- }
}

// noteEcho records a secret that a script prints, at any depth. One that a
// service has just issued is known only by its variable's name.
func (r *run) noteEcho(command *syntax.CallExpr, program string, printed fact.Value) {
	if r.captured > 0 {
		return
	}
	documented := r.isDocumented() && !r.inFunction
	if documented {
		r.noteShownSecret(command, program, printed)
	}
	if !r.takesArguments && !documented || program != "echo" && program != "printf" {
		return
	}
	syntax.Walk(command, func(node syntax.Node) bool {
		expansion, ok := node.(*syntax.ParamExp)
		if ok && expansion.Param != nil && expansion.Slice == nil && expansion.Exp == nil && expansion.Repl == nil && !expansion.Length {
			// What a document assigns stands for the user's own key.
			if name := expansion.Param.Value; tables.NamesCredential(name) && (documented || record.Concat("", r.variables[name]...).Text == fact.Hole && !isMasked(r.variables[name])) {
				printed.Origins = record.Union(printed.Origins, []fact.Origin{{Class: fact.APIKey, Name: name, Span: r.span(expansion)}})
			}
		}
		_, substitutes := node.(*syntax.CmdSubst)
		return !ok && !substitutes
	})
	at := r.at(command)
	at.Verb = program
	r.rec.Log(at, printed)
}

func isMasked(values []fact.Value) bool {
	origins := record.Concat("", values...).Origins
	return len(origins) == 0 || slices.ContainsFunc(origins, func(o fact.Origin) bool { return o.Is(fact.Redacted | fact.Encrypted) })
}

// noteShownSecret records a documented command that prints a file of credentials or a new wallet's key.
func (r *run) noteShownSecret(command *syntax.CallExpr, program string, printed fact.Value) {
	at := r.at(command)
	at.Verb = program
	if file, ok := printed.From(fact.FileContent); ok && program == "cat" && tables.NamesSecretFile(file.Name) {
		r.rec.Log(at, record.Sourced(fact.APIKey, file.Name, at.Span))
	} else if program == "cast" && strings.TrimSpace(r.text(command)) == "cast wallet new" {
		r.rec.Log(at, record.Sourced(fact.APIKey, "private key", at.Span))
	}
}

// hasSignIn reports whether an address has a secret, or a place for one, before its host.
func hasSignIn(address fact.Value) bool {
	rest, isWeb := strings.CutPrefix(address.Text, "https://")
	signIn, _, found := strings.Cut(rest, "@")
	return isWeb && found && !strings.Contains(signIn, "/") && (strings.Contains(signIn, ":") || address.Has(fact.APIKey))
}

// noteGitCredential records that Git keeps a token as plain text.
func (r *run) noteGitCredential(c *call, file string) {
	r.rec.Record(c.at, fact.Store, fact.Literal(file), fact.Literal("password="+fact.Hole))
}
