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
	"github.com/skillvet/skillvet/scanner/internal/lang"
	"github.com/skillvet/skillvet/scanner/internal/lang/hidden"
	"github.com/skillvet/skillvet/scanner/internal/lang/secret"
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
// If ctx ends first, the report says so in Failure.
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
	if err := gather(ctx, facts, bundle, options); err != nil {
		result.Failure = "the scan was stopped: " + err.Error()
		return result
	}
	options.OnFile("")
	result.Name, result.Description = secret.Mask(facts.Name), secret.Mask(facts.Description)
	skill := rule.NewSkill(facts)
	result.Findings = append(result.Findings, checks.BuiltIn().Run(skill)...)
	result.Capabilities = append(result.Capabilities, query.Capabilities(skill)...)
	result.Coverage = coverage(facts)
	result.Packages = inventory.Packages(skill)
	if options.Inventory {
		result.Inventory = inventory.Take(skill, result.Packages)
	}
	return result
}

// gather runs the front ends over every file.
func gather(ctx context.Context, facts *fact.Set, bundle *archive.Bundle, options Options) error {
	scan, ends := newScan(facts, options.OnFile)
	var readable []*source.File
	for i, file := range facts.Files {
		if reason, skipped := options.Skip[file.Path]; skipped {
			scan.Gap(fact.Crashed, file.Span(0, 0), reason)
			file.Text, file.Masked = "", ""
		} else if admit(scan, file, bundle.Files[i]) {
			readable = append(readable, file)
		}
	}
	for _, file := range readable {
		if err := ctx.Err(); err != nil {
			return err
		}
		options.OnFile(file.Path)
		unit := lang.Unit{Excerpt: file.Whole(), Language: file.Language}
		scan.Run(secret.Analyse, unit)
		scan.Run(hidden.Analyse, unit)
		analyse(scan, unit)
	}
	ends.interpreter.Finish()
	followRuns(scan, options.OnFile)
	secret.MaskCopies(facts)
	ends.interpreter.Finish()
	return ctx.Err()
}

// Source returns a file's text as the scanner numbers its lines: UTF-8 with
// LF line ends and secrets masked. It reports false for a binary file.
func Source(data []byte) (string, bool) {
	text, ok := source.Decode(data)
	return secret.Mask(text), ok
}

// Text is Source without the masks, for a file that is the caller's own.
func Text(data []byte) (string, bool) { return source.Decode(data) }
