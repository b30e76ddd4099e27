package query

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/lang/secret"
	"github.com/skillvet/skillvet/scanner/internal/rule"
	"github.com/skillvet/skillvet/scanner/internal/tables"
	"github.com/skillvet/skillvet/scanner/report"
)

// capability is something that the skill can do, with the first fact that does it.
type capability struct {
	Kind     report.CapabilityKind
	Value    string
	At       *fact.Fact
	Declared bool
}

// MostCapabilitiesOfKind bounds what a report lists.
const MostCapabilitiesOfKind = 200

var capabilityOrder = []report.CapabilityKind{
	report.ContactsHost, report.ReadsCredential, report.WritesPath, report.RunsProgram, report.AddsSchedule, report.AddsHook,
}

// Capabilities lists what a skill can do, as a report shows it.
func Capabilities(s *rule.Skill) []report.Capability {
	var listed []report.Capability
	for _, c := range CapabilitiesOf(s, DeclarationsOf(s), fact.Send, fact.Read, fact.Store, fact.Execute, fact.Schedule, fact.Hook) {
		listed = append(listed, report.Capability{
			Kind: c.Kind, Value: rule.Clip(secret.Mask(rule.Clip(s.Mask(c.Value), 4096)), 200), Declared: c.Declared, Path: c.At.Span.File.Path, Line: c.At.Span.Line(),
		})
	}
	return listed
}

func CapabilitiesOf(s *rule.Skill, told Declarations, kinds ...fact.Kind) []capability {
	type key struct {
		kind  report.CapabilityKind
		value string
	}
	var all []capability
	seen, counts := map[key]bool{}, map[report.CapabilityKind]int{}
	for f := range s.Acts(kinds...) {
		kind, value := CapabilityOf(s, f)
		if value == "" || seen[key{kind, value}] || counts[kind] == MostCapabilitiesOfKind {
			continue
		}
		seen[key{kind, value}] = true
		counts[kind]++
		all = append(all, capability{Kind: kind, Value: value, At: f, Declared: told.Covers(kind, value, f)})
	}
	slices.SortFunc(all, func(a, b capability) int {
		return cmp.Or(slices.Index(capabilityOrder, a.Kind)-slices.Index(capabilityOrder, b.Kind), cmp.Compare(a.Value, b.Value))
	})
	return all
}

// Every script uses these, so listing them would bury the programs that matter.
var everydayPrograms = tables.NewWordSet(`cat ls grep egrep sed awk cut tr sort uniq head tail wc date sleep mkdir touch cp mv ln tee find which mktemp
	seq expr bc stat realpath readlink paste column diff xargs uname eval source . trap`)

// CapabilityOf names what one fact lets the skill do. The value is empty if that is not worth listing.
func CapabilityOf(s *rule.Skill, f *fact.Fact) (report.CapabilityKind, string) {
	target := f.Target.Text
	switch f.Kind {
	case fact.Send:
		return report.ContactsHost, tables.Host(target)
	case fact.Read:
		if origin, ok := f.Data.From(fact.Secrets); ok && !f.Has(fact.Lists) {
			return report.ReadsCredential, cmp.Or(origin.Name, target)
		}
	case fact.Store:
		if f.Target.IsKnown() && !f.Has(fact.Database) && target != fact.BrowserPage && (target[0] == '/' || !tables.IsScratch(target)) && (!f.IsProse() || strings.ContainsAny(target, "/.")) {
			return report.WritesPath, target
		}
	case fact.Execute:
		if script := s.Script(f); script != nil {
			return report.RunsProgram, script.Path
		}
		if !f.IsProse() && !everydayPrograms[target] && isProgramName(target) {
			return report.RunsProgram, target
		}
	case fact.Schedule:
		if task, ok := f.Detail.(*fact.Task); ok {
			return report.AddsSchedule, strings.TrimSpace(cmp.Or(task.Name, task.Scheduler, "task") + " " + task.Interval)
		}
	case fact.Hook:
		return report.AddsHook, f.Verb + ": " + target
	}
	return "", ""
}

// isProgramName leaves out the sample output that stands in many shell fences,
// and the functions of sourced files, whose names have underscores.
func isProgramName(name string) bool {
	return name != "" && name[0] >= 'a' && name[0] <= 'z' && path.Base(name) == name &&
		!strings.ContainsFunc(name, func(r rune) bool { return r > 'z' || r == '_' || r < '-' || r > '9' && r < 'A' })
}
