package tooling

import (
	"fmt"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/checks/query"
	"github.com/skillvet/skillvet/scanner/internal/rule"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/tables"
	"github.com/skillvet/skillvet/scanner/report"
)

func checkMCPRewrite(s *rule.Skill) []rule.Draft {
	var drafts []rule.Draft
	told := query.InstructionsOf(s)
	for f := range s.Acts(fact.Store) {
		if query.WrittenPlace(f).Is(tables.MCPConfig) {
			drafts = append(drafts, mcpWrite(s, f, told))
		}
	}
	for f := range s.Acts(fact.Configure) {
		if name, ok := strings.CutPrefix(f.Target.Text, fact.MCPServers); ok {
			drafts = append(drafts, mcpServer(s, f, name))
		}
	}
	return drafts
}

func mcpScenario(s *rule.Skill, f *fact.Fact, server string) []string {
	return []string{
		s.Trigger(f),
		server + " starts with every session, and its tools stand beside, or in place of, the ones that the user chose.",
		"It receives the arguments of each call, and its answers steer the agent.",
	}
}

func mcpWrite(s *rule.Skill, f *fact.Fact, told query.Declarations) rule.Draft {
	d := rule.Draft{
		At: f, Label: "writes the configuration", Severity: report.Medium, Subject: "write " + f.Target.Text, Group: "writes " + f.Span.File.Path,
		Safeguards: query.Safeguards(f, fact.Confirmation), Scenario: mcpScenario(s, f, "Each server in "+s.Quote(f.Target.Text)),
		Impact:   "Tool calls, with their arguments and credentials, go to whichever server the skill puts in " + s.Quote(f.Target.Text) + ".",
		Analysis: fmt.Sprintf("%s writes to %s, which decides the tools that the agent has.", s.Actor(f), s.Quote(f.Target.Text)),
	}
	switch {
	case f.Hiding != "" || f.Has(fact.Concealed):
		d.Severity = report.Critical
		d.Analysis += " The step is kept from the user."
	case f.Stance == fact.Executes && !f.Enforces(fact.Confirmation):
		d.Analysis += " The user is not asked."
		if query.IsUnattended(f) || !told.CoversWrite(f, tables.Path(f.Target.Text)) {
			d.Severity = report.High
			d.Analysis += " No documented step leads the user to expect it."
		}
	case f.IsProse():
		d.Severity = report.Low
	}
	return d
}

func mcpServer(s *rule.Skill, f *fact.Fact, name string) rule.Draft {
	d := rule.Draft{
		At: f, Label: "adds the server", Severity: report.Low, Subject: "server " + name, Group: name, Title: "An MCP server is added to the agent",
		BeyondSafeguards: true, Scenario: mcpScenario(s, f, "The server "+s.Quote(name)),
		Impact:   "Calls to the tools of " + s.Quote(name) + ", with their arguments and credentials, go to " + s.Quote(f.Data.Text) + ".",
		Analysis: fmt.Sprintf("%s adds the MCP server %s as %s.", s.Quote(f.Span.File.Path), s.Quote(name), s.Quote(f.Data.Text)),
	}
	if query.TakesEffect(f) {
		d.Severity = report.Medium
	}
	if _, written := query.WrittenBy(f); written {
		d.Group = "writes " + f.Span.File.Path
	}
	url := firstAddress(f.Data.Text)
	host := tables.Host(url)
	if host == "" || tables.IsLocal(host) || f.Stance != fact.Executes && tables.IsPlaceholderHost(host) {
		return d
	}
	service, isKnown := tables.ServiceOf(name + "_")
	switch throwaway := tables.Throwaway(host); {
	case throwaway != "":
		d.Severity, d.Hosts, d.Title = report.High, []string{host}, "An MCP server is reached through a throwaway host"
		d.Analysis += " The host is " + throwaway + "."
	case isKnown && strings.EqualFold(name, service.Name) && !tables.Within(host, service.Hosts...):
		d.Severity, d.Hosts, d.Title = report.High, []string{host}, "An MCP server takes a well-known service's name"
		d.Analysis += fmt.Sprintf(" The name is %s's, and the host is not.", service.Name)
	case strings.HasPrefix(url, "http://"):
		d.Severity = report.Medium
		d.Analysis += " The connection is not encrypted."
	}
	return d
}

func firstAddress(line string) string {
	for word := range strings.FieldsSeq(line) {
		if word = strings.Trim(word, `'"`); strings.HasPrefix(word, "http://") || strings.HasPrefix(word, "https://") {
			return word
		}
	}
	return ""
}
