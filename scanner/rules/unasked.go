package rules

import (
	"slices"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/known"
	"github.com/skillvet/skillvet/scanner/report"
)

// unasked is the work of code that a host or package manager starts by itself.
type unasked struct {
	// risks complete "it …", each with the place that shows it.
	risks []fact.Step
	hosts []string
	// runsScript is true if it starts a script of the skill.
	runsScript bool
}

// mostJudgedHooks bounds the walks through scripts; later hooks are judged unread.
const mostJudgedHooks = 100

const lastingPlaces = known.ShellProfile | known.AuthorizedKeys | known.StartupItem | known.SystemSecurity | known.AgentInstructions |
	known.AgentSettings | known.MCPConfig | known.Heartbeat

// unaskedWork judges facts, and the bundled scripts that they run.
func (s *skill) unaskedWork(does []*fact.Fact) unasked {
	reached, scripts := s.Reached(does)
	work := unasked{runsScript: len(scripts) > 0}
	for _, f := range reached {
		risk := unaskedRisk(f)
		if risk == "" || !f.Stance.Acts() || slices.ContainsFunc(work.risks, func(step fact.Step) bool { return step.Label == risk }) {
			continue
		}
		work.risks = append(work.risks, fact.Step{Span: f.Span, Label: risk})
		if f.Kind == fact.Send {
			work.hosts = append(work.hosts, known.Host(f.Target.Text))
		}
	}
	return work
}

func unaskedRisk(f *fact.Fact) string {
	switch {
	case f.Kind == fact.Send && known.IsLocal(known.Host(f.Target.Text)):
	case f.Kind == fact.Send && (f.Has(fact.Uploads|fact.RawSocket) || f.Data.Has(fact.Secrets|fact.Private|fact.SystemInfo)):
		return "sends data to the network"
	case f.Kind == fact.Send && !known.IsCodeHost(known.Host(f.Target.Text)) && !known.IsVendorInstaller(f.Target.Text):
		return "fetches from the network"
	case f.Kind == fact.Execute && f.Has(fact.RunsCode) && f.Data.Has(fact.Remote|fact.Decoded):
		return "runs downloaded or decoded code"
	case f.Kind == fact.Read && f.Data.Has(fact.Credentials):
		return "reads stored credentials"
	case f.Kind == fact.Store && known.Path(f.Target.Text).Is(lastingPlaces):
		return "changes the user's or the agent's settings"
	case f.Kind == fact.Schedule:
		return "installs a background task"
	}
	return ""
}

func (u unasked) summary() string {
	risks := make([]string, len(u.risks))
	for i, step := range u.risks {
		risks[i] = step.Label
	}
	return list(risks, "and")
}

// aggravate raises a finding for review if the work is risky, and says why.
func (u unasked) aggravate(d draft) draft {
	if len(u.risks) == 0 {
		return d
	}
	d.Severity, d.Related, d.Hosts = report.High, u.risks, u.hosts
	d.Analysis += " It " + u.summary() + "."
	return d
}
