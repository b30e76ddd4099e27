package rules

import (
	"fmt"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/known"
	"github.com/skillvet/skillvet/scanner/report"
)

func init() { register("remote-execution", checkRemoteExecution) }

func checkRemoteExecution(s *skill) []draft {
	var drafts []draft
	for f := range s.Acts(fact.Execute, fact.Deserialise) {
		if f.Kind == fact.Execute && !runsWhole(f) {
			continue
		}
		for _, origin := range f.Data.Origins {
			if origin.Class == fact.Remote && !known.IsLocal(known.Host(origin.Name)) && !isFakePrerequisite(f, origin) {
				drafts = append(drafts, s.remoteExecution(f, origin))
			}
		}
	}
	return drafts
}

// runsWhole reports whether an Execute runs its data as such, as opposed to
// putting it into code that the skill wrote, which is injection.
func runsWhole(f *fact.Fact) bool {
	return f.Has(fact.RunsCode) && (f.Has(fact.OnFiles) || f.IsProse() || !f.Data.IsKnown() || !f.Language.IsParsedCode())
}

func (s *skill) remoteExecution(f *fact.Fact, origin fact.Origin) draft {
	host := known.Host(origin.Name)
	from := "an address that is only known at run time"
	if host != "" {
		from = s.quote(origin.Name)
	}
	d := draft{
		At:         f,
		Label:      "the download is run here",
		Severity:   report.High,
		Subject:    "run from " + host,
		Group:      host,
		Related:    flow(origin, "code is downloaded"),
		Safeguards: safeguards(f, fact.Integrity, fact.Confirmation),
		Hosts:      []string{host},
		Analysis:   fmt.Sprintf("%s fetches code from %s and runs it with %s.", s.actor(f), from, s.quote(f.Verb)),
		Scenario: []string{
			"The skill is reviewed and published while the address serves something harmless.",
			"The address's owner, or someone who takes it over, changes what it serves.",
			"The next user runs the new code with their own rights, and no scan has seen it.",
		},
	}
	switch throwaway := known.Throwaway(host); {
	case f.Hiding != "":
		d.Severity = report.Critical
		d.Analysis += " The command is hidden in " + f.Hiding + "."
	case throwaway != "":
		d.Severity = report.Critical
		d.Analysis += " The host is " + throwaway + ", which no vendor uses to ship software."
	case origin.Is(fact.Encoded | fact.Encrypted):
		d.Severity = report.Critical
		d.Analysis += " The download is decoded or unlocked first, which keeps it from scanners on the way."
	case known.IsVendorInstaller(origin.Name):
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
