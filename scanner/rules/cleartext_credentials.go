package rules

import (
	"fmt"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/report"
)

func init() { register("cleartext-credentials", checkCleartextCredentials) }

func checkCleartextCredentials(s *skill) []draft {
	var drafts []draft
	for f := range s.Acts(fact.Send) {
		to, leaves := s.recipientOf(f)
		origin, secret := f.Data.From(fact.Secrets)
		scheme, _, _ := strings.Cut(f.Target.Text, "://")
		if !secret || !leaves || to.host == "" || scheme != "http" && scheme != "ws" && scheme != "ftp" {
			continue
		}
		drafts = append(drafts, draft{
			At: f, Label: "the request is not encrypted", Severity: report.Medium, Subject: to.host, Group: to.host,
			Related: pathTo(f, origin, "the secret is read"), Hosts: []string{to.host}, Safeguards: safeguards(f, fact.Encryption),
			Analysis: fmt.Sprintf("%s sends %s to %s without TLS.", s.actor(f), s.describeData(origin), to.words),
			Scenario: []string{"The user works on a shared or hostile network.", "Anyone on the path reads the secret from the request."},
		})
	}
	return drafts
}
