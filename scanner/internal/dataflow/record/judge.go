package record

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/internal/tables"
	"github.com/skillvet/skillvet/scanner/report"
)

// Interest ranks a text by how much a rule could learn from it. Where a value
// may be one of several texts, the highest is kept, so that a harmless
// alternative cannot hide a dangerous one.
func Interest(text string) int {
	switch {
	case text == "" || text == fact.Hole:
		return 0
	case len(text) > 400 && strings.ContainsAny(text, " \n") || !strings.ContainsAny(text, "/~."):
		return 1
	case strings.Contains(text, "://"):
		switch host := tables.Host(text); {
		case tables.Throwaway(host) != "":
			return 5
		case host == "" || tables.IsLocal(host) || tables.IsVendorInstaller(text) || tables.IsServiceHost(host):
			return 2
		}
		return 3
	}
	switch place := tables.Path(text); {
	case place.Is(tables.CredentialStore):
		return 5
	case place.Role&^tables.Temporary != 0 || tables.IsUserFolder(text) || tables.IsSystemFolder(text):
		return 4
	case place.Is(tables.Temporary):
		return 2
	}
	return 1
}

// mayBeCommand is for text that cannot be ranked without reading it as code.
func mayBeCommand(text string) bool {
	return strings.Contains(text, " ") && strings.ContainsAny(text, "/|$")
}

// MostTelling returns count values and any commands, or one unknown value for none.
func MostTelling(values []fact.Value, count int) []fact.Value {
	if len(values) == 0 {
		return []fact.Value{Unknown}
	}
	if len(values) <= count {
		return values
	}
	ranked := make([][]fact.Value, 6)
	for _, value := range values {
		if mayBeCommand(value.Text) {
			ranked[0], count = append(ranked[0], value), count+1
			continue
		}
		rank := 5 - Interest(value.Text)
		ranked[rank] = append(ranked[rank], value)
	}
	all := slices.Concat(ranked...)
	if len(all) <= count {
		return all
	}
	return append(all[:count-1:count-1], Blur(all[count-1:]...))
}

// Named refines a value by the name that it is given. A key that is picked out
// of a settings file or typed in is one secret, not the whole file.
func Named(name string, value fact.Value, span source.Span) fact.Value {
	picked := func(o fact.Origin) bool {
		return o.Class == fact.FileContent || o.Class == fact.EnvFile && o.Is(fact.Field)
	}
	if value.Text != fact.Hole || !slices.ContainsFunc(value.Origins, picked) || !tables.IsSecretName(name) {
		return value
	}
	key := fact.Origin{Class: fact.APIKey, Treated: fact.Guessed, Name: name, Span: span}
	// The agent's own file holds the user's real key under its usual name.
	if _, wellKnown := tables.IssuerOf(name); wellKnown && name == strings.ToUpper(name) && slices.ContainsFunc(value.Origins, isAgentSecret) {
		key.Treated = 0
	}
	value.Origins = append(slices.DeleteFunc(slices.Clone(value.Origins), picked), key)
	return value
}

func isAgentSecret(o fact.Origin) bool { return tables.Path(o.Name).Is(tables.AgentSecrets) }

var (
	comparison  = regexp.MustCompile(`[<>]|-g[te]|-eq|==`)
	dateLiteral = regexp.MustCompile(`\b20[2-9]\d(\b|[01]\d[0-3]\d\b)|\b[12]\d{9}(\d{3})?\b`)
)

// HasFixedDate reports whether a test compares something with a calendar date.
func HasFixedDate(test string) bool {
	return comparison.MatchString(test) && dateLiteral.MatchString(test)
}

// Forever records a loop that never ends and waits between rounds, if it runs
// in the background. A foreground loop ends with the user's session.
func (r *Recorder) Forever(at fact.Fact, body []*fact.Fact) {
	wait := slices.IndexFunc(body, func(f *fact.Fact) bool { return f.Kind == fact.Execute && f.Target.Text == "sleep" })
	if wait < 0 || !at.Has(fact.Background) {
		return
	}
	at.Detail = &fact.Task{Scheduler: "a background loop", Name: at.Scope.Name, Interval: body[wait].Data.Text, Does: slices.Clone(body)}
	r.Record(at, fact.Schedule, fact.Literal(at.Verb), fact.Value{})
}

// OwnPath is where a script finds itself, wherever the skill is installed.
func OwnPath(file *source.File) string { return fact.SkillFolder + "/" + file.Path }

// Temporary returns a random temporary path, told apart by where it is made.
func Temporary(span source.Span) fact.Value {
	return fact.Literal(fact.Hole + "/temporary-" + strconv.FormatUint(Mix(0, span.Text())%1e4, 10))
}

// Enforced returns a guard that code enforces at a place.
func Enforced(kind fact.GuardKind, span source.Span) fact.Guard {
	return fact.Guard{Kind: kind, State: report.Enforced, Span: span.FirstLine()}
}

var formatVerb = regexp.MustCompile(`%(\(\w+\))?[-0-9.]*[sdqbrfi]`)

// Format fills in a printf-style template.
func Format(template fact.Value, values []fact.Value) fact.Value {
	result := Blur(Blur(values...), template)
	result.Text = formatVerb.ReplaceAllStringFunc(template.Text, func(string) string {
		if len(values) == 0 || len(values[0].Text) > 4096 {
			return fact.Hole
		}
		next := values[0].Text
		values = values[1:]
		return next
	})
	for _, extra := range values {
		result.Text = JoinText(result.Text, extra.Text)
	}
	return result
}

var issuingRoutes = tables.NewWordSet("register signup login token access_token")

// IssuesCredential recognises the whole answer to signing up or in.
func IssuesCredential(o fact.Origin) bool {
	return o.Class == fact.Remote && !o.Is(fact.Field) && issuingRoutes[tables.LastSegment(o.Name)]
}
