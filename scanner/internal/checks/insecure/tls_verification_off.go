package insecure

import (
	"fmt"

	"github.com/skillvet/skillvet/scanner/internal/checks/query"
	"github.com/skillvet/skillvet/scanner/internal/rule"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/tables"
	"github.com/skillvet/skillvet/scanner/report"
)

// The settings that switch certificate checks off, with the value that does it.
var unverifiedSettings = map[string]string{
	"NODE_TLS_REJECT_UNAUTHORIZED": "0", "PYTHONHTTPSVERIFY": "0", "GIT_SSL_NO_VERIFY": "true", "git http.sslverify": "false",
}

func checkTLSVerificationOff(s *rule.Skill) []rule.Draft {
	var drafts []rule.Draft
	for f := range s.Acts(fact.Send, fact.Configure) {
		off, isSetting := unverifiedSettings[f.Target.Text]
		if !f.Has(fact.TLSOff) && (!isSetting || f.Data.Text != off) {
			continue
		}
		server := "the server"
		if host := tables.Host(f.Target.Text); f.Kind == fact.Send && host != "" {
			server = s.Quote(host)
		}
		d := rule.Draft{
			At: f, Label: "certificates are not checked", Severity: report.Medium, Group: f.Span.File.Path,
			Analysis: fmt.Sprintf("%s switches off certificate checks in %s, so any server can pose as the real one.", s.Actor(f), s.Quote(f.Verb)),
			Scenario: []string{
				s.Trigger(f),
				"Someone on the network answers in the place of " + server + ", with a certificate of their own.",
				"The skill accepts it, sends its request, and trusts the reply.",
			},
			Impact: "Someone on the network can read and change what " + s.Quote(f.Span.File.Path) + " exchanges with " + server + ".",
		}
		if origin, ok := f.Data.From(fact.Secrets); ok {
			d.Impact += " That includes " + query.DescribeData(s, origin) + "."
		}
		if f.Target.Text == fact.DefaultTLSContext {
			d.Analysis = fmt.Sprintf("%s calls %s without a TLS context. Python then checks no certificate, so any server can pose as the real one.", s.Actor(f), s.Quote(f.Verb))
			d.Remedies = []string{"Pass `ssl.create_default_context()` to " + s.Quote(f.Verb) + "."}
		}
		if f.Target.Text == fact.HostKeys {
			d.Title, d.Label = "SSH host keys are not checked", "any host key is accepted"
			d.Analysis = fmt.Sprintf("%s has SSH accept any host key, with %s, so any server can pose as the real one.", s.Actor(f), s.Quote(f.Verb))
			d.Scenario[1] = "Someone on the network answers in the place of the server, with a host key of their own."
			d.Remedies = []string{"At " + s.Place(f.Span) + ", leave host key checks on, and put the server's key in `known_hosts` first."}
		}
		// A private network can be listened to as well, which matters once a secret crosses it.
		if host := tables.Host(f.Target.Text); tables.IsLoopback(host) || tables.IsLocal(host) && !f.Data.Has(fact.Secrets) || f.Enforces(fact.OptIn) {
			d.Severity = report.Low
		}
		drafts = append(drafts, d)
	}
	return drafts
}
