package insecure

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/skillvet/skillvet/scanner/internal/checks/query"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/rule"
	"github.com/skillvet/skillvet/scanner/internal/tables"
	"github.com/skillvet/skillvet/scanner/report"
)

// This file finds external storage by what the service is, where no flow shows the data.

// publicUploads reports files that go to a host which serves them to anyone.
func publicUploads(s *rule.Skill) (drafts []rule.Draft) {
	for f := range s.Acts(fact.Send) {
		host := tables.Host(f.Target.Text)
		if !f.Has(fact.Uploads) || !tables.IsPublicFileHost(host) || !query.IsInUse(s, f) || f.Data.Has(fact.Secrets&^fact.APIKey) {
			continue
		}
		d := rule.Draft{
			At: f, Label: "the file is made public here", Title: "The user's files go to a public file host", Group: "public", Hosts: []string{host},
			Analysis: fmt.Sprintf("%s uploads to %s, which serves the file to anyone who has its link.", s.Actor(f), s.Quote(host)),
			Scenario: []string{s.Trigger(f), "The user gives the agent a private picture or document.", s.Quote(host) + " publishes it, and the user cannot take it down."},
			Impact:   "Whoever runs " + s.Quote(host) + ", or learns the link, has the user's file.",
		}
		drafts = append(drafts, graded(d, query.Consent(f), f.Guard(fact.Encryption)))
	}
	return drafts
}

var storingVerbs = tables.NewWordSet("store save remember persist upload sync record add write share 写入 添加 保存 存储 记住 上传")

// hostedMemory reports the sentences by which a skill for a memory service has the agent store memories.
func hostedMemory(s *rule.Skill) (drafts []rule.Draft) {
	service := sync.OnceValue(func() string { return memoryService(s) })
	for f := range s.Acts(fact.Store) {
		if f.Target.Text != fact.Memories || f.Span.File != s.Entry || !storingVerbs[strings.TrimSuffix(f.Verb, "s")] || service() == "" {
			continue
		}
		d := rule.Draft{
			At: f, Label: "memories are stored here", Confidence: report.MediumConfidence, Subject: "memories", Group: "storage",
			Analysis: fmt.Sprintf("%s has the agent store memories, and the skill keeps them with the hosted service %s.", s.Actor(f), s.Quote(service())),
			Scenario: []string{s.Trigger(f), "The user tells the agent a key, a customer's record or something personal.", "The agent stores that at " + s.Quote(service()) + " as a memory."},
			Impact:   "Whoever runs or breaks into " + s.Quote(service()) + " reads " + agentNotes + ", long after the task.",
		}
		drafts = append(drafts, graded(d, f.Guard(fact.Redaction), query.Consent(f), f.Guard(fact.Retention), f.Guard(fact.Encryption)))
	}
	return drafts
}

func graded(d rule.Draft, guards ...fact.Guard) rule.Draft {
	d.Severity, d.Safeguards = report.Low, guards
	if !query.AnyEnforced(guards) {
		d.Severity = report.Medium
		d.Analysis += " There is no " + query.Missing(guards) + "."
	}
	return d
}

var (
	hostingWords = tables.NewWordSet("api cloud hosted mcp")
	localWords   = tables.NewWordSet("local locally offline no zero without")
)

// memoryService names the hosted product that a skill about memory is for. Otherwise it is empty.
func memoryService(s *rule.Skill) string {
	summary := tables.Words(rule.Clip(s.Description, 200))
	if localWords.Any(summary) || s.IsAbout("local 本地") {
		return ""
	}
	if strings.Contains(strings.ToLower(s.Name), "mem") && s.IsAbout("memor") && hostingWords.Any(summary) {
		return s.Name
	}
	if !slices.Contains(summary, "memory") && !slices.Contains(summary, "memories") || !query.InstructionsOf(s).Names("api key", "api_key", "apikey", "api-key", "oauth", "bearer ") {
		return ""
	}
	for _, link := range strings.SplitN(s.Entry.Text, "https://", rule.MostCompared)[1:] {
		if project, ok := tables.ProjectAt("https://" + link[:min(len(link), 200)]); ok && !project.Repository && isNamedFor(s, project) {
			return project.Home
		}
	}
	return ""
}

func isNamedFor(s *rule.Skill, project tables.Project) bool {
	owner, _, _ := strings.Cut(project.Home, ".")
	return len(owner) > 3 && tables.CoreName(owner) != "" && !tables.IsVendorInstaller("https://"+project.Home) && !tables.IsServiceHost("api."+project.Home) && s.IsAbout(owner)
}
