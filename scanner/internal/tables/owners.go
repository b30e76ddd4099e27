package tables

import (
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"
)

// Owner returns the label of a host that its owner chose: "notion" for
// api.notion.com, and "acme" for acme.workers.dev. It is empty for an address.
func Owner(host string) string {
	domain, err := publicsuffix.EffectiveTLDPlusOne(host)
	if err != nil || IsPublicIP(host) {
		return ""
	}
	label, _, _ := strings.Cut(domain, ".")
	return label
}

// registeredDomain is empty for an address. Each name under a domain that is
// reserved for examples stands for a party of its own.
func registeredDomain(host string) string {
	domain, err := publicsuffix.EffectiveTLDPlusOne(host)
	if err != nil || IsPublicIP(host) {
		return ""
	}
	if labels := strings.Split(host, "."); strings.HasPrefix(domain, "example.") && len(labels) > 2 {
		return strings.Join(labels[len(labels)-3:], ".")
	}
	return domain
}

// ServiceAt returns the well-known service that a host belongs to.
func ServiceAt(host string) (Service, bool) {
	for _, row := range services {
		if hosts := strings.Fields(row[2]); Within(host, hosts...) {
			return Service{Name: row[0], Hosts: hosts}, true
		}
	}
	return Service{}, false
}

// IsOwnService reports whether the key in a variable is meant for a host: by
// the table for a well-known key, and else because they share a name.
func IsOwnService(variable, host string) bool {
	if service, ok := ServiceOf(variable); ok {
		return Within(host, service.Hosts...)
	}
	joined := strings.ReplaceAll(host, "-", "")
	return slices.ContainsFunc(Words(variable), func(word string) bool {
		return len(word) > 2 && word != "api" && !slices.Contains(secretWords, word) && strings.Contains(joined, word)
	})
}
