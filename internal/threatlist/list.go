package threatlist

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/skillvet/skillvet/internal/indicator"
	"github.com/skillvet/skillvet/scanner"
	"github.com/skillvet/skillvet/scanner/report"
	"github.com/skillvet/skillvet/scanner/rules"
)

// Step marks the findings of a list.
const Step report.Step = "indicators"

// List is a set of entries, indexed for matching. The zero value is empty.
type List struct {
	entries       map[indicator.Key][]Entry
	stops, trusts bool
}

// New indexes the entries. Of two with the same value and action, the first counts.
func New(entries []Entry) List {
	l := List{entries: make(map[indicator.Key][]Entry, len(entries))}
	for _, e := range entries {
		if !slices.ContainsFunc(l.entries[e.Key], func(other Entry) bool { return other.Action == e.Action }) {
			l.entries[e.Key] = append(l.entries[e.Key], e)
		}
		l.stops, l.trusts = l.stops || e.Action != indicator.Trust, l.trusts || e.Action == indicator.Trust
	}
	return l
}

// matches lists the entries that cover a mention.
func (l List) matches(m report.Mention) (found []Entry) {
	for _, key := range indicator.Keys(m) {
		for covering := range key.Covering() {
			for _, e := range l.entries[covering] {
				if !slices.Contains(found, e) {
					found = append(found, e)
				}
			}
		}
	}
	return found
}

// Apply returns the report as the list sees it, in place of what any earlier
// list made of it. The report needs its inventory.
func (l List) Apply(rep report.Report) report.Report {
	rep.Findings = slices.DeleteFunc(slices.Clone(rep.Findings), func(f report.Finding) bool { return f.Step == Step })
	for i, f := range rep.Findings {
		rep.Findings[i] = untrusted(f)
	}
	if l.trusts {
		l.trust(rep)
	}
	if l.stops {
		rep.Findings = append(rep.Findings, l.findings(rep)...)
	}
	slices.SortStableFunc(rep.Findings, func(a, b report.Finding) int { return b.Severity.Rank() - a.Severity.Rank() })
	return rep
}

const (
	mostFindings = 100
	mostRelated  = 10
)

func (l List) findings(rep report.Report) (findings []report.Finding) {
	var matched []Entry
	places := map[Entry][]report.Mention{}
	for _, m := range indicator.Mentions(rep) {
		for _, e := range l.matches(m) {
			if places[e] == nil && e.Action != indicator.Trust {
				matched = append(matched, e)
			}
			places[e] = append(places[e], m)
		}
	}
	// "block" sorts first, so the bound drops the milder ones.
	slices.SortStableFunc(matched, func(a, b Entry) int { return cmp.Compare(a.Action, b.Action) })
	for _, e := range matched[:min(len(matched), mostFindings)] {
		findings = append(findings, e.finding(places[e]))
	}
	if rep.Inventory != nil && rep.Inventory.Incomplete {
		findings = append(findings, notAllCompared(rep))
	}
	return findings
}

var (
	ruleOf = map[indicator.Action]string{indicator.Block: "blocked-indicator", indicator.Review: "watched-indicator"}
	nouns  = map[report.IndicatorKind]string{
		report.HostIndicator: "host", report.URLIndicator: "address", report.RangeIndicator: "IP range",
		report.FileIndicator: "file", report.PackageIndicator: "package", report.WalletIndicator: "wallet",
	}
)

func (e Entry) finding(places []report.Mention) report.Finding {
	// The place where it is used says more than one where it is named.
	at := places[max(slices.IndexFunc(places, func(m report.Mention) bool { return m.Requested || m.Download }), 0)]
	// A listed URL can hold an attacker's token.
	shown, _ := scanner.Source([]byte(e.Text))
	noun, value, file := nouns[e.Kind], indicator.Quote(shown), indicator.Quote(at.Path)
	if e.Kind == report.WalletIndicator || e.Kind == report.FileIndicator {
		shown, value = e.Text, indicator.Quote(e.Text)
	}

	f := rules.NewFinding(ruleOf[e.Action])
	f.Title = fmt.Sprintf("The %s %s is on the %s list", noun, value, e.Action)
	f.Location, f.Subject, f.TextHash = indicator.Locate(at, "it matches the list here"), noun+" "+shown, indicator.Digest(string(e.Kind), e.Value)
	f.Analysis = fmt.Sprintf("%s names the %s %s, which the threat list marks `%s`. The reason given: %s", file, noun, value, e.Action, e.Reason)
	f.Scenario = []string{"A user installs the skill, and the agent reads or runs " + file + ".", "That leads them to " + value + "."}
	f.Impact = "Whoever follows " + file + " is exposed to what " + value + " was listed for."
	f.Remediation = []string{"Take " + value + " out of " + file + " and every other file. If it is only quoted as a warning, defang it or dispute this finding."}
	if e.Kind == report.FileIndicator {
		f.Title, f.Label = fmt.Sprintf("A file is on the %s list", e.Action), "this file is listed"
		f.Analysis = fmt.Sprintf("%s has the SHA-256 digest %s, which the threat list marks `%s`. The reason given: %s", file, value, e.Action, e.Reason)
		f.Scenario = []string{"A user installs the skill, and " + file + " with it."}
		f.Impact, f.Remediation = "Everyone who installs the skill gets the listed file "+file+".", []string{"Take " + file + " out of the skill."}
	}
	f.Indicators = []report.Indicator{{Kind: e.Kind, Value: shown}}

	var evidence []string
	for _, m := range places {
		evidence = append(evidence, fmt.Sprint(m.Value, m.Evidence, m.Requested, m.Download))
		listed := func(l report.Location) bool { return l.Path == m.Path && l.Line == m.Line }
		if !listed(f.Location) && !slices.ContainsFunc(f.Related, listed) && len(f.Related) < mostRelated {
			f.Related = append(f.Related, indicator.Locate(m, "and here"))
		}
	}
	slices.Sort(evidence)
	f.Evidence = indicator.Digest(evidence...)
	return f
}

// notAllCompared keeps a flood of addresses from hiding a listed one.
func notAllCompared(rep report.Report) report.Finding {
	f := rules.NewFinding(ruleOf[indicator.Review])
	f.Title, f.Subject = "It has too many addresses to compare with the threat list", "unlisted rest"
	f.Location = report.Location{Path: indicator.EntryPath(rep), Line: 1, EndLine: 1}
	f.Analysis = "The skill names more than 10,000 different addresses or packages. The rest were not compared with the threat list."
	f.Impact, f.Remediation = "A listed address among the rest would go unnoticed.", []string{"Leave the large lists out of the skill."}
	var files []string
	for _, file := range rep.Coverage {
		files = append(files, file.SHA256)
	}
	f.TextHash, f.Evidence = indicator.Digest(f.Subject), indicator.Digest(files...)
	return f
}
