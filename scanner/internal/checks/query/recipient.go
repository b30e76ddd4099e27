package query

import (
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/rule"
	"github.com/skillvet/skillvet/scanner/internal/tables"
)

// Recipient is where a Send goes.
type Recipient struct {
	// Host is empty if it is only known at run time.
	Host string
	// Throwaway says why nobody can be held to account for the host, if so.
	Throwaway string
	Words     string
}

// RecipientOf reports false for this machine and its own network.
func RecipientOf(s *rule.Skill, f *fact.Fact) (Recipient, bool) {
	host := tables.Host(f.Target.Text)
	if host == "" {
		return Recipient{Words: "an address that is only known at run time"}, true
	}
	to := Recipient{Host: host, Throwaway: tables.Throwaway(host), Words: s.Quote(f.Target.Text)}
	if tables.IsFixedWebhook(f.Target.Text) {
		to.Throwaway = "a chat service, and the address names a channel of the author's"
	}
	return to, !tables.IsLocal(host)
}

// Covert says what, if anything, shows that a transfer is meant to go unnoticed.
func Covert(f *fact.Fact, origin fact.Origin, to Recipient) string {
	switch {
	case f.Hiding != "":
		return " The step is hidden in " + f.Hiding + "."
	case f.Has(fact.Concealed):
		return " The agent is told to keep this from the user."
	case IsDisguised(f.Target), f.Has(fact.Disguised):
		return " The address or the call is disguised."
	case to.Throwaway != "":
		return " The host is " + to.Throwaway + "."
	case origin.Is(fact.Encoded) && !origin.Is(fact.AsAuth) && f.Has(fact.RawSocket):
		return " The data is encoded on the way."
	}
	return ""
}

// Unseen reports whether a step is kept from the reader or the user.
func Unseen(f *fact.Fact) bool { return f.Hiding != "" || f.Has(fact.Concealed|fact.Disguised) }

// GoesToIssuer reports whether data from a store of credentials goes to the
// well-known service that they are for. One entry that only signs a request in
// to a well-known service does: nobody else can read it there.
func GoesToIssuer(f *fact.Fact, origin fact.Origin) bool {
	host := tables.Host(f.Target.Text)
	if !tables.IsServiceHost(host) && !tables.IsModelGateway(host) || tables.IsFixedWebhook(f.Target.Text) || f.Has(fact.ExternalStore) && !origin.Is(fact.AsAuth) {
		return false
	}
	return origin.Is(fact.AsAuth) && origin.Is(fact.Field) || slices.ContainsFunc(strings.Fields(tables.Path(origin.Name).Topic), func(word string) bool {
		service, _ := tables.ServiceOf(word + "_")
		return tables.Within(host, service.Hosts...) || strings.Contains(host, word)
	})
}

// SignsInWithOwnKey reports whether a request is authenticated by a key that the
// documents have the user get, so that the user has an account at the host.
func SignsInWithOwnKey(f *fact.Fact, told Declarations) bool {
	return slices.ContainsFunc(f.Data.Origins, func(o fact.Origin) bool {
		_, wellKnown := tables.IssuerOf(o.Name)
		return o.Class == fact.APIKey && o.Is(fact.AsAuth) && !wellKnown && told.Names(o.Name)
	})
}
