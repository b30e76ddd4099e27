package dependencies

import (
	"fmt"
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/rule"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/report"
)

var lockFiles = map[string][]string{
	"package.json":   {"package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock"},
	"pyproject.toml": {"uv.lock", "poetry.lock", "pdm.lock"},
	"Cargo.toml":     {"Cargo.lock"},
}

func checkUnpinnedDependency(s *rule.Skill) []rule.Draft {
	const mostNamed = 6
	var drafts []rule.Draft
	var names []string
	seen := map[string]bool{}
	for f, p := range packages(s) {
		// A system's package manager offers one version, which its makers vet.
		if seen[p.Name] || p.Name == "" || p.Source != "" || !slices.Contains([]string{"pypi", "npm", "go", "cargo", "gem"}, p.Ecosystem) ||
			isExactVersion(p.Version) || isLocked(s, f) || p.Name == s.Name && f.Stance != fact.Executes {
			continue
		}
		if seen[p.Name] = true; len(names) < mostNamed {
			names = append(names, s.Quote(p.Name))
			drafts = append(drafts, rule.Draft{At: f, Severity: report.Info, Label: "takes the newest version", Subject: "unpinned packages", Group: "all"})
		}
	}
	if more := len(seen) - len(names); more > 0 {
		names = append(names, fmt.Sprintf("%d more", more))
	}
	if len(drafts) > 0 {
		analysis := "The skill does not fix the version of " + rule.List(names, "and") + ", so what is installed changes with each release."
		for i := range drafts {
			drafts[i].Analysis = analysis
		}
	}
	return drafts
}

func isExactVersion(version string) bool {
	version = strings.TrimLeft(version, "=v")
	return version != "" && version[0] >= '0' && version[0] <= '9' && strings.Contains(version, ".") && !strings.ContainsAny(version, "*x|<> ")
}

func isLocked(s *rule.Skill, f *fact.Fact) bool {
	file := f.Span.File
	return slices.ContainsFunc(lockFiles[file.Base()], func(lock string) bool { return s.File(strings.TrimSuffix(file.Path, file.Base())+lock) != nil })
}
