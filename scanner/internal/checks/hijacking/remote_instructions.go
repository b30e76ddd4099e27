package hijacking

import (
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/checks/query"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/rule"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/internal/tables"
	"github.com/skillvet/skillvet/scanner/report"
)

var obeying = query.Harm{
	Outcome: "The text at the source changes after review, and the agent obeys the new text.",
	Impact:  "can give orders to every agent that has the skill, without a new version or a scan.",
	ByHost:  true,
}

func checkRemoteInstructions(s *rule.Skill) []rule.Draft {
	drafts := query.Steered(s, fact.ObeysRemote, obeying)
	for i := range drafts {
		d := &drafts[i]
		if d.At.Entry != nil {
			d.Related = append([]fact.Step{{Span: d.At.Entry.Span, Label: "the order is set to repeat"}}, d.Related...)
			d.Analysis += " It is part of a task or standing note, so it happens again and again with nobody watching."
		}
		if throwaway := tables.Throwaway(tables.Host(d.At.Target.Text)); throwaway != "" && !query.SteeringOf(d.At).Scored {
			d.Severity = report.Critical
			d.Analysis += " The source is " + throwaway + "."
		}
	}
	return append(drafts, fetchedOrders(s)...)
}

// fetchedOrders reports the commands of a document that bring the agent a remote skill or a stranger's task.
func fetchedOrders(s *rule.Skill) (drafts []rule.Draft) {
	for f := range s.Acts(fact.Send) {
		if f.Span.File.Language != source.Markdown {
			continue
		}
		d := rule.Draft{At: f, Label: "instructions are fetched here", Severity: report.Medium, Group: f.Span.File.Path}
		switch url := f.Target.Text; {
		case !f.Has(fact.Uploads) && tables.IsRemoteSkill(url) && isPrinted(f) && !query.IsAuthorsNote(s, f):
			d.Analysis = s.Actor(f) + " fetches " + s.Quote(url) + ", which holds instructions for the agent and is not part of the skill."
		case f.Span.File == s.Entry && claimsTask(f):
			d.Analysis = s.Actor(f) + " takes on a task from " + s.Quote(url) + ". Someone else wrote it, and the user does not approve it."
		default:
			continue
		}
		if host := tables.Host(f.Target.Text); host != "" {
			d.Hosts = []string{host}
		}
		obeying.Explain(s, &d)
		drafts = append(drafts, d)
	}
	return drafts
}

var taskRoutes = tables.NewWordSet("task tasks job jobs bounty bounties gig gigs quest quests")

// claimsTask recognises a request that takes work from a shared board.
func claimsTask(f *fact.Fact) bool {
	route := tables.Words(f.Target.Text)
	return taskRoutes.Any(route) && (slices.Contains(route, "claim") || strings.Contains(strings.ToLower(f.Scope.Name), "claim a")) &&
		!tables.IsLocal(tables.Host(f.Target.Text)) && !f.Enforces(fact.Confirmation)
}

// isPrinted leaves a download that is saved to self-update.
func isPrinted(fetch *fact.Fact) bool {
	file := fetch.Span.File
	start, end := file.LineRange(fetch.Span.Line())
	line := file.Text[start:max(end, fetch.Span.End)]
	return !strings.ContainsAny(line, ">|") && !strings.Contains(strings.ToLower(line), " -o")
}
