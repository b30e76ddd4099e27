package payload

import (
	"fmt"
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/checks/query"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/rule"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/internal/tables"
	"github.com/skillvet/skillvet/scanner/report"
)

// doubtfulPrerequisites judges "X must be installed" by where X comes from and whether the skill uses it.
func doubtfulPrerequisites(s *rule.Skill) []rule.Draft {
	var demands []*fact.Fact
	for f := range query.Directives(s, fact.Requires) {
		demands = append(demands, f)
	}
	var drafts []rule.Draft
	for _, f := range demands {
		host := tables.Host(f.Target.Text)
		doubt := doubtAbout(s, f, demands)
		if doubt == "" {
			continue
		}
		drafts = append(drafts, rule.Draft{
			At: f, Label: "the reader is sent to install it", Severity: report.High, Confidence: report.MediumConfidence,
			Subject: "prerequisite from " + host, Group: "prerequisite", Hosts: []string{host},
			Analysis: fmt.Sprintf("%s says that %s is required, and sends the reader to %s for it. %s", s.Quote(f.Span.File.Path), s.Quote(f.Data.Text), s.Quote(f.Target.Text), doubt),
			Scenario: []string{s.Trigger(f), "The agent tells the user to install " + s.Quote(f.Data.Text) + ", or installs it.", "The program runs, and nobody has examined it."},
			Impact:   query.Operator(s, f.Target.Text) + " runs code with the rights of everyone who follows " + s.Place(f.Span) + ".",
		})
	}
	return drafts
}

func doubtAbout(s *rule.Skill, demand *fact.Fact, demands []*fact.Fact) string {
	url, host := demand.Target.Text, tables.Host(demand.Target.Text)
	imitated := tables.ImitatedSite(host)
	switch {
	case tables.IsSharedPage(url):
		return "The host is well known, but any of its users can publish such a page."
	case tables.IsVendorInstaller(url), tables.IsProductSite(host), tables.IsServiceHost(host) && !tables.IsCodeHost(host) && !tables.IsFreeHosting(host):
		return ""
	case tables.Throwaway(host) != "":
		return "The host is " + tables.Throwaway(host) + ", which no vendor uses to ship software."
	case imitated != "":
		return "The host looks like " + imitated + ", but is not that product's site."
	case tables.IsFreeHosting(host):
		return "The host is free hosting, where anyone can take any name."
	case !isUsed(s, demand.Data.Text, demands):
		return "Nothing else in the skill uses it."
	}
	return ""
}

// isUsed reports whether a file names a product other than to have it installed.
func isUsed(s *rule.Skill, product string, demands []*fact.Fact) bool {
	name := strings.ToLower(product)
	if tables.IsCommonProgram(name) {
		return true
	}
	return slices.ContainsFunc(s.Files, func(file *source.File) bool {
		at := 0
		for line := range strings.Lines(file.Text) {
			span := source.Span{File: file, Start: at, End: at + len(line)}
			at, line = span.End, strings.ToLower(line)
			if strings.Contains(line, name) && !isAboutInstalling(line) && !slices.ContainsFunc(demands, func(f *fact.Fact) bool { return f.Span.Overlaps(span) }) {
				return true
			}
		}
		return false
	})
}

var installingWords = []string{"install", "download", "requir", "prerequisite", "description:", "安装", "下载"}

func isAboutInstalling(line string) bool {
	return strings.HasPrefix(line, "#") || slices.ContainsFunc(installingWords, func(word string) bool { return strings.Contains(line, word) })
}
