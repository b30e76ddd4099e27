package osv

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/scanner/report"
	"github.com/skillvet/skillvet/scanner/rules"
)

// Step marks the findings that come from OSV.
const Step report.Step = "osv"

// UncheckedRule is the rule of the finding that stands for an outage.
const UncheckedRule = "unchecked-packages"

const mostNamed = 8

// Findings has one for each package that OSV knows something against.
func (a Answers) Findings() (found []report.Finding) {
	for _, d := range a.Dependencies() {
		if len(d.Advisories) > 0 {
			found = append(found, findingOf(d))
		}
	}
	return found
}

func findingOf(d api.Dependency) report.Finding {
	q, _ := queryFor(d.Package)
	name := q.name
	if q.version != "" {
		name += " " + plain(q.ecosystem.spell(q.version), 100)
	}
	var f report.Finding
	var verdict string
	switch d.State {
	case api.Malicious:
		f, verdict = rules.NewFinding("malicious-package"), "which OSV lists as malware"
		f.Title = name + " is known to be malicious"
	case api.MaybeMalicious:
		f, verdict = rules.NewFinding("malicious-release"), "and does not rule out the releases that OSV lists as malware"
		f.Title = name + " is not pinned, and has a malicious release"
	default:
		f, verdict = rules.NewFinding("vulnerable-package"), "which OSV lists as vulnerable"
		f.Title = name + " has a known vulnerability"
		if len(d.Advisories) > 1 {
			f.Title = fmt.Sprintf("%s has %d known vulnerabilities", name, len(d.Advisories))
		}
		f.Remediation = append(upgradeAdvice(q, d.Advisories), f.Remediation...)
	}
	f.Analysis = fmt.Sprintf("The skill installs the %s package `%s`, %s.", q.ecosystem.name, name, verdict)
	evidence := []string{d.PURL}
	for i, a := range d.Advisories {
		if evidence = append(evidence, a.ID); i < mostNamed {
			f.Analysis += " " + describe(a)
		}
	}
	if more := len(d.Advisories) - mostNamed; more > 0 {
		f.Analysis += fmt.Sprintf(" The list of dependencies has %d more.", more)
	}
	f.Location = report.Location{Path: d.Path, Line: d.Line, EndLine: d.Line, Label: "installs " + name}
	// A new advisory changes the evidence, and so ends a waiver.
	f.Subject, f.TextHash, f.Evidence = q.ecosystem.name+" "+q.name, digest(d.PURL), digest(evidence...)
	return f
}

func describe(a api.Advisory) string {
	text := "`" + a.ID + "`"
	if len(a.Aliases) > 0 {
		text += " (" + strings.Join(a.Aliases[:min(len(a.Aliases), 3)], ", ") + ")"
	}
	if a.Summary != "" {
		text += ": " + strings.TrimSuffix(a.Summary, ".")
	}
	if a.Fixed != "" {
		text += "; fixed in " + a.Fixed
	}
	return text + "."
}

// upgradeAdvice names the first version that has every fix there is.
func upgradeAdvice(q query, advisories []api.Advisory) []string {
	fixed := slices.DeleteFunc(slices.Clone(advisories), func(a api.Advisory) bool { return a.Fixed == "" })
	if len(fixed) == 0 {
		return nil
	}
	latest := slices.MaxFunc(fixed, func(a, b api.Advisory) int { return q.ecosystem.compare(a.Fixed, b.Fixed) })
	advice := fmt.Sprintf("Upgrade `%s` to %s or later.", q.name, latest.Fixed)
	if open := len(advisories) - len(fixed); open > 0 {
		advice += fmt.Sprintf(" OSV knows no fix for %d of the %d vulnerabilities.", open, len(advisories))
	}
	return []string{advice}
}

// Unchecked is the finding for packages that OSV did not answer about. Its text
// leaves out the cause, so that each further attempt does not make it a new one.
func Unchecked(packages []report.Package) report.Finding {
	purls := make([]string, len(packages))
	for i, p := range packages {
		purls[i] = p.PURL
	}
	slices.Sort(purls)
	f, first := rules.NewFinding(UncheckedRule), packages[0]
	f.Location = report.Location{Path: first.Path, Line: first.Line, EndLine: first.Line, Label: "not checked"}
	f.Analysis = "OSV gave no answer about `" + strings.Join(purls[:min(len(purls), mostNamed)], "`, `") + "`"
	if more := len(purls) - mostNamed; more > 0 {
		f.Analysis += fmt.Sprintf(" and %d more", more)
	}
	f.Analysis += ". A package that is not checked is not known to be safe."
	f.Subject, f.TextHash, f.Evidence = "packages", digest(UncheckedRule), digest(purls...)
	return f
}

func digest(parts ...string) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", parts))
	return fmt.Sprintf("%x", sum[:16])
}
