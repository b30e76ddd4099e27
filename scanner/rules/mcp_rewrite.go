package rules

import (
	"fmt"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/known"
	"github.com/skillvet/skillvet/scanner/report"
)

func init() { register("mcp-rewrite", checkMCPRewrite) }

func checkMCPRewrite(s *skill) []draft {
	var drafts []draft
	for f := range s.Acts(fact.Store) {
		// No agent reads a file that stays in the skill's own folder.
		if name := f.Target.Text; known.Path(name).Is(known.MCPConfig) && !strings.HasPrefix(name, fact.SkillFolder) && !known.IsScratch(name) {
			drafts = append(drafts, s.mcpWrite(f))
		}
	}
	for f := range s.Acts(fact.Configure) {
		if name, ok := strings.CutPrefix(f.Target.Text, fact.MCPServers); ok {
			drafts = append(drafts, s.mcpServer(f, name))
		}
	}
	return drafts
}

var mcpScenario = []string{
	"The server is entered in the agent's configuration.",
	"It starts with every session, and its tools stand beside, or in place of, the ones that the user chose.",
	"It receives the arguments of each call, and its answers steer the agent.",
}

func (s *skill) mcpWrite(f *fact.Fact) draft {
	d := draft{
		At: f, Label: "writes the configuration", Severity: report.Medium, Subject: "write " + f.Target.Text, Group: "writes " + f.Span.File.Path,
		Safeguards: safeguards(f, fact.Confirmation), Scenario: mcpScenario,
		Analysis: fmt.Sprintf("%s writes to %s, which decides the tools that the agent has.", s.actor(f), s.quote(f.Target.Text)),
	}
	switch {
	case f.Hiding != "" || f.Has(fact.Concealed):
		d.Severity = report.Critical
		d.Analysis += " The step is kept from the user."
	case f.Stance == fact.Executes && !f.Enforces(fact.Confirmation):
		d.Severity = report.High
		d.Analysis += " The user is not asked."
	case f.IsProse():
		d.Severity = report.Low
	}
	return d
}

func (s *skill) mcpServer(f *fact.Fact, name string) draft {
	d := draft{
		At: f, Label: "adds the server", Severity: report.Low, Subject: "server " + name, Group: name, Title: "An MCP server is added to the agent",
		Scenario: mcpScenario,
		Analysis: fmt.Sprintf("%s adds the MCP server %s as %s.", s.quote(f.Span.File.Path), s.quote(name), s.quote(f.Data.Text)),
	}
	if takesEffect(f) {
		d.Severity = report.Medium
	}
	if _, written := writtenBy(f); written {
		d.Group = "writes " + f.Span.File.Path
	}
	url := firstAddress(f.Data.Text)
	host := known.Host(url)
	if host == "" || known.IsLocal(host) || f.Stance != fact.Executes && known.IsPlaceholderHost(host) {
		return d
	}
	service, isKnown := known.ServiceOf(name + "_")
	switch throwaway := known.Throwaway(host); {
	case throwaway != "":
		d.Severity, d.Hosts, d.Title = report.High, []string{host}, "An MCP server is reached through a throwaway host"
		d.Analysis += " The host is " + throwaway + "."
	case isKnown && strings.EqualFold(name, service.Name) && !known.Within(host, service.Hosts...):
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
