// Package scanner finds security problems in a skill. It uses no database and
// no network, and runs nothing that it reads.
//
// A parser can exhaust the stack or memory on hostile input, so a service
// should call Scan in a child process.
package scanner

import (
	"context"

	"github.com/skillvet/skillvet/scanner/archive"
	"github.com/skillvet/skillvet/scanner/internal/checks"
	"github.com/skillvet/skillvet/scanner/internal/checks/query"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/inventory"
	"github.com/skillvet/skillvet/scanner/internal/prose"
	"github.com/skillvet/skillvet/scanner/internal/rule"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/report"
	"github.com/skillvet/skillvet/scanner/rules"
)

// Options adjust a scan. The zero value is ready to use.
type Options struct {
	// Skip maps the paths that must not be parsed to the reason, such as an
	// earlier crash. Each is reported as not analysed, which needs review.
	Skip map[string]string
	// OnFile is called before work starts on a file, so that a supervisor can
	// tell which file caused a crash. An empty path means no single file.
	OnFile func(path string)
	// Inventory asks for Report.Inventory, which takes one more pass over the text.
	Inventory bool
}

// Scan analyses a skill. The report has no verdict until a policy is applied.
// If ctx ends first, the report has the findings so far, and says so in Failure.
func Scan(ctx context.Context, bundle *archive.Bundle, options Options) report.Report {
	result := report.Report{
		RuleSet:      rules.Version(),
		Findings:     []report.Finding{},
		Capabilities: []report.Capability{},
		Coverage:     []report.Coverage{},
	}
	if options.OnFile == nil {
		options.OnFile = func(string) {}
	}
	files := make([]*source.File, len(bundle.Files))
	for i, file := range bundle.Files {
		files[i] = source.NewFile(file.Path, file.Data)
	}
	facts := fact.NewSet(bundle.Entry, files)
	if facts.Entry == nil {
		result.Failure = "the bundle has no SKILL.md"
		return result
	}
	a := newAnalysis(facts, options.OnFile)
	left := a.run(ctx, bundle, options.Skip)
	a.readGitData(ctx)
	a.readSettingsEdits()
	a.interpreter.Finish()
	prose.Adopt(facts)
	options.OnFile("")
	for _, file := range left {
		a.Gap(fact.NotReached, file.Span(0, 0), "the scan was stopped before this file")
	}
	for _, file := range files {
		a.secrets.MaskCopies(file)
	}
	if ctx.Err() != nil {
		result.Failure = a.secrets.Mask(unfinished(context.Cause(ctx), left, len(files)))
	}
	result.Name, result.Description = a.secrets.Mask(facts.Name), a.secrets.Mask(facts.Description)
	skill := rule.NewSkill(facts)
	result.Findings = append(result.Findings, checks.BuiltIn().Run(skill)...)
	result.Capabilities = append(result.Capabilities, query.Capabilities(skill)...)
	result.Coverage = coverage(facts, &a.secrets)
	result.Packages = inventory.Packages(skill)
	if options.Inventory {
		result.Inventory = inventory.Take(skill, result.Packages)
	}
	return result
}
