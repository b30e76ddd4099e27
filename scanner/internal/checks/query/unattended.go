package query

import (
	"slices"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/rule"
	"github.com/skillvet/skillvet/scanner/internal/tables"
	"github.com/skillvet/skillvet/scanner/report"
)

// unasked is the work of code that a host or package manager starts by itself.
type unasked struct {
	// Risks complete "it …", each with the place that shows it.
	Risks []fact.Step
	hosts []string
	// RunsScript is true if it starts a script of the skill.
	RunsScript bool
}

// MostJudgedHooks bounds the walks through scripts; later hooks are judged unread.
const MostJudgedHooks = 100

const LastingPlaces = tables.ShellProfile | tables.AuthorizedKeys | tables.StartupItem | tables.SystemSecurity | tables.AgentInstructions |
	tables.AgentSettings | tables.MCPConfig | tables.Heartbeat

// UnattendedWork judges facts, and the bundled scripts that they run.
func UnattendedWork(s *rule.Skill, does []*fact.Fact) unasked {
	reached, scripts := s.Reached(does)
	work := unasked{RunsScript: len(scripts) > 0}
	commands := slices.DeleteFunc(slices.Clone(reached), func(f *fact.Fact) bool { return f.Kind != fact.Execute || f.Command.Name != "" })
	for _, f := range reached {
		risk := unaskedRisk(f)
		if risk == "" || !f.Stance.Acts() || !f.Command.IsFunction && !isAskedFor(f, commands) || slices.ContainsFunc(work.Risks, func(step fact.Step) bool { return step.Label == risk }) {
			continue
		}
		work.Risks = append(work.Risks, fact.Step{Span: f.Span, Label: risk})
		if f.Kind == fact.Send {
			work.hosts = append(work.hosts, tables.Host(f.Target.Text))
		}
	}
	return work
}

func unaskedRisk(f *fact.Fact) string {
	switch {
	case f.Kind == fact.Send && tables.IsLocal(tables.Host(f.Target.Text)):
	case f.Kind == fact.Send && (f.Has(fact.Uploads|fact.RawSocket) || f.Data.Has(fact.Secrets|fact.Private|fact.SystemInfo)):
		return "sends data to the network"
	case f.Kind == fact.Send && !tables.IsCodeHost(tables.Host(f.Target.Text)) && !tables.IsVendorInstaller(f.Target.Text):
		return "fetches from the network"
	case f.Kind == fact.Execute && f.Has(fact.RunsCode) && f.Data.Has(fact.Remote|fact.Decoded):
		return "runs downloaded or decoded code"
	case f.Kind == fact.Read && f.Data.Has(fact.Credentials):
		return "reads stored credentials"
	case f.Kind == fact.Store && WrittenPlace(f).Is(LastingPlaces):
		return "changes the user's or the agent's settings"
	case f.Kind == fact.Schedule:
		return "installs a background task"
	}
	return ""
}

func (u unasked) summary() string {
	risks := make([]string, len(u.Risks))
	for i, step := range u.Risks {
		risks[i] = step.Label
	}
	return rule.List(risks, "and")
}

// Aggravate raises a finding for review if the work is risky, and says why.
func (u unasked) Aggravate(d rule.Draft) rule.Draft {
	if len(u.Risks) == 0 {
		return d
	}
	d.Severity, d.Related, d.Hosts = report.High, u.Risks, u.hosts
	d.Analysis += " It " + u.summary() + "."
	d.Scenario = append(d.Scenario, "Without a prompt, it "+u.summary()+".")
	return d
}
