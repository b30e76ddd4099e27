package rules

import (
	"fmt"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/known"
	"github.com/skillvet/skillvet/scanner/report"
)

func init() { register("tls-verification-off", checkTLSVerificationOff) }

// The settings that switch certificate checks off, with the value that does it.
var unverifiedSettings = map[string]string{
	"NODE_TLS_REJECT_UNAUTHORIZED": "0", "PYTHONHTTPSVERIFY": "0", "GIT_SSL_NO_VERIFY": "true", "git http.sslverify": "false",
}

func checkTLSVerificationOff(s *skill) []draft {
	var drafts []draft
	for f := range s.Acts(fact.Send, fact.Configure) {
		off, isSetting := unverifiedSettings[f.Target.Text]
		if !f.Has(fact.TLSOff) && (!isSetting || f.Data.Text != off) {
			continue
		}
		d := draft{
			At: f, Label: "certificates are not checked", Severity: report.Medium, Group: f.Span.File.Path,
			Analysis: fmt.Sprintf("%s switches off certificate checks in %s, so any server can pose as the real one.", s.actor(f), s.quote(f.Verb)),
			Scenario: []string{
				"Someone on the network answers in the server's place, with a certificate of their own.",
				"The skill accepts it, hands over what it meant to send, and trusts the reply.",
			},
		}
		if known.IsLocal(known.Host(f.Target.Text)) || f.Enforces(fact.OptIn) {
			d.Severity = report.Low
		}
		drafts = append(drafts, d)
	}
	return drafts
}
