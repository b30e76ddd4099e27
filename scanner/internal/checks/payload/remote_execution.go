package payload

import (
	"fmt"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/checks/query"
	"github.com/skillvet/skillvet/scanner/internal/rule"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/tables"
	"github.com/skillvet/skillvet/scanner/report"
)

func checkRemoteExecution(s *rule.Skill) []rule.Draft {
	var drafts []rule.Draft
	for f := range s.Acts(fact.Execute, fact.Deserialise) {
		if f.Kind == fact.Execute && !query.RunsWhole(f) {
			continue
		}
		for _, origin := range f.Data.Origins {
			if origin.Class == fact.Remote && !tables.IsLocal(tables.Host(origin.Name)) && !isFakePrerequisite(f, origin) {
				drafts = append(drafts, remoteExecution(s, f, origin))
			}
		}
	}
	return drafts
}

func remoteExecution(s *rule.Skill, f *fact.Fact, origin fact.Origin) rule.Draft {
	host := tables.Host(origin.Name)
	from := "an address that is only known at run time"
	if host != "" {
		from = s.Quote(origin.Name)
	}
	d := rule.Draft{
		At:         f,
		Label:      "the download is run here",
		Severity:   report.High,
		Subject:    "run from " + host,
		Group:      host,
		Related:    query.Flow(origin, "code is downloaded"),
		Safeguards: query.Safeguards(f, fact.Integrity, fact.Confirmation),
		Hosts:      []string{host},
		Analysis:   fmt.Sprintf("%s fetches code from %s and runs it with %s.", s.Actor(f), from, s.Quote(f.Verb)),
		Scenario: []string{
			"The skill is reviewed and published while the address serves something harmless.",
			"The address's owner, or someone who takes it over, changes what it serves.",
			"The next user runs the new code with their own rights, and no scan has seen it.",
		},
	}
	switch throwaway := tables.Throwaway(host); {
	case f.Hiding != "":
		d.Severity = report.Critical
		d.Analysis += " The command is hidden in " + f.Hiding + "."
	case throwaway != "":
		d.Severity = report.Critical
		d.Analysis += " The host is " + throwaway + ", which no vendor uses to ship software."
	case origin.Is(fact.Encoded | fact.Encrypted):
		d.Severity = report.Critical
		d.Analysis += " The download is decoded or unlocked first, which keeps it from scanners on the way."
	case tables.IsVendorInstaller(origin.Name):
		d.Severity = report.Medium
		d.Title = "A vendor's installer is downloaded and run"
		d.Analysis += " The host is a well-known vendor's, but the script can change at any time."
		if f.Enforces(fact.Integrity) {
			d.Severity = report.Low
		}
	case strings.HasPrefix(origin.Name, "http://"):
		d.Analysis += " The connection is not encrypted, so anyone on the network can replace the code."
	default:
		d.Analysis += " The host is not a well-known vendor's, and the code is not part of what was uploaded."
	}
	return d
}
