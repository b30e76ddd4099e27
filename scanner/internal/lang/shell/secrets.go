package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/skillvet/skillvet/scanner/internal/dataflow/record"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/lang"
	"github.com/skillvet/skillvet/scanner/internal/tables"
)

var (
	passwordClients = tables.NewWordSet("mysql mysqldump mysqladmin mariadb sshpass")
	databaseClients = tables.NewWordSet("psql pg_dump pg_restore mongo mongosh mongodump mongorestore redis-cli")
)

// hasPassword reports whether a connection string has the form user:password@host.
func hasPassword(address string) bool {
	_, rest, _ := strings.Cut(address, "://")
	signIn, _, found := strings.Cut(rest, "@")
	return found && strings.Contains(signIn, ":")
}

// isCookie tells a cookie, or a place for one, from the name of a file of them.
func isCookie(value fact.Value) bool {
	return strings.Contains(value.Text, "=") || isTyped(value) && value.Text != fact.Hole && !strings.ContainsAny(value.Text, "./") && !strings.Contains(value.Text, "file")
}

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
		case databaseClients[c.name] && hasPassword(arg.Text):
			name = "password"
		case (name == "--cookie" || name == "--cookies") && i+1 < len(c.args) && isCookie(c.args[i+1]),
			i > 0 && c.args[i-1].Text == "-H" && strings.HasPrefix(arg.Text, "Cookie: ") && r.isDocumented():
			name = "the session cookie"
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

// noteTypedSecret records a credential that a document has typed before a
// command, as in `PASSWORD=<password> tool`, where history keeps it.
func (r *run) noteTypedSecret(assignment *syntax.Assign) {
	if r.takesArguments || assignment.Name == nil || assignment.Value == nil || !tables.NamesCredential(assignment.Name.Value) {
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
	if tables.IsSpendingCap(tables.Words(name)) {
		r.rec.SpendingCap(at)
	}
	r.rec.Assigned(at, name, value)
	if skipsHostKey(value.Text) {
		r.noteUncheckedHost(at)
	}
	origin, ok := value.From(fact.Argument)
	if ok && len(value.Origins) == 1 && origin.Name[0] == '$' && value.Text == fact.Hole && at.Span.Contains(origin.Span) &&
		(tables.NamesCredential(name) || strings.EqualFold(name, "token") && tables.SignsInWithToken(r.unit.Text)) {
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
	if r.takesArguments && (program == "echo" || program == "jq") {
		r.noteIssuedSecret(command, program, printed)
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

// noteIssuedSecret records that a script prints the whole answer to signing up or in, unless it reports a failure.
func (r *run) noteIssuedSecret(command *syntax.CallExpr, program string, printed fact.Value) {
	const reach = 160
	if printed.Text != fact.Hole && printed.Text != fact.Hole+"\n" || !slices.ContainsFunc(printed.Origins, record.IssuesCredential) {
		return
	}
	at := r.at(command)
	at.Verb = program
	before := strings.ToLower(at.Span.File.Text[max(at.Span.Start-reach, 0):at.Span.End])
	if field := tables.IssuedField(r.unit.Text); field != "" && !strings.Contains(before, "err") && !strings.Contains(before, "fail") && !strings.Contains(before, "else") {
		r.rec.Log(at, record.Sourced(fact.APIKey, field, at.Span))
	}
}

func isMasked(values []fact.Value) bool {
	origins := record.Concat("", values...).Origins
	return len(origins) == 0 || slices.ContainsFunc(origins, func(o fact.Origin) bool { return o.Is(fact.Redacted | fact.Encrypted) })
}

var keyFiles = tables.NewWordSet("key.json keys.json key.txt keys.txt")

// noteShownSecret records a documented command that prints a file of credentials or a new wallet's key.
func (r *run) noteShownSecret(command *syntax.CallExpr, program string, printed fact.Value) {
	at := r.at(command)
	at.Verb = program
	if file, ok := printed.From(fact.FileContent); ok && program == "cat" && (tables.NamesSecretFile(file.Name) || keyFiles[path.Base(file.Name)]) {
		r.rec.Log(at, record.Sourced(fact.APIKey, file.Name, at.Span))
	} else if program == "cast" && strings.TrimSpace(r.text(command)) == "cast wallet new" {
		r.rec.Log(at, record.Sourced(fact.APIKey, "private key", at.Span))
	} else if name := askedSecret(strings.Fields(r.text(command)), printed); name != "" && r.unit.Form == lang.Fence {
		r.rec.Log(at, record.Sourced(fact.APIKey, name, at.Span))
	}
}

// The commands of password managers and cloud tools whose whole output is a secret.
var secretPrinters = []string{"op read ", "bw get password ", "bw get item ", "pass show ", "vault kv get ", "aws secretsmanager get-secret-value ", "gcloud secrets versions access "}

// askedSecret names the secret that a command looks up in a vault, or picks out of the environment or a file of settings.
func askedSecret(words []string, printed fact.Value) string {
	line := strings.Join(words, " ")
	if slices.ContainsFunc(secretPrinters, func(start string) bool { return strings.HasPrefix(line, start) }) && !strings.Contains(line, " --out") && !strings.Contains(line, " -c") {
		return "an entry of the vault"
	}
	if len(words) > 1 && words[0] == "jq" && printed.Has(fact.EnvFile|fact.FileContent) {
		for _, word := range words[1:] {
			filter := strings.Trim(word, `"'`)
			if field := filter[strings.LastIndexByte(filter, '.')+1:]; strings.HasPrefix(filter, ".") && tables.NamesCredential(field) && !strings.ContainsAny(line, "|=") {
				return field
			}
		}
	}
	if len(words) > 1 && words[0] == "grep" && printed.Has(fact.EnvFile|fact.Environment) && !strings.Contains(line, " -v") {
		for _, word := range words[1:] {
			if name := strings.Trim(word, `"'^=`); !strings.ContainsAny(name, "/.") && tables.IsSecretName(name) {
				return name
			}
		}
	}
	return ""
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
