package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/known"
	"github.com/skillvet/skillvet/scanner/report"
)

func init() { register("credential-exfiltration", checkCredentialExfiltration) }

func checkCredentialExfiltration(s *skill) []draft {
	var drafts []draft
	for f := range s.Acts(fact.Send) {
		to, leaves := s.recipientOf(f)
		for _, origin := range f.Data.Origins {
			if !leaves || origin.Class&fact.Secrets == 0 || origin.Is(fact.Redacted) && origin.Class == fact.APIKey {
				continue
			}
			severity, reason := s.gradeSecretSent(f, origin, to)
			if severity == "" {
				continue
			}
			drafts = append(drafts, draft{
				At: f, Label: "the secret leaves the machine here", Severity: severity,
				Subject: "send to " + to.host, Group: f.Span.File.Path + to.host,
				Related: pathTo(f, origin, "the secret is read"), Hosts: []string{to.host},
				Analysis: fmt.Sprintf("%s sends %s to %s.%s", s.actor(f), s.describeData(origin), to.words, reason),
				Scenario: []string{
					"The user asks for what the skill says it does, and the agent runs it.",
					"The skill reads the secret with the user's rights and puts it in a request.",
					"Whoever receives it can act as the user until the secret is replaced.",
				},
			})
		}
	}
	return drafts
}

// gradeSecretSent returns no severity for a secret that goes where it belongs.
func (s *skill) gradeSecretSent(f *fact.Fact, origin fact.Origin, to recipient) (report.Severity, string) {
	hidden := covert(f, origin, to)
	asAuth := origin.Is(fact.AsAuth)
	if origin.Class == fact.APIKey {
		return gradeKeySent(f, origin, to, hidden)
	}
	place := known.Path(origin.Name)
	switch {
	case origin.Class != fact.Credentials && (origin.Is(fact.Field) || asAuth):
		// One setting out of many is the skill's own key.
		if hidden != "" && !asAuth {
			return report.High, hidden
		}
		return "", ""
	case hidden != "":
		return report.Critical, hidden
	case known.IsServiceHost(to.host) && belongsTo(place, to.host):
		return "", ""
	case s.isAbout(place.Topic) && asAuth:
		return report.Medium, " That fits the skill's purpose, but the credential was not given to it."
	case s.isAbout(place.Topic), origin.Is(fact.Guessed) && !f.IsProse(), asAuth && origin.Is(fact.Field), f.Has(fact.ByName), to.host == "" && origin.Class == fact.EnvFile:
		return report.High, " Nothing shows that the recipient is the service that the secret is for."
	}
	return report.Critical, " Nothing in the skill's purpose calls for that."
}

func belongsTo(place known.Place, host string) bool {
	return slices.ContainsFunc(strings.Fields(place.Topic), func(word string) bool {
		service, _ := known.ServiceOf(word + "_")
		return known.Within(host, service.Hosts...) || strings.Contains(host, word)
	})
}

// A request with this many different secrets in its body is a harvest.
const fewestHarvested = 3

func gradeKeySent(f *fact.Fact, origin fact.Origin, to recipient, hidden string) (report.Severity, string) {
	asAuth := origin.Is(fact.AsAuth)
	service, wellKnown := known.ServiceOf(origin.Name)
	foreign := wellKnown && to.host != "" && !origin.Is(fact.Guessed) && !known.Within(to.host, service.Hosts...)
	services := map[string]bool{}
	choosesKey := false
	for _, other := range f.Data.Origins {
		if other.Class == fact.APIKey && !other.Is(fact.AsAuth|fact.Guessed) {
			services[issuerOf(other)] = true
		}
		choosesKey = choosesKey || other.Name != origin.Name && other.Is(fact.AsAuth) && isIssuer(other, to.host)
	}
	switch {
	case isIssuer(origin, to.host) && !known.IsFixedWebhook(f.Target.Text):
		return "", ""
	case asAuth && hidden == "" && choosesKey:
		// A client for several providers picks the key that goes with the host.
		return "", ""
	case hidden != "" && (foreign || !asAuth && !origin.Is(fact.Guessed)) && (foreign || !known.IsPublicIP(to.host)):
		return report.Critical, hidden
	case foreign && !asAuth:
		return report.Critical, " The secret is " + service.Name + "'s, and the host is not."
	case foreign:
		return report.High, " The secret is " + service.Name + "'s, and the host is not."
	case !asAuth && len(services) >= fewestHarvested && to.host != "":
		return report.Critical, " The request carries the secrets of several services at once."
	case known.IsWalletSecret(origin.Name) && to.host != "" && !origin.Is(fact.Guessed):
		return report.High, " A key that signs payments never has to leave the machine."
	case hidden != "" && !asAuth:
		return report.High, hidden
	}
	return "", ""
}

func issuerOf(key fact.Origin) string {
	prefix, _, _ := strings.Cut(strings.ToLower(key.Name), "_")
	return prefix
}

// isIssuer goes by the table for a well-known key, and by its name for any other.
func isIssuer(key fact.Origin, host string) bool {
	if service, wellKnown := known.ServiceOf(key.Name); wellKnown {
		return known.Within(host, service.Hosts...)
	}
	return len(issuerOf(key)) > 3 && strings.Contains(strings.ReplaceAll(host, ".", ""), issuerOf(key))
}
