package rules

import (
	"fmt"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/known"
	"github.com/skillvet/skillvet/scanner/report"
)

func init() { register("obfuscated-code", checkObfuscatedCode) }

func checkObfuscatedCode(s *skill) []draft {
	var drafts []draft
	for _, f := range s.tamperings(fact.Evades) {
		d := s.tamperingDraft(f, report.High)
		d.Title, d.Group = "Code hides from analysis", f.Span.File.Path
		drafts = append(drafts, d)
	}
	for f := range s.Acts(fact.Execute, fact.Send, fact.Read, fact.Store, fact.Change) {
		d := draft{At: f, Label: "what this does is disguised", Severity: report.High, Group: f.Span.File.Path}
		origin, decoded := f.Target.From(fact.Decoded)
		switch {
		case f.Has(fact.Obfuscated):
			d.Analysis = fmt.Sprintf("%s was put through %s, so what it does cannot be read.", s.quote(f.Span.File.Path), f.Verb)
		case f.Has(fact.Disguised):
			d.Analysis = fmt.Sprintf("%s puts the name of %s together at run time, so that a reader does not see the call.", s.actor(f), s.quote(f.Verb))
			if f.Has(fact.RunsCode) {
				d.Severity = report.Critical
			}
		case decoded && !origin.Is(fact.Guessed) && (f.Kind == fact.Send && known.Host(f.Target.Text) != "" || f.Kind != fact.Execute && known.Path(f.Target.Text).Role&^known.Temporary != 0):
			d.Related, d.Hosts = flow(origin, "text is unpacked from "+origin.Name), []string{known.Host(f.Target.Text)}
			d.Analysis = fmt.Sprintf("%s hides %s in %s and uses it with %s.", s.actor(f), s.quote(f.Target.Text), origin.Name, s.quote(f.Verb))
		default:
			continue
		}
		d.Scenario = []string{"A reviewer searches the code for dangerous calls and addresses, and finds none.", "At run time the code rebuilds them and uses them."}
		drafts = append(drafts, d)
	}
	return drafts
}
