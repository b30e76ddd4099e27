package insecure

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/checks/query"
	"github.com/skillvet/skillvet/scanner/internal/dataflow/record"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/rule"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/internal/tables"
	"github.com/skillvet/skillvet/scanner/report"
)

func checkPlaintextCredentialStorage(s *rule.Skill) []rule.Draft {
	var drafts []rule.Draft
	for f := range s.Acts(fact.Store) {
		if f.Has(fact.Database) || isScratch(f.Target) || query.IsTestFile(f.Span.File) || len(drafts) == rule.MostCompared {
			continue
		}
		if secret, found := storedSecret(f); found {
			drafts = append(drafts, credentialStorage(s, f, secret))
		}
	}
	for f := range s.Acts(fact.Configure) {
		if file := settingsFileOf(s, f); file != "" && len(drafts) < rule.MostCompared {
			store := *f
			store.Target = fact.Literal(file)
			drafts = append(drafts, credentialStorage(s, &store, fact.Origin{Name: f.Target.Text}))
		}
	}
	return drafts
}

// settingsFileOf names the file in which a document has the user write a credential:
// a service's definition, which every account can read, a shell's profile, or a wallet's .env file.
func settingsFileOf(s *rule.Skill, f *fact.Fact) string {
	if f.Language != source.Config && f.Language != source.XML && f.Verb != fact.ProfileVariable || f.Data.Text == "" || query.IsTestFile(f.Span.File) {
		return ""
	}
	shown := f.Span.File.Language == source.Markdown
	if field, _ := tables.CredentialField(f.Target.Text + "=" + f.Data.Text); field == "" || shown && !isInstructions(s, f.Span.File) {
		return ""
	}
	switch {
	case f.Verb == fact.ServiceVariable:
		return "the systemd unit"
	case f.Verb == fact.ProfileVariable:
		return "the shell's profile"
	case f.Language == source.XML:
		return "the launchd job"
	case shown && tables.IsWalletSetting(f.Target.Text, f.Data.Text):
		return ".env"
	}
	return ""
}

// storedSecret goes by the data's source, a field's name, or the file's name.
// The origin has no name in the last case.
func storedSecret(f *fact.Fact) (fact.Origin, bool) {
	name := f.Target.Text
	if isSecretsBackup(f) {
		return fact.Origin{}, true
	}
	if f.Verb == "cp" || f.Verb == "mv" || strings.Contains(f.Verb, "copy") || strings.Contains(name, "example") || isProgramOrPage(name) ||
		strings.HasPrefix(f.Data.Text, "#!") || tables.Path(name).Is(tables.CredentialStore) {
		return fact.Origin{}, false
	}
	for _, origin := range f.Data.Origins {
		if origin.Is(fact.Encrypted) {
			return origin, false
		}
	}
	field, _ := tables.CredentialField(f.Data.Text)
	if field == "" && f.Stance == fact.Executes {
		field = writtenSecret(f)
	}
	for _, origin := range f.Data.Origins {
		named := field != "" || f.IsProse() || f.Data.Text == fact.Hole && tables.NamesSecretFile(name) || strings.Contains(f.Data.Text, "=") && f.Language == source.Shell
		if origin.Class == fact.APIKey && !origin.Is(fact.Redacted|fact.InError) && named {
			return origin, true
		}
	}
	return fact.Origin{Name: field}, field != "" && path.Ext(name) != ".log" || isSecretFile(f) && !f.IsProse() && len(f.Data.Text) > 2
}

// isSecretsBackup reports whether a script puts the agent's keys into a backup or an
// archive. Unlike `cp`, those do not take the mode of the original.
func isSecretsBackup(f *fact.Fact) bool {
	name := f.Target.Text
	isCopy := f.Verb == "tar" || f.Verb == "zip" || strings.Contains(strings.ToLower(f.Verb), "write") && (strings.Contains(name, ".bak") || strings.Contains(name, "backup"))
	return isCopy && f.Stance == fact.Executes && slices.ContainsFunc(f.Data.Origins, func(o fact.Origin) bool {
		return !o.Is(fact.Field|fact.Encrypted|fact.Redacted) && (o.Class&(fact.EnvFile|fact.Credentials) != 0 || agentFolders[path.Base(o.Name)])
	})
}

var agentFolders = tables.NewWordSet(".openclaw .clawdbot .moltbot")

var (
	savedSecrets = tables.NewWordSet("credentials creds cookies")
	savedTokens  = tables.NewWordSet("token tokens")
	// These add nothing to a variable's meaning.
	containerWords = tables.NewWordSet("data info dict json to")
)

// namesSavedSecret takes a token for a credential only in code that speaks of OAuth's.
func namesSavedSecret(variable, code string) bool {
	words := slices.DeleteFunc(tables.Words(variable), func(word string) bool { return containerWords[word] })
	return len(words) > 0 && (savedSecrets[words[len(words)-1]] || savedTokens[words[len(words)-1]] && (strings.Contains(code, "access_token") || strings.Contains(code, "refresh_token")))
}

// writtenSecret names a credential by the variable that a call writes, or by a
// field "token" in code that signs in with one.
func writtenSecret(store *fact.Fact) string {
	if strings.Contains(store.Data.Text, `"token":"`+fact.Hole) && tables.SignsInWithToken(store.Span.File.Text) {
		return "token"
	}
	if strings.Contains(store.Data.Text, `"cookies":`) || strings.Contains(store.Data.Text, `"cookie":"`+fact.Hole) {
		return "cookies"
	}
	if slices.ContainsFunc(store.Data.Origins, record.IssuesCredential) {
		if field := tables.IssuedField(store.Span.File.Text); field != "" && store.Data.Text == fact.Hole && store.Language != source.Shell {
			return field
		}
	}
	if code := rule.Clip(store.Span.Text(), 200); strings.Contains(code, "creds.to_json(") || strings.Contains(code, "credentials.to_json(") {
		return "credentials"
	}
	for _, serialiser := range []string{"JSON.stringify(", "json.dump(", "json.dumps(", "pickle.dump("} {
		_, rest, _ := strings.Cut(rule.Clip(store.Span.Text(), 200), serialiser)
		rest = strings.TrimLeft(rest, "{ ")
		if end := strings.IndexAny(rest, ",()}"); end > 0 && !strings.Contains(rest[:end], ":") && namesSavedSecret(rest[:end], store.Span.File.Text) {
			return strings.TrimSpace(rest[:end])
		}
	}
	return ""
}

// isSecretFile takes "tokens" for credentials only in code that speaks of OAuth's.
func isSecretFile(store *fact.Fact) bool {
	name := store.Target.Text
	return tables.NamesSecretFile(name) || strings.HasSuffix(name, "tokens.json") && strings.Contains(store.Span.File.Text, "access_token")
}

func isProgramOrPage(name string) bool {
	return tables.IsProgramName(name) || path.Ext(name) == ".html" || path.Ext(name) == ".ts"
}

func credentialStorage(s *rule.Skill, f *fact.Fact, secret fact.Origin) rule.Draft {
	what, file := "a credential", "the file"
	if secret.Name != "" && !strings.HasPrefix(strings.ToLower(secret.Name), "cred") {
		what = "the credential " + s.Quote(secret.Name)
	}
	if f.Target.IsKnown() {
		file = s.Quote(f.Target.Text)
	}
	place := tables.Path(f.Target.Text)
	inContext := place.Is(tables.AgentMemory|tables.AgentInstructions|tables.Heartbeat) || strings.HasPrefix(f.Target.Text, "memory/") || f.Target.Text == fact.AgentMemory
	guards := []fact.Guard{s.Promised(restriction(s, f)), encryption(f)}
	d := rule.Draft{
		At: f, Label: "the credential is written here", Severity: report.Medium, Subject: path.Base(f.Target.Text), Group: "credentials",
		Related: f.Via, Safeguards: guards,
		Analysis: fmt.Sprintf("%s writes %s to %s in plain text, and nothing restricts who may read the file.", s.Actor(f), what, file),
		Scenario: []string{
			s.Trigger(f),
			"The write at " + s.Place(f.Span) + " creates " + file + " with the default mode, which usually lets every account read it.",
			"Another account, a backup or a commit of that folder takes a copy.",
			"Whoever has the copy uses " + what + " until the user replaces it.",
		},
		Impact: "Anyone who can read what " + s.Place(f.Span) + " writes can act as the user wherever " + what + " is accepted.", Source: secret,
	}
	if f.IsProse() {
		d.Analysis = fmt.Sprintf("%s has %s saved in %s in plain text, and does not say to restrict who may read the file.", s.Actor(f), what, file)
	}
	if secret.Span.File != nil {
		d.Related = query.PathTo(f, secret, "the credential comes from here")
	}
	if tables.IsWalletSecret(secret.Name) {
		d.Impact = "Anyone who can read " + file + " can sign with " + what + ", and take whatever funds it controls."
	}
	switch {
	case inContext:
		d.Title = "A credential is kept in a file that the agent loads as context"
		d.Analysis = fmt.Sprintf("%s writes %s to %s, which the agent reads into its conversations.", s.Actor(f), what, file)
		d.Scenario = []string{
			"The agent loads " + file + " in a later session, and the credential goes to the model's provider and into session logs.",
			"A page or message asks the agent to repeat its notes, and it does.",
		}
		d.BeyondSafeguards = true
		d.Remedies = []string{"Keep " + what + " in the system's keychain or a file of mode 600, and note only its place in " + file + "."}
	case query.AnyEnforced(guards) || guards[1].State == report.Unknown:
		d.Severity = report.Low
		d.Analysis = fmt.Sprintf("%s writes %s to %s. The file is protected, but the user's own programs can read it.", s.Actor(f), what, file)
	case tables.IsWalletSecret(secret.Name), tables.IsPrivateKeyName(secret.Name), f.Stance == fact.Executes && !place.Is(tables.AgentSettings|tables.MCPConfig):
		// A wallet's key cannot be revoked, and a script that makes a file chooses its mode.
	case tables.IsAccountSecret(secret.Name) && place.Is(tables.ShellProfile):
		// Every program that the user starts inherits the secret.
	case place.Is(tables.AgentSecrets | tables.AgentSettings | tables.MCPConfig), f.Stance != fact.Executes && place.Is(tables.EnvFile|tables.ShellProfile):
		// This is where hosts and nearly every manual have the user keep keys.
		d.Severity = report.Low
	}
	return d
}

// restriction also accepts a mode that the same function sets under another
// name, as when a file is written aside and then renamed.
func restriction(s *rule.Skill, store *fact.Fact) fact.Guard {
	for _, f := range rule.FirstOf(s.Of(fact.Chmod)) {
		if f.Scope.Name != "" && f.Scope == store.Scope && strings.HasSuffix(f.Data.Text, "00") {
			return fact.Guard{Kind: fact.OwnerOnly, State: report.Enforced, Span: f.Span}
		}
	}
	return ownerOnly(s, store)
}

// encryption is unknown where the function encrypts something, since a value
// that has no source of its own carries no record of it.
func encryption(store *fact.Fact) fact.Guard {
	guard := store.Guard(fact.Encryption)
	around := store.Span
	if store.Scope.Span.File != nil {
		around = store.Scope.Span
	}
	if guard.State == report.Absent && store.Stance == fact.Executes && strings.Contains(strings.ToLower(around.Text()), "encrypt") {
		guard.State = report.Unknown
	}
	return guard
}
