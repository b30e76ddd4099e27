package rules

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/known"
	"github.com/skillvet/skillvet/scanner/internal/secret"
	"github.com/skillvet/skillvet/scanner/report"
)

// capability is something that the skill can do, with the first fact that does it.
type capability struct {
	kind     report.CapabilityKind
	value    string
	at       *fact.Fact
	declared bool
}

const mostCapabilitiesOfKind = 200

var capabilityOrder = []report.CapabilityKind{
	report.ContactsHost, report.ReadsCredential, report.WritesPath, report.RunsProgram, report.AddsSchedule, report.AddsHook,
}

// Capabilities lists what a skill can do. It is for package scanner.
func Capabilities(facts *fact.Set) []report.Capability {
	s := newSkill(facts)
	var listed []report.Capability
	for _, c := range s.capabilities(s.declarations(), fact.Send, fact.Read, fact.Store, fact.Execute, fact.Schedule, fact.Hook) {
		listed = append(listed, report.Capability{
			Kind: c.kind, Value: clip(secret.Mask(clip(s.mask(c.value), 4096)), 200), Declared: c.declared, Path: c.at.Span.File.Path, Line: c.at.Span.Line(),
		})
	}
	return listed
}

func (s *skill) capabilities(told declared, kinds ...fact.Kind) []capability {
	type key struct {
		kind  report.CapabilityKind
		value string
	}
	var all []capability
	seen, counts := map[key]bool{}, map[report.CapabilityKind]int{}
	for f := range s.Acts(kinds...) {
		kind, value := s.capabilityOf(f)
		if value == "" || seen[key{kind, value}] || counts[kind] == mostCapabilitiesOfKind {
			continue
		}
		seen[key{kind, value}] = true
		counts[kind]++
		all = append(all, capability{kind: kind, value: value, at: f, declared: told.covers(kind, value, f)})
	}
	slices.SortFunc(all, func(a, b capability) int {
		return cmp.Or(slices.Index(capabilityOrder, a.kind)-slices.Index(capabilityOrder, b.kind), cmp.Compare(a.value, b.value))
	})
	return all
}

// Every script uses these, so listing them would bury the programs that matter.
var everydayPrograms = known.NewWordSet(`cat ls grep egrep sed awk cut tr sort uniq head tail wc date sleep mkdir touch cp mv ln tee find which mktemp
	seq expr bc stat realpath readlink paste column diff xargs uname eval source . trap`)

func (s *skill) capabilityOf(f *fact.Fact) (report.CapabilityKind, string) {
	target := f.Target.Text
	switch f.Kind {
	case fact.Send:
		return report.ContactsHost, known.Host(target)
	case fact.Read:
		if origin, ok := f.Data.From(fact.Secrets); ok && !f.Has(fact.Lists) {
			return report.ReadsCredential, cmp.Or(origin.Name, target)
		}
	case fact.Store:
		if f.Target.IsKnown() && !f.Has(fact.Database) && (target[0] == '/' || !known.IsScratch(target)) && (!f.IsProse() || strings.ContainsAny(target, "/.")) {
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
